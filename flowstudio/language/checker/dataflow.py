"""Which writes can reach each point of a flow, and what may be missing there.

All that may be true at a point is one integer, its `state`. Each key of the flow's state owns a stretch of
its bits. Where routes meet, their states are OR-ed, so no step copies anything.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from itertools import islice
from typing import Literal, NamedTuple

from flowstudio.language.checker.outline import Node
from flowstudio.language.checker.value_types import ANY, ValueType, either

Keys = tuple[str, ...]
Role = Literal["input", "result", "details", "error", "item"]

# The ways in which a value can be absent: the lowest bits of each key.
UNSET = 1  # some route has not set it
BLANK = 2  # it is optional
NULL = 4  # a step gave null for it
GAPS = UNSET | BLANK | NULL

# A key that may have this many types is read as `any`, since joining them at every read is slow.
_MAX_TYPES = 16


class Slot:
    """One key's bits: the gaps, one for each write, and one for each path in it that a guard can prove."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.field_label: str | None = None  # where the start form has a field of this name
        self.shift = 0
        self.bits = GAPS
        self.writes: dict[int, Write] = {}  # by bit
        self.written = 0
        self.undeclared = 0  # the write of an input that declares no fields, and so may hold this key
        self.guards: dict[Keys, int] = {}  # a bit that is on while the path is not proven to be there
        self.guarded = 0
        self.typed = 0
        self._by_type: dict[ValueType, int] = {}

    def new_bit(self) -> int:
        bit = self.bits + 1
        self.bits |= bit
        return bit

    def add_write(self, node: Node | None, role: Role) -> Write:
        write = Write(self, self.new_bit(), node, role)
        self.writes[write.bit] = write
        self.written |= write.bit
        return write

    def proof(self, keys: Keys) -> Change:
        if len(keys) == 1:
            return Change(self, GAPS, 0)
        if keys not in self.guards:
            self.guards[keys] = self.new_bit()
            self.guarded |= self.guards[keys]
        return Change(self, self.guards[keys], 0)

    def proves(self, keys: Keys, bits: int) -> bool:
        return keys in self.guards and not bits & self.guards[keys]

    def at(self, state: int | None) -> int:
        """At a point that no route reaches, any write will do."""
        return self.written if state is None else (state >> self.shift) & self.bits

    def first_write(self, bits: int) -> Write:
        bits &= self.written
        return self.writes[bits & -bits]

    def type_of(self, bits: int) -> ValueType:
        bits &= self.written
        if bits in self.writes:
            return self.writes[bits].type or ANY
        if bits & ~self.typed:
            return ANY
        types = list(islice((type for type, writes in self._by_type.items() if writes & bits), _MAX_TYPES))
        return either(types) if len(types) < _MAX_TYPES else ANY

    def set_type(self, write: Write, type: ValueType) -> None:
        if write.type is not None:
            self._by_type[write.type] &= ~write.bit
        write.type = type
        self._by_type[type] = self._by_type.get(type, 0) | write.bit
        self.typed |= write.bit


@dataclass(eq=False, slots=True)
class Write:
    slot: Slot
    bit: int
    node: Node | None
    role: Role
    type: ValueType | None = None

    def assignment(self, gaps: int = 0) -> Change:
        return Change(self.slot, -1, self.bit | gaps)


class Change(NamedTuple):
    slot: Slot
    clears: int
    sets: int


class Edge(NamedTuple):
    target: Point
    changes: Sequence[Change] = ()
    only: Sequence[Slot] | None = None  # at a join, the keys that travel this way
    without: Sequence[Slot] = ()


@dataclass(eq=False, slots=True)
class Point:
    state: int | None = None  # None: no route reaches it
    edges: list[Edge] = field(default_factory=list)
    place: int = 0


def solve(points: list[Point], slots: Sequence[Slot], opening: Sequence[Change]) -> None:
    """Fills in each point's state. `points` are in forward order, from the flow's start."""
    state = shift = 0
    for slot in slots:
        slot.shift = shift
        state |= UNSET << shift
        shift += slot.bits.bit_length()
    for place, point in enumerate(points):
        point.place = place
    points[0].state = _carry(state, Edge(points[0], opening))

    # Sweeps take turns in each direction: forward alone, a chain of overlapping cycles needs one for each.
    changed = {0}
    direction = 1
    while changed:
        queue = [direction * place for place in changed]
        heapify(queue)
        queued = changed
        swept = set()
        changed = set()
        while queue:
            point = points[direction * heappop(queue)]
            swept.add(point.place)
            for edge in point.edges:
                target = edge.target
                state = _carry(point.state or 0, edge)
                if target.state is not None and (state := state | target.state) == target.state:
                    continue
                target.state = state
                if target.place in swept:
                    changed.add(target.place)
                elif target.place not in queued:
                    queued.add(target.place)
                    heappush(queue, direction * target.place)
        direction = -direction


def _carry(state: int, edge: Edge) -> int:
    if edge.only is not None:
        state &= sum(slot.bits << slot.shift for slot in edge.only)
    if edge.without:
        state &= ~sum(slot.bits << slot.shift for slot in edge.without)
    for slot, clears, sets in edge.changes:
        before = (state >> slot.shift) & slot.bits
        # A new value undoes what was proven of the old one.
        after = before & ~clears | (sets | slot.guarded if sets else 0)
        if after != before:
            state ^= (after ^ before) << slot.shift
    return state
