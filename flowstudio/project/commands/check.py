"""`flowstudio check FILE`: a flow's faults and worst case, with no server and no database."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from flowstudio.language import codec
from flowstudio.language.agents import Agent, Team
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import Bounds, Report, check
from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.faults import fault
from flowstudio.language.phrases import show_duration
from flowstudio.language.values import Json, JsonObject
from flowstudio.project.cli import CommandError
from flowstudio.project.rule_files import RULE_KEYS, rules_in
from flowstudio.tools.registry import signatures

_AgentOrTeam = TypeVar("_AgentOrTeam", Agent, Team)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a flow, an exported flow or a scenario")
    parser.add_argument("--json", action="store_true", help="print {faults, bounds}")


def run(options: argparse.Namespace) -> int:
    try:
        document = codec.read(options.file.read_bytes())
    except (OSError, codec.UnreadableJsonError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        message = f"Cannot read {options.file}: {cause}"
        if options.json:
            faults = [fault("invalid", "", message).model_dump(exclude_none=True)]
            print(codec.dumps({"faults": faults, "bounds": None}))
        raise CommandError(message) from None
    definition, flows = _unpack(document)
    agents, teams = _exported(document, "agents", Agent), _exported(document, "teams", Team)
    rules = rules_in(document, [definition, *flows.values()])
    catalog = Catalog(tools=signatures(), flows=flows, agents=agents, teams=teams, rules=rules)
    report = check(definition, catalog)
    print(codec.dumps(_as_json(report)) if options.json else _as_text(report))
    return 0 if report.flow else 1


def _unpack(document: Json) -> tuple[Json, JsonObject]:
    """The flow to check, and the flows that came with it."""
    holder = as_object(document)
    if "flowstudioExport" in holder and (entries := as_list(holder.get("flows"))):
        exported = [as_object(entry).get("definition") for entry in entries]
        return exported[0], {text_at(definition, "id") or "": definition for definition in exported}
    if "steps" in holder:
        return {key: value for key, value in holder.items() if key not in RULE_KEYS}, {}
    return holder.get("flow", holder.get("definition", document)), as_object(holder.get("flows"))


def _exported(document: Json, key: str, model: type[_AgentOrTeam]) -> dict[str, _AgentOrTeam]:
    """One that cannot be read is reported as unknown, where a step names it."""
    found = {}
    for definition in as_list(as_object(document).get(key)):
        with suppress(ValidationError):
            found[definition["id"]] = model.model_validate(definition)
    return found


def _as_json(report: Report) -> JsonObject:
    return {
        "faults": [found.model_dump(exclude_none=True) for found in report.faults],
        "bounds": report.bounds and report.bounds.model_dump(by_alias=True),
    }


def _as_text(report: Report) -> str:
    lines = [f"{item.severity}: {item.message} [{item.code} at {item.at or '/'}]" for item in report.faults]
    errors = sum(found.severity == "error" for found in report.faults)
    lines.append(f"{_count(errors, 'error')}, {_count(len(report.faults) - errors, 'warning')}.")
    if report.bounds:
        lines.append(_worst_case(report.bounds))
    return "\n".join(lines)


def _worst_case(bounds: Bounds) -> str:
    waiting = "unlimited" if bounds.waiting_ms is None else show_duration(bounds.waiting_ms)
    counts = (bounds.steps, "step"), (bounds.model_calls, "model call"), (bounds.human_answers, "answer")
    return f"Worst case: {', '.join(_count(*count) for count in counts)}, {waiting} waiting."


def _count(number: int | None, noun: str) -> str:
    return f"{'unlimited' if number is None else format(number, ',')} {noun}{'' if number == 1 else 's'}"
