"""python -m fuzz.parsers path|template|flow|table [libFuzzer's options, such as -max_total_time=60]"""

import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["flowstudio"], enable_loader_override=False):
    from flowstudio.language import codec
    from flowstudio.language.checker.outline import as_object
    from fuzz import targets
    from fuzz.mutations import Mutations
    from tests.properties.generator import Generator, input_for

ROOT = Path(__file__).parents[1]
LONGEST = 3_000  # bytes of a scenario: the cost of one grows faster than what it finds
PATHS = ["$.a.b.1", 'a["b"][3]["c d"]', "$run.id", "a.b.length", '$["\\u00e9\\n"]', '["\\ud83d\\ude00"]', "$"]
TABLES = [
    'Name;Amount;Due\r\nAnn;"1.234,50 €";30.04.2026\r\nBob;(7,5);1/2/2026\r\nTotal;1.227,00 €;\r\n',
    'Title\n\nid,when,ok,n\n="007",5 Jan 2026,TRUE,1.5E+03\n\'=x,2026-01-02 10:00,false,１２\n',
    "sep=|\na|b\n1|-2\n",
    "```csv\na,b\n1,2\n```\n",
]


class _Brief(Generator):
    """Flows that are cheap to check: one read a step, and no form."""

    def reads(self):
        return {"v": self.read()}

    def flow(self, *arguments):
        return super().flow(*arguments) | {"input": None}


def scenarios():
    for file in sorted(ROOT.glob("tests/cases/*.jsonl")):
        yield from map(codec.read, file.read_bytes().splitlines()[:: 12 if file.stem == "conformance" else 1])
    for file in sorted(ROOT.glob("flowstudio/flows/examples/*.json")):
        if definition := as_object(codec.read(file.read_bytes())).get("definition"):
            yield {"name": "example", "flow": definition}
    for chance in map(random.Random, range(60)):
        generator = _Brief(chance, 1)
        called = {"leaf": generator.flow("leaf", [], 3)} if chance.random() < 0.3 else {}
        yield {"flow": generator.flow("top", [*called], 1), "flows": called, "input": input_for(chance)}


def mutator(first):
    mutations = Mutations([codec.loads(seed) for seed in first])

    def mutate(data, most, seed):
        chance = random.Random(seed)
        try:
            document = codec.loads(data)
        except (ValueError, ArithmeticError, RecursionError):
            document = None
        if not as_object(document):
            return chance.choice(first)[:most]
        if chance.random() < 0.02:
            return atheris.Mutate(data, most)
        if chance.random() < 0.2:
            mutations.spoil(document, chance, atheris.Mutate)
        else:
            mutations.reshape(document, chance)
        changed = codec.dumps(document).encode()
        return changed if len(changed) <= most else data

    return mutate


def seeds(name):
    if name == "flow":
        return [text for one in scenarios() if len(text := codec.dumps(one).encode()) < LONGEST]
    if name == "table":
        sheet = re.sub(rb"^<\?.*?\?>\s*", b"", targets.WORKBOOK.read(targets.SHEET))
        return [sheet, *(text.encode(encoding) for text in TABLES for encoding in ("utf-8", "utf-16"))]
    return [(text if name == "path" else f"a {{{{{text}}}}} {{{{n}}}}").encode() for text in PATHS]


def main(name, *options):
    corpus, first = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-")), seeds(name)
    for number, seed in enumerate(first):
        (corpus / str(number)).write_bytes(seed)
    defaults = ["-timeout=20", "-rss_limit_mb=1000", "-print_final_stats=1", f"-artifact_prefix={corpus}/"]
    custom = {}
    if name == "flow":
        custom["custom_mutator"] = mutator(first)
        defaults += [f"-max_len={LONGEST}", "-mutate_depth=3"]
    atheris.Setup([sys.argv[0], *defaults, *options, str(corpus)], getattr(targets, name), **custom)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
