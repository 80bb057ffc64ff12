import argparse
import sys
from pathlib import Path

from flowstudio.engine import Simulation, simulate
from flowstudio.engine.rules.book import RuleBook
from flowstudio.language import codec
from flowstudio.language.checker.outline import as_object
from flowstudio.language.values import Json
from flowstudio.project.cli import CommandError
from flowstudio.project.rule_files import RULE_KEYS, rules_in
from flowstudio.tools.registry import signatures


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a .json or .jsonl file")
    parser.add_argument("--json", action="store_true", help="print one result a line")


def run(options: argparse.Namespace) -> int:
    scenarios = [scenario for path in options.files for scenario in _scenarios(path)]
    failed = 0
    for number, scenario in enumerate(scenarios, 1):
        simulation = _simulate(scenario)
        name = simulation.result["name"] or f"scenario {number}"
        failed += bool(simulation.mismatches)
        if options.json:
            print(codec.dumps(simulation.result))
            for mismatch in simulation.mismatches:
                print(f"{name}: {mismatch}", file=sys.stderr)
        else:
            _report(name, simulation)
    if not options.json:
        print(f"{len(scenarios) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _simulate(scenario: Json) -> Simulation:
    if type(scenario) is not dict:
        return simulate(scenario, signatures())
    rules = rules_in(scenario, [scenario.get("flow"), *as_object(scenario.get("flows")).values()])
    plain = {key: value for key, value in scenario.items() if key not in RULE_KEYS}
    return simulate(plain, signatures(), rules=RuleBook(rules))


def _report(name: str, simulation: Simulation) -> None:
    result = simulation.result
    step = simulation.waiting_at and simulation.waiting_at.step
    how = result.get("outcome") or result.get("errorKind") or step
    mark = "FAIL" if simulation.mismatches else "ok  "
    print(f"{mark} {name}: {result['status']}{f' ({how})' if how else ''}")
    faults = [fault["message"] for fault in result.get("faults", ())]
    for line in dict.fromkeys([*simulation.mismatches, *faults]):
        print(f"     {line}")


def _scenarios(path: Path) -> list[Json]:
    """A file holds one scenario, a list of them, or one a line."""
    where = str(path)
    try:
        text = codec.decode_text(path.read_bytes())
        if path.suffix.lower() in (".jsonl", ".ndjson"):
            scenarios = []
            # Not `splitlines`, which would also split at a U+2028 inside a text.
            for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
                where = f"{path}, line {number}"
                scenarios += [codec.read(line)] if line.strip() else []
        else:
            scenarios = content if type(content := codec.read(text)) is list else [content]
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    except codec.UnreadableJsonError as error:
        raise CommandError(f"{where}: {error}") from None
    if not scenarios:
        raise CommandError(f"{path} holds no scenario.")
    return scenarios
