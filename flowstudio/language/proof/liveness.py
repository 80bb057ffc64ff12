"""Which variables matter at each point. Routes that differ only in the others can be merged."""

from collections.abc import Callable, Collection, Iterator

from flowstudio.language.proof.facts import variables_of
from flowstudio.language.proof.program import (
    Approve,
    Assign,
    Assume,
    Call,
    Card,
    Choose,
    Convert,
    EnterItem,
    LeaveList,
    Operation,
    Program,
)
from flowstudio.language.proof.terms import variables

# Sets of variables are the bits of an integer.


class Liveness:
    def __init__(
        self, program: Program, cards: Collection[Card], sent: Callable[[Call], int], *, follows_all: bool
    ) -> None:
        """Unless it `follows_all`, only the conditions count that look at what is sent or at an approval."""
        points = program.points
        self._writes = [list(_writes(point.operation)) for point in points]
        uses = [0] * len(points)
        for point in points:
            if isinstance(operation := point.operation, Call):
                uses[point.number] = sent(operation)
            elif isinstance(operation, EnterItem) and operation.calls:
                uses[point.number] = variables(operation.over)
            elif isinstance(operation, LeaveList) and operation.entry.calls:
                uses[point.number] = variables(operation.entry.over)
        self.related = self._copies_of([*uses, *(1 << card.answer for card in cards)])
        self.followed: set[Assume] = set()
        for point in points:
            if isinstance(operation := point.operation, Approve) and operation.card in cards:
                uses[point.number] = variables(*operation.card.shows) & self.related
            elif isinstance(operation, Assume):
                read = variables_of(operation.test)
                if follows_all or operation.is_structural or read & self.related or not read:
                    uses[point.number] = read
                    self.followed.add(operation)
        self.before = [0] * len(points)
        self.after = [0] * len(points)
        self._solve(program, uses)

    def _copies_of(self, seeds: list[int]) -> int:
        """These variables, and all that are copied to or from them."""
        neighbours: dict[int, list[int]] = {}
        for writes in self._writes:
            for variable, read in writes:
                for other in _members(read):
                    neighbours.setdefault(variable, []).append(other)
                    neighbours.setdefault(other, []).append(variable)
        found = {variable for seed in seeds for variable in _members(seed)}
        queue = list(found)
        for variable in queue:
            fresh = set(neighbours.get(variable, ())) - found
            found |= fresh
            queue += fresh
        return sum(1 << variable for variable in found)

    def _solve(self, program: Program, uses: list[int]) -> None:
        sources: list[list[int]] = [[] for _ in uses]
        for point in program.points:
            for other in point.next:
                sources[other.number].append(point.number)
        pending = list(range(len(uses)))  # taken from the end, so mostly against the routes
        is_pending = [True] * len(uses)
        while pending:
            is_pending[number := pending.pop()] = False
            live = after = self.after[number]
            needed = uses[number]
            for variable, read in self._writes[number]:
                if after >> variable & 1:
                    live &= ~(1 << variable)
                    needed |= read
            self.before[number] = live = live | needed
            for source in sources[number]:
                if live & ~self.after[source]:
                    self.after[source] |= live
                    if not is_pending[source]:
                        is_pending[source] = True
                        pending.append(source)


def _writes(operation: Operation | None) -> Iterator[tuple[int, int]]:
    """Each variable that is set, with those from which it is."""
    if isinstance(operation, Assign):
        yield from ((variable, variables(value)) for variable, value in operation.values)
    elif isinstance(operation, Convert):
        yield operation.variable, variables(operation.given)
    elif isinstance(operation, Choose):
        yield operation.variable, variables(operation.first, operation.second)
    elif isinstance(operation, EnterItem):
        yield operation.variable, variables(operation.over)


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (variable := bits.bit_length() - 1)
        bits ^= 1 << variable
