"""What the compiler knows of the surroundings of a step: its flow's variables, and where its body leads."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from flowstudio.language.checker.call_graph import FlowAnalysis
from flowstudio.language.checker.outline import Node
from flowstudio.language.conditions import Condition
from flowstudio.language.fields import Fields
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.proof.domains import ANYTHING, Domain
from flowstudio.language.proof.facts import of_condition
from flowstudio.language.proof.program import Assign, Assume, EnterItem, Place, Point
from flowstudio.language.proof.terms import (
    NOTHING,
    Constant,
    Keys,
    Read,
    Source,
    Term,
    leaves,
    of_template,
)
from flowstudio.language.rules import comparisons_in
from flowstudio.language.values import Json, Number, is_number

RUN = 0  # the variable that holds `$run`
_OWN_TO_EACH_RUN = ((), ("id",), ("url",), ("startedAt",))  # so a retry changes them


class Variables:
    def __init__(self) -> None:
        self.count = 0
        self.initial: dict[int, tuple[Source, Keys]] = {}
        self.numbers: set[Number] = set()
        self.new(Source(("run",)))

    def new(self, initial: Source | None = None) -> int:
        if initial:
            self.initial[self.count] = initial, ()
        self.count += 1
        return self.count - 1


class FlowCall:
    """One call of a flow, with a variable for each key of its state."""

    def __init__(self, analysis: FlowAnalysis, callers: tuple[Node, ...], variables: Variables) -> None:
        self.analysis = analysis
        self.callers = callers
        self.keys: dict[str, int] = {}
        self._variables = variables
        shape = analysis.shape
        self._strict = shape.settings.get("strict") is True
        self.fields = shape.flow.input if shape.flow else None
        if shape.flow is None and shape.settings.get("input") is not None:
            self.fields = TypeAdapter(Fields).validate_python(shape.settings["input"])

    def variable(self, key: str) -> int:
        if key not in self.keys:
            self.keys[key] = self._variables.new()
        return self.keys[key]

    def read(self, path: Path | str) -> Term:
        parsed = parse_path(path) if isinstance(path, str) else path
        if parsed is None:
            return NOTHING
        if parsed.in_run:
            is_lasting = parsed.keys[:1] not in _OWN_TO_EACH_RUN
            return Read(RUN, parsed.keys) if is_lasting else Source(("run", *parsed.keys))
        return Read(self.variable(parsed.keys[0]), parsed.keys[1:]) if parsed.keys else Source(("state",))

    def template(self, template: Json) -> Term:
        return of_template(template, self.read)

    def copy(self, template: Json) -> Term:
        """A template whose numbers later steps may compare with."""
        term = self.template(template)
        written = (leaf.value for _, leaf in leaves(term) if isinstance(leaf, Constant))
        self._variables.numbers.update(filter(is_number, written))
        return term

    def assume(self, condition: Condition, *, holds: bool) -> Assume:
        self._variables.numbers.update(
            part.value for part in comparisons_in(condition) if is_number(part.value)
        )
        return Assume(of_condition(condition, self.read, holds=holds, strict=self._strict))

    def unknown(self, key: str, place: Place, domain: Domain = ANYTHING) -> tuple[int, Source]:
        return self.variable(key), Source(("result", *place.name[:-1], key), domain, place.node.label)

    def assign(self, key: str | None, place: Place, domain: Domain) -> Assign:
        return Assign([self.unknown(key, place, domain)] if key else [])


@dataclass(frozen=True)
class Context:
    flow: FlowCall
    escape: Point | None = None  # where a failure that no step catches leads; None if it ends the run
    end: Point | None = None  # where the body's end leads
    result: tuple[int, int] | None = None  # the variables for the body's outcome and output
    branches: Mapping[Point, int] = field(default_factory=dict)
    lists: tuple[EnterItem, ...] = ()
    unsettled: tuple[tuple[int, Source], ...] = ()  # variables that may change between any two steps

    def ending(self, outcome: Term, output: Term) -> Point:
        point = Point(Assign(list(zip(self.result, (outcome, output), strict=True))) if self.result else None)
        point.lead_to(self.end)
        return point
