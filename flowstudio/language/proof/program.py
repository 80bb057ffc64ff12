"""A flow as a graph of simple operations. A point with several successors may go on to any of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from flowstudio.language.checker.graphs import components, forward_order, is_cycle
from flowstudio.language.checker.outline import Node
from flowstudio.language.proof.audiences import Audience
from flowstudio.language.proof.domains import Domain
from flowstudio.language.proof.facts import ALWAYS, Test
from flowstudio.language.proof.terms import Keys, Source, Term
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json, Number


class TooTangledError(Exception):
    """The flow is past one of the proof's bounds."""


class Place(NamedTuple):
    """A step in one call of its flow."""

    node: Node
    callers: tuple[Node, ...]  # the steps that lead to its flow, outermost first
    branches: Mapping[Point, int]  # for each parallel step around it, the branch that it lies in

    @property
    def own_step(self) -> Node:
        """The step that stands for it in the flow that is being checked."""
        return self.callers[0] if self.callers else self.node

    @property
    def name(self) -> Keys:
        return (*(caller.name for caller in self.callers), self.node.name)

    @property
    def title(self) -> str:
        return f"{self.node.title} in {self.own_step.title}" if self.callers else self.node.title

    def is_beside(self, other: Place) -> bool:
        return any(other.branches.get(parallel, own) != own for parallel, own in self.branches.items())


@dataclass(eq=False, slots=True)
class Card:
    """A checkpoint that has an approving answer."""

    place: Place
    step: CheckpointStep
    approving: Sequence[Json]
    audience: Audience
    people: int  # at least so many have approved when it is settled that way
    shows: Sequence[Term]
    answer: int  # a variable


class Delivery(NamedTuple):
    """What a call may send, and to what."""

    kind: Literal["connection", "table", "other"]
    name: Term
    input: Term
    test: Test = ALWAYS


@dataclass(eq=False, slots=True)
class Assign:
    """All at once. `among` narrows the first value, a new unknown, at these keys to these values."""

    values: list[tuple[int, Term]]
    among: tuple[Keys, Sequence[Json]] | None = None
    is_excluding: bool = False  # it is narrowed to all other values instead


@dataclass(eq=False, slots=True)
class Convert:
    """A called flow's form takes its input. What the form may change is taken from `fresh`."""

    variable: int
    given: Term
    fresh: Source


@dataclass(eq=False, slots=True)
class Choose:
    """The first value if there is one, and otherwise the second."""

    variable: int
    first: Term
    second: Term


@dataclass(eq=False, slots=True)
class Assume:
    test: Test
    is_structural: bool = False  # the compiler wrote it, and no search may leave it out


@dataclass(eq=False, slots=True)
class Ask:
    """An earlier approval of the same card no longer counts."""

    card: Card


@dataclass(eq=False, slots=True)
class Approve:
    card: Card


@dataclass(eq=False, slots=True)
class Call:
    """A call that may change something. `survey` also watches an agent's tools and the endings."""

    place: Place
    deliveries: list[Delivery]
    tool: str = ""
    kind: Literal["call", "agent", "ending"] = "call"


@dataclass(eq=False, slots=True)
class EnterItem:
    """One pass through the body stands for every item. Nothing of it reaches the steps after the for-each."""

    place: Place
    variable: int
    over: Term
    calls: list[Call] = field(default_factory=list)  # those inside


@dataclass(eq=False, slots=True)
class LeaveList:
    """The items may have used the approvals that showed their list."""

    entry: EnterItem


@dataclass(eq=False, slots=True)
class Return:
    """From a called flow. Another call of it does not know who answered in this one."""

    callers: tuple[Node, ...]


Operation: TypeAlias = (
    Assign | Convert | Choose | Assume | Ask | Approve | Call | EnterItem | LeaveList | Return
)


class Event(NamedTuple):
    """What happens at a point, in the terms of a test."""

    place: Place
    kind: Literal["visit", "skip", "result", "approval", "default", "failure"]
    result: Domain | None = None


@dataclass(eq=False, slots=True)
class Point:
    operation: Operation | None = None
    event: Event | None = None
    next: list[Point] = field(default_factory=list)
    number: int = -1  # in the order of the search
    is_cyclic: bool = False
    arrivals: int = 0
    is_unlikely: bool = False  # a run can come this way, but a test cannot be made to

    def then(self, operation: Operation | None = None, event: Event | None = None) -> Point:
        self.next.append(point := Point(operation, event))
        return point

    def lead_to(self, point: Point | None) -> None:
        if point:
            self.next.append(point)

    def may_lead_to(self, point: Point | None) -> None:
        if point:
            self.next.append(Point(next=[point], is_unlikely=True))


class Program:
    def __init__(
        self, start: Point, form: Source, initial: Mapping[int, tuple[Source, Keys]], numbers: set[Number]
    ) -> None:
        self.form = form  # the run's input
        self.initial = initial  # what a variable holds before it is assigned; any other holds nothing
        self.numbers = numbers  # all that a value may be compared with
        self.points = _in_order(start)
        operations = [point.operation for point in self.points]
        self.cards = [operation.card for operation in operations if isinstance(operation, Ask)]
        self.calls = [operation for operation in operations if isinstance(operation, Call)]


def _in_order(start: Point) -> list[Point]:
    """A point comes after all that lead to it, except within a cycle, whose points stay together."""
    successors = {start: start.next}
    found = [start]
    for point in found:
        for other in point.next:
            other.arrivals += 1
            if other not in successors:
                successors[other] = other.next
                found.append(other)
    order = forward_order(start, successors)
    for number, point in enumerate(order):
        point.number = number
    points = []
    for component in components(order, successors):
        if is_cycle(component, successors):
            component.sort(key=lambda point: point.number)
            for point in component:
                point.is_cyclic = True
        points += component
    for number, point in enumerate(points):
        point.number = number
    return points
