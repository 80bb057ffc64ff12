"""What a path gives at one point of a flow."""

from collections.abc import Container, Iterable
from itertools import islice
from typing import NamedTuple

from flowstudio.language.checker.dataflow import BLANK, GAPS, Keys, Slot
from flowstudio.language.checker.outline import Node, as_object
from flowstudio.language.checker.results import RUN
from flowstudio.language.checker.shape import Shape
from flowstudio.language.checker.value_types import ANY, ANY_OBJECT, NUMBER, ValueType
from flowstudio.language.checker.wording import quoted
from flowstudio.language.labels import PART_SEPARATOR, VALUE_LABELS, humanize
from flowstudio.language.paths import Path, is_position


class Value(NamedTuple):
    type: ValueType
    labels: Keys
    gaps: int = 0  # the ways in which it may be absent
    setter: Node | None = None  # where it has gaps, a step that sets it

    @property
    def label(self) -> str:
        return PART_SEPARATOR.join(self.labels)

    @property
    def title(self) -> str:
        return quoted(self.label)


class Unknown(NamedTuple):
    labels: Keys
    reason: str
    key: str  # the first that is not known
    known: Iterable[tuple[str, str]] = ()  # the keys that it may be a misspelling of, with their labels


def root_label(slot: Slot, bits: int, *, whole: bool = True) -> str:
    """What one step sets goes by that step, since its author never sees the key."""
    reaching = slot.first_write(bits) if bits & slot.written else None
    if reaching and reaching.role == "item":
        return VALUE_LABELS["item"].format(humanize(slot.key).lower())
    if slot.field_label:
        return slot.field_label
    writes = (write for write in slot.writes.values() if write.role not in ("input", "item"))
    setters = list(islice((write for write in writes if not (write.node and write.node.changes_a_value)), 2))
    if len(setters) != 1 or not (node := setters[0].node):
        return humanize(slot.key)
    role = (
        "answer" if setters[0].role == "result" and node.kind == "checkpoint" and whole else setters[0].role
    )
    return VALUE_LABELS.get(role, "{}").format(node.label)


def key_labels(keys: Keys) -> Keys:
    """For parts that nothing declares."""
    return tuple(
        VALUE_LABELS["position"].format(int(key) + 1)
        if is_position(key)
        else VALUE_LABELS["length"]
        if key == "length"
        else humanize(key)
        for key in keys
    )


class Lookup:
    def __init__(self, shape: Shape, slots: dict[str, Slot], *, takes_any_input: bool) -> None:
        self.met_untyped = False  # a read met a write that has no type yet, so the flow needs a second pass
        self.keys_read: set[str] = set()  # but for what the exits of a question read
        self._slots = slots
        self._takes_any_input = takes_any_input
        self._input_uncertain = "input" in shape.faulty_keys
        self._links_uncertain = any(block.uncertain for block in shape.outline.blocks)
        # A misspelt setting may be the one that was to keep the result.
        self._keys_uncertain = {
            text
            for node in shape.outline.nodes
            if node.step is None and node.block.uncertain
            for holder in (node.raw, as_object(node.raw.get("onFailure")))
            for key, text in holder.items()
            if type(text) is str and key not in ("name", "kind", "label", "next")
        }

    def find(self, path: Path, state: int | None, proven: Container[Keys]) -> Value | Unknown:
        keys = path.keys
        if path.in_run:
            return descend(Value(RUN, () if keys else (VALUE_LABELS["run"],)), keys)
        if not keys:
            return Value(ANY_OBJECT, (VALUE_LABELS["state"],))
        if keys[0] in self._keys_uncertain:
            return Value(ANY, key_labels(keys))
        slot = self._slots.get(keys[0])
        bits = slot.at(state) if slot else 0
        if slot is None or not bits & slot.written:
            return self._not_set(keys, slot)
        if bits & slot.written & ~slot.typed:
            self.met_untyped = True
        gaps = 0 if keys[:1] in proven or self._input_uncertain else bits & GAPS
        setter = (slot.first_write(bits).node or slot.first_write(slot.written).node) if gaps else None
        root = Value(slot.type_of(bits), (root_label(slot, bits, whole=len(keys) == 1),), gaps, setter)
        if len(keys) == 1:
            return root
        passed = (keys[:length] for length in range(2, min(len(keys), 100) + 1))
        there = {part for part in passed if state is None or part in proven or slot.proves(part, bits)}
        return descend(root, keys, 1, there)

    def _not_set(self, keys: Keys, slot: Slot | None) -> Value | Unknown:
        if self._takes_any_input or (slot and slot.writes and self._links_uncertain):
            return Value(ANY, key_labels(keys))
        if slot is None or not slot.writes:
            known = (
                (key, root_label(other, other.written)) for key, other in self._slots.items() if other.writes
            )
            return Unknown(key_labels(keys), "the form has no such field and no step sets it", keys[0], known)
        write = slot.first_write(slot.written)
        assert write.node is not None, "the input would have reached"
        if write.role == "item":
            reason = f"it is there only inside {write.node.title}"
        elif owner := next((outer for outer in write.node.enclosing() if outer.kind == "map"), None):
            reason = f"{write.node.title} sets it only for one item of {owner.title}"
        else:
            reason = f"{write.node.title} has not set it on any route that leads here"
        label = root_label(slot, slot.written, whole=len(keys) == 1)
        return Unknown((label, *key_labels(keys[1:])), reason, keys[0])


def descend(root: Value, keys: Keys, start: int = 0, proven: Container[Keys] = ()) -> Value | Unknown:
    """The part of `root` that the keys from `start` on lead to."""
    type, labels, gaps, setter = root
    for depth in range(start, len(keys)):
        key = keys[depth]
        if member := type.member(key):
            type = member.type
            labels = (*labels, member.title)
            if member.optional and keys[: depth + 1] not in proven:
                gaps |= BLANK
        elif type.kind == "any" or type.open:
            return Value(ANY, labels + key_labels(keys[depth:]), gaps, setter)
        elif type.items and (key == "length" or is_position(key)):
            type = NUMBER if key == "length" else type.items
            labels = labels + key_labels((key,))
        else:
            holder = Value(type, labels or (VALUE_LABELS["run"],)).title
            if type.kind == "object":
                reason = f"{holder} has no such part"
            elif type.items:
                reason = f"{holder} is a list, and only its items have parts"
            else:
                reason = f"{holder} is {type.words}, which has no parts"
            known = (
                [("length", VALUE_LABELS["length"])]
                if type.items
                else [(part.name, part.title) for part in type.members]
            )
            return Unknown(labels + key_labels(keys[depth:]), reason, key, known)
    return Value(type, labels, gaps, setter)
