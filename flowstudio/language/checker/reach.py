"""The values in reach at each step, for the editor's picker."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, Field

from flowstudio.language.checker.dataflow import GAPS, Point, Slot
from flowstudio.language.checker.dataflow_graph import DataflowGraph
from flowstudio.language.checker.lookup import root_label
from flowstudio.language.checker.results import RUN
from flowstudio.language.checker.value_types import Kind, ValueType
from flowstudio.language.labels import VALUE_LABELS
from flowstudio.language.paths import Path, format_path


def _is_none(value: object) -> bool:
    return value is None


class ReachField(BaseModel):
    name: str
    label: str | None = Field(default=None, exclude_if=_is_none)
    optional: bool
    type: ReachType


class ReachType(BaseModel):
    type: Kind
    options: list[str] | None = Field(default=None, exclude_if=_is_none)
    currency: str | None = Field(default=None, exclude_if=_is_none)
    items: ReachType | None = Field(default=None, exclude_if=_is_none)
    fields: list[ReachField] | None = Field(default=None, exclude_if=_is_none)
    open: bool | None = Field(default=None, exclude_if=_is_none)  # it may have other fields too


class ReachValue(BaseModel):
    """A path is listed again only where other steps see it with another type; no step sees it twice."""

    model_config = ConfigDict(populate_by_name=True, serialize_by_alias=True)

    path: str
    name: str
    label: str
    from_: str | None = Field(alias="from")
    type: ReachType


class ReachMasks(BaseModel):
    """Hexadecimal; bit i stands for `values[i]`. No value is in both."""

    sure: str
    maybe: str


class Reach(BaseModel):
    values: list[ReachValue]
    steps: dict[str, ReachMasks]
    after: dict[str, ReachMasks]  # for a loop's `until` and `giveUp`


def reach_of(graph: DataflowGraph) -> Reach:
    cursor = _Cursor(graph)
    steps = {node.name: cursor.move_to(graph.entries[node]) for node in graph.at_work if node.name}
    after = {
        block.owner.name: cursor.move_to(ends.every)
        for block, ends in graph.ends.items()
        if block.owner and block.owner.kind == "loop"
    }
    return Reach(values=cursor.values, steps=steps, after=after)


class _Cursor:
    """Goes from point to point, looking only at the keys in which they differ."""

    def __init__(self, graph: DataflowGraph) -> None:
        self.values: list[ReachValue] = []
        self._owners = [slot for slot in graph.slots.values() for _ in range(slot.bits.bit_length())]
        self._places: dict[tuple[Slot, ValueType], int] = {}
        self._shown: dict[Slot, int] = {}
        self._types: dict[ValueType, ReachType] = {}
        self._state = self._sure = self._maybe = 0
        # A step that nothing leads to yet is offered the input, and every value that any step sets.
        self._unlinked = (graph.start.state or 0) | sum(
            slot.written << slot.shift for slot in graph.slots.values()
        )
        self.move_to(graph.start)
        self._sure |= 1 << len(self.values)
        self.values.append(
            ReachValue(path="$run", name="run", label=VALUE_LABELS["run"], from_=None, type=self._type(RUN))
        )

    def move_to(self, point: Point) -> ReachMasks:
        state = self._unlinked if point.state is None else point.state
        differing = state ^ self._state
        slots = []
        while differing:
            slots.append(self._owners[differing.bit_length() - 1])
            differing &= (1 << slots[-1].shift) - 1
        for slot in reversed(slots):
            self._show(slot, slot.at(state) & ~slot.undeclared)
        self._state = state
        return ReachMasks(sure=f"{self._sure:x}", maybe=f"{self._maybe:x}")

    def _show(self, slot: Slot, bits: int) -> None:
        if shown := self._shown.pop(slot, 0):
            self._sure &= ~shown
            self._maybe &= ~shown
        if not bits & slot.written:
            return
        type = slot.type_of(bits)
        if (slot, type) not in self._places:
            self._places[slot, type] = len(self.values)
            setter = slot.first_write(bits).node
            self.values.append(
                ReachValue(
                    path=format_path(Path((slot.key,))),
                    name=slot.key,
                    label=root_label(slot, bits),
                    from_=setter.name if setter else None,
                    type=self._type(type),
                )
            )
        self._shown[slot] = 1 << self._places[slot, type]
        if bits & GAPS:
            self._maybe |= self._shown[slot]
        else:
            self._sure |= self._shown[slot]

    def _type(self, type: ValueType) -> ReachType:
        if type not in self._types:
            fields = [
                ReachField(
                    name=member.name,
                    label=member.label,
                    optional=member.optional,
                    type=self._type(member.type),
                )
                for member in type.members
            ]
            self._types[type] = ReachType(
                type=type.kind,
                options=list(type.options) or None,
                currency=type.currency,
                items=self._type(type.items) if type.items else None,
                fields=fields if type.kind == "object" else None,
                open=type.open or None,
            )
        return self._types[type]
