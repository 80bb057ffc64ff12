"""What a path gives at one point of a flow."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from flowstudio.language.checker.dataflow import BLANK, GAPS, Keys, Slot
from flowstudio.language.checker.outline import Node, as_object
from flowstudio.language.checker.results import RUN, RUN_LABEL
from flowstudio.language.checker.shape import Shape
from flowstudio.language.checker.value_types import ANY, ANY_OBJECT, NUMBER, ValueType
from flowstudio.language.checker.wording import quoted
from flowstudio.language.paths import Path, is_position


class Value(NamedTuple):
    type: ValueType
    labels: Keys
    gaps: int = 0  # the ways in which it may be absent
    setter: Node | None = None  # where it has gaps, a step that sets it

    @property
    def title(self) -> str:
        return quoted(" › ".join(self.labels))


class Unknown(NamedTuple):
    labels: Keys
    reason: str
    known: Iterable[str] = ()  # what its last key may be a slip for


class Lookup:
    def __init__(self, shape: Shape, slots: dict[str, Slot], *, takes_any_input: bool) -> None:
        self.met_untyped = False  # a read came before a write that a cycle carries back to it
        self._slots = slots
        self._takes_any_input = takes_any_input
        self._input_in_doubt = "input" in shape.spoilt
        self._links_in_doubt = any(block.in_doubt for block in shape.outline.blocks)
        # A misspelt setting may be the one that was to keep the result.
        self._keys_in_doubt = {
            text
            for node in shape.outline.nodes
            if node.step is None and node.block.in_doubt
            for holder in (node.raw, as_object(node.raw.get("onFailure")))
            for key, text in holder.items()
            if type(text) is str and key not in ("name", "kind", "label", "next")
        }

    def find(self, path: Path, state: int | None, proven: Container[Keys]) -> Value | Unknown:
        keys = path.keys
        if path.in_run:
            return _descend(Value(RUN, (RUN_LABEL,)), keys, 0, ())
        if not keys:
            return Value(ANY_OBJECT, ("all values",))
        if keys[0] in self._keys_in_doubt:
            return Value(ANY, keys)
        slot = self._slots.get(keys[0])
        bits = slot.at(state) if slot else 0
        if slot is None or not bits & slot.written:
            return self._not_set(keys, slot)
        if bits & slot.written & ~slot.typed:
            self.met_untyped = True
        gaps = 0 if keys[:1] in proven or self._input_in_doubt else bits & GAPS
        setter = _setter(slot, bits) if gaps else None
        root = Value(slot.type_of(bits), (slot.label or slot.key,), gaps, setter)
        if len(keys) == 1:
            return root
        passed = (keys[:length] for length in range(2, min(len(keys), 100) + 1))
        there = {part for part in passed if state is None or part in proven or slot.proves(part, bits)}
        return _descend(root, keys, 1, there)

    def _not_set(self, keys: Keys, slot: Slot | None) -> Value | Unknown:
        if self._takes_any_input or (slot and slot.writes and self._links_in_doubt):
            return Value(ANY, keys)
        if slot is None or not slot.writes:
            known = (key for key, other in self._slots.items() if other.writes)
            return Unknown(keys[:1], "the form has no such field and no step sets it", known)
        write = slot.first_write(slot.written)
        assert write.node is not None, "the input would have reached"
        owner = next((outer for outer in write.node.enclosing() if outer.kind == "map"), None)
        if write.role == "item":
            return Unknown(keys[:1], f"it is there only inside {write.node.title}")
        if owner:
            return Unknown(keys[:1], f"{write.node.title} sets it only for one item of {owner.title}")
        return Unknown(keys[:1], f"{write.node.title} has not set it on any route that leads here")


def _setter(slot: Slot, bits: int) -> Node | None:
    return slot.first_write(bits).node or slot.first_write(slot.written).node


def _descend(root: Value, keys: Keys, start: int, there: Container[Keys]) -> Value | Unknown:
    type, labels, gaps, setter = root
    for depth in range(start, len(keys)):
        key = keys[depth]
        if member := type.member(key):
            type, labels = member.type, (*labels, member.label or key)
            if member.optional and keys[: depth + 1] not in there:
                gaps |= BLANK
        elif type.kind == "any" or type.open:
            return Value(ANY, labels + keys[depth:], gaps, setter)
        elif type.items and (key == "length" or is_position(key)):
            type, labels = NUMBER if key == "length" else type.items, (*labels, key)
        else:
            holder = Value(type, labels).title
            if type.kind == "object":
                return Unknown((*labels, key), f"{holder} has no such part", [m.name for m in type.members])
            if type.items:
                return Unknown(
                    (*labels, key), f"{holder} is a list, and only its items have parts", ["length"]
                )
            return Unknown((*labels, key), f"{holder} is {type.words}, which has no parts")
    return Value(type, labels, gaps, setter)
