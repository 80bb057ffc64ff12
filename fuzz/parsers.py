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

ROOT = Path(__file__).parents[1]
PATHS = ["$.a.b.1", 'a["b"][3]["c d"]', "$run.id", "a.b.length", '$["\\u00e9\\n"]', '["\\ud83d\\ude00"]', "$"]
TABLES = [
    'Name;Amount;Due\r\nAnn;"1.234,50 €";30.04.2026\r\nBob;(7,5);1/2/2026\r\nTotal;1.227,00 €;\r\n',
    'Title\n\nid,when,ok,n\n="007",5 Jan 2026,TRUE,1.5E+03\n\'=x,2026-01-02 10:00,false,１２\n',
    "sep=|\na|b\n1|-2\n",
    "```csv\na,b\n1,2\n```\n",
]
ODD = [None, True, 0, -1, 10**18, 10**399, codec.loads("1e-399"), codec.loads("0.5"), "", " ", "\0", [], {}]
ODD += ["$", "$run", "{{$}}", "{{", "a/~b", "9999-12-31", "0001-01-01T00:00+23:59", "²", [[]], {"": {}}]


def scenarios():
    for file in sorted(ROOT.glob("tests/cases/*.jsonl")):
        yield from (line for line in file.read_bytes().splitlines()[::4] if len(line) < 6000)
    for file in sorted(ROOT.glob("flowstudio/flows/examples/*.json")):
        if definition := as_object(codec.read(file.read_bytes())).get("definition"):
            yield codec.dumps({"name": "example", "flow": definition}).encode()


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def graft(donors):
    """Changes JSON as JSON, since a changed byte seldom leaves a flow that the checker looks far into."""
    by_key = {}
    for holder, key in donors:
        by_key.setdefault(key, []).append(holder[key])

    def mutate(data, most, seed):
        chance = random.Random(seed)
        try:
            document = codec.read(data)
            holder, key = chance.choice(list(places(document)))
        except (codec.UnreadableJsonError, IndexError):
            return atheris.Mutate(data, most)
        match chance.randrange(8):
            case 0:
                return atheris.Mutate(data, most)
            case 1:
                del holder[key]
            case 2:
                holder[key] = chance.choice(ODD)
            case 3 if isinstance(holder[key], str):
                holder[key] = atheris.Mutate(holder[key].encode(), 200).decode(errors="ignore")
            case 4:
                other, name = chance.choice(donors)
                holder[name if isinstance(holder, dict) and isinstance(name, str) else key] = other[name]
            case _:
                holder[key] = chance.choice(by_key.get(key, ODD))
        return codec.dumps(document).encode()[:most]

    return mutate


def seeds(name):
    if name == "flow":
        return list(scenarios())
    if name == "table":
        sheet = re.sub(rb"^<\?.*?\?>\s*", b"", targets.WORKBOOK.read(targets.SHEET))
        return [sheet, *(text.encode(encoding) for text in TABLES for encoding in ("utf-8", "utf-16"))]
    return [(text if name == "path" else f"a {{{{{text}}}}} {{{{n}}}}").encode() for text in PATHS]


def main(name, *options):
    corpus, first = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-")), seeds(name)
    for number, seed in enumerate(first):
        (corpus / str(number)).write_bytes(seed)
    donors = [place for seed in first for place in places(codec.read(seed))] if name == "flow" else None
    defaults = ["-timeout=20", "-rss_limit_mb=1000", "-print_final_stats=1", f"-artifact_prefix={corpus}/"]
    mutator = {"custom_mutator": graft(donors)} if donors else {}
    atheris.Setup([sys.argv[0], *defaults, *options, str(corpus)], getattr(targets, name), **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
