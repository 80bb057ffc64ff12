"""A scenario: the one format of dry runs, saved tests and scenario files, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError

from flowstudio.engine.core.effects import Effect
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.engine.rules.pretending import Directory, nobody
from flowstudio.engine.simulation.dry_run import DryRun, Rehearsal, Scripted
from flowstudio.language import codec, coercion
from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.checker import admit
from flowstudio.language.definition import Definition
from flowstudio.language.faults import FaultsError, fault, pointer
from flowstudio.language.form_context import FormContext
from flowstudio.language.values import Json, JsonObject, same

ResultKey = Literal[
    "name",
    "status",
    "outcome",
    "output",
    "message",
    "errorKind",
    "state",
    "spend",
    "effects",
    "cards",
    "faults",
]


class Scenario(Definition):
    name: str = ""
    flow: Json
    flows: JsonObject = Field(default_factory=dict)
    input: Json = Field(default_factory=dict)
    outcomes: dict[str, list[Scripted]] = Field(default_factory=dict)
    expect: dict[ResultKey, Json] = Field(default_factory=dict)


@dataclass(frozen=True)
class Simulation:
    result: JsonObject
    mismatches: list[str]  # empty if `expect` holds
    events: list[JsonObject] = field(default_factory=list)
    waiting_at: Effect | None = None  # what had no scripted result left


def simulate(
    scenario: Json,
    tools: Mapping[str, ToolSignature],
    *,
    flows: Mapping[str, Json] | None = None,
    max_events: int | None = None,
    zone: str = "UTC",
    holidays: tuple[str, ...] = (),
    now: int | None = None,
    rules: RuleBook = NO_RULES,
    directory: Directory = nobody,
    rehearse: Rehearsal | None = None,
) -> Simulation:
    """`flows` serves where the scenario gives none of that id. Past `max_events` it raises TooLongError.

    Only with `now` is the input held to a limit of “today”.
    """
    try:
        parsed = Scenario.model_validate(scenario)
    except ValidationError as error:
        return _unreadable(scenario, error)
    try:
        flow = admit(parsed.flow, Catalog(tools=tools, flows={**(flows or {}), **parsed.flows}))
        context = FormContext(tools=tools, zone=ZoneInfo(zone), holidays=holidays, now=now)
        values = coercion.convert(flow.definition.input, parsed.input, context=context)
    except FaultsError as error:
        result = _invalid(parsed.name, error)
        return Simulation(result, _mismatches(parsed, result))
    run = DryRun(
        flow,
        values,
        parsed.outcomes,
        rules=rules,
        directory=directory,
        zone=zone,
        holidays=holidays,
        rehearse=rehearse,
    )
    waiting_at = run.play(max_events)
    result = {"name": parsed.name, **run.result()}
    return Simulation(result, _mismatches(parsed, result), run.events, waiting_at)


def _invalid(name: str, error: FaultsError) -> JsonObject:
    faults = [found.model_dump(exclude_none=True) for found in error.faults]
    spend = {"steps": 0, "costMinorUnits": 0}
    return {"name": name, "status": "invalid", "faults": faults, "state": {}, "spend": spend, "effects": []}


def _unreadable(scenario: Json, error: ValidationError) -> Simulation:
    faults = []
    for problem in error.errors():
        at = pointer(*(key for key in problem["loc"] if key != "[key]"))
        cause = problem["msg"].removeprefix("Value error, ")
        faults.append(fault("invalid", at, f"The scenario cannot be read at “{at or '/'}”: {cause}."))
    name = scenario.get("name") if type(scenario) is dict else None
    result = _invalid(name if type(name) is str else "", FaultsError(faults))
    return Simulation(result, [found.message for found in faults])


def _mismatches(scenario: Scenario, result: JsonObject) -> list[str]:
    return [
        f"Expected the {key} to be {_brief(wanted)}, but it was {_brief(result.get(key))}."
        for key, wanted in scenario.expect.items()
        if not same(wanted, result.get(key))
    ]


def _brief(value: Json) -> str:
    text = f"“{value}”" if type(value) is str else "nothing" if value is None else codec.dumps(value)
    return text if len(text) <= 1_000 else text[:1_000] + " …"
