"""What was renamed between two versions of a flow, so that data written for one can serve the other.

A version does not record its renames. A name that is gone is paired with a new one of the same kind and
label, or else with one in the same place.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from flowstudio.language.checker.outline import Node, Outline, as_list, as_object, text_at
from flowstudio.language.values import Json, JsonObject, same

_Named = TypeVar("_Named")

_MAX_IN_TEXT = 100  # renames that are looked for inside one text


def _pairs(
    before: Mapping[str, _Named], after: Mapping[str, _Named], *identities: Callable[[_Named], Hashable]
) -> dict[str, str]:
    """The new name for each old one that has a counterpart. An identity of None matches nothing."""
    pairs = {name: name for name in before if name in after}
    for identity in identities:
        taken = set(pairs.values())
        gone = _by_identity(before, (name for name in before if name not in pairs), identity)
        come = _by_identity(after, (name for name in after if name not in taken), identity)
        for key in gone.keys() & come.keys() - {None}:
            if len(gone[key]) == len(come[key]) == 1:
                pairs[gone[key][0]] = come[key][0]
    return pairs


def _by_identity(
    named: Mapping[str, _Named], names: Iterable[str], identity: Callable[[_Named], Hashable]
) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for name in names:
        groups.setdefault(identity(named[name]), []).append(name)
    return groups


class _Form(NamedTuple):
    """The renames within one value: its choices, its fields with their new names, or its items."""

    options: dict[str, str]
    fields: dict[str, tuple[str, "_Form"]]
    items: "_Form | None"

    def follow(self, value: Json) -> Json:
        if type(value) is str:
            return self.options.get(value, value)
        if type(value) is list and self.items:
            return [self.items.follow(item) for item in value]
        if type(value) is not dict:
            return value
        followed = {}
        for key, part in value.items():
            name, form = self.fields.get(key, (key, None))
            followed[key if name in value else name] = form.follow(part) if form else part
        return followed

    def follow_keys(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        if not keys:
            return keys
        name, form = (keys[0], self.items) if self.items else self.fields.get(keys[0], (keys[0], None))
        return (name, *(form.follow_keys(keys[1:]) if form else keys[1:]))


def _result_field(node: Node) -> JsonObject:
    """What a person or an agent gives at this step, described as a field."""
    if node.kind != "checkpoint":
        return {"fields": node.raw.get("output")}
    choice = {"name": "choice", "options": node.raw.get("options")}
    return choice | {"fields": [*as_list(node.raw.get("fields")), *([choice] if choice["options"] else [])]}


def _step_identity(node: Node) -> Hashable:
    return node.kind, text_at(node.raw, "label") or (node.at, text_at(node.raw, "tool"))


class Renames:
    """Takes any saved JSON. It is false where nothing was renamed."""

    def __init__(self, before: Json, after: Json) -> None:
        self._names: dict[str, set[str]] = {}  # all that each old name or choice has become
        self._input = self._form(*({"fields": as_object(flow).get("input")} for flow in (before, after)))
        old, new = ({node.name: node for node in Outline(flow).nodes} for flow in (before, after))
        self._steps = self._note(_pairs(old, new, _step_identity))
        self._results: dict[str, _Form] = {}
        self._kept_as: dict[str, str] = {}
        for name, new_name in self._steps.items():
            was, now = old[name], new[new_name]
            self._results[name] = self._form(_result_field(was), _result_field(now))
            for key in ("assign_to", "details_to", "failure_assign_to"):
                if getattr(was, key) and getattr(now, key):
                    self._kept_as |= self._note({getattr(was, key): getattr(now, key)})
        for node in new.values():  # a name that is still in use was not renamed
            self._kept_as.pop(node.assign_to or "", None)

    def __bool__(self) -> bool:
        return bool(self._names)

    def _note(self, pairs: dict[str, str]) -> dict[str, str]:
        for old, new in pairs.items():
            if old != new:
                self._names.setdefault(old, set()).add(new)
        return pairs

    def _form(self, before: Json, after: Json) -> _Form:
        sides = as_object(before), as_object(after)
        old_options, new_options = (
            {
                option: place
                for place, option in enumerate(as_list(side.get("options")))
                if type(option) is str
            }
            for side in sides
        )
        old, new = (
            {
                text_at(field, "name") or "": (place, field)
                for place, field in enumerate(as_list(side.get("fields")))
            }
            for side in sides
        )
        names = _pairs(
            old,
            new,
            lambda placed: (label := text_at(placed[1], "label")) and (label, text_at(placed[1], "type")),
            lambda placed: (placed[0], text_at(placed[1], "type")),
        )
        items = [side.get("items") for side in sides]
        return _Form(
            self._note(_pairs(old_options, new_options, lambda place: place)),
            {name: (to, self._form(old[name][1], new[to][1])) for name, to in self._note(names).items()},
            self._form(*items) if all(items) else None,
        )

    def input(self, values: JsonObject) -> Json:
        return self._input.follow(values)

    def input_keys(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        """The path that a value of the start form now has."""
        return self._input.follow_keys(keys)

    def kept_as(self, name: str) -> str:
        """The name under which a step's result is now kept."""
        return self._kept_as.get(name, name)

    def step(self, name: str) -> str:
        return self._steps.get(name, name)

    def result(self, step: str, value: Json) -> Json:
        """An answer or an agent's reply at the step that had this name."""
        return self._results[step].follow(value) if step in self._results else value

    def explain(self, old: Json, new: Json) -> bool:
        """Whether the two differ in nothing but what was renamed."""
        if type(old) is type(new) is list:
            return len(old) == len(new) and all(map(self.explain, old, new))
        if type(old) is type(new) is dict:
            return len(old) == len(new) and all(
                any(
                    name in new and self.explain(part, new[name]) for name in (key, *self._names.get(key, ()))
                )
                for key, part in old.items()
            )
        if same(old, new):
            return True
        return type(old) is type(new) is str and self._neutral(old) == self._neutral(new)

    @cached_property
    def _old_names(self) -> dict[str, str]:
        return {new: old for old, names in self._names.items() for new in names}

    @cached_property
    def _new_name(self) -> re.Pattern[str]:
        longest_first = sorted(self._old_names, key=len, reverse=True)[:_MAX_IN_TEXT]
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def _neutral(self, text: str) -> str:
        """With each new name turned back into the old one."""
        return self._new_name.sub(lambda found: self._old_names.get(found[0], ""), text)
