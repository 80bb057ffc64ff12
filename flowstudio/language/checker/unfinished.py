"""What an author has not filled in yet.

A step with a fault of shape has no types. So each gap is reported once and filled with a harmless stand-in,
and the checker goes on checking the step and offering its result meanwhile.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flowstudio.language.checker.outline import Node, as_list, as_object, comparison_of
from flowstudio.language.faults import pointer
from flowstudio.language.values import Json, JsonObject

Keys = tuple[str | int, ...]

CONDITION_KEYS = ("path", "operator", "value", "valuePath", "all", "any")
_ALWAYS = dict.fromkeys(CONDITION_KEYS) | {"path": "$run.id", "operator": "exists"}
# For each kind of step: a setting, what to tell the author, its stand-in, and the settings that replace it.
_NEEDED: dict[str | None, list[tuple[str, str, Json, tuple[str, ...]]]] = {
    "checkpoint": [("question", "Write the question.", "?", ())],
    "tool": [("tool", "Choose what to do.", "?", ())],
    "subflow": [("flowId", "Choose the flow to run.", "?", ())],
    "team": [("teamId", "Choose the team.", "?", ()), ("prompt", "Write the task.", "?", ())],
    "agent": [("agentId", "Choose the agent.", "?", ("agentFrom",)), ("prompt", "Write the task.", "?", ())],
    "wait": [("forMs", "Say how long to wait.", 0, ("until", "forSignal"))],
    "map": [("over", "Choose the list to go through.", [], ())],
    "loop": [("max", "Say how many rounds it may take.", 1, ())],
}


class Gap(NamedTuple):
    keys: Keys
    advice: str
    stand_in: Json

    @property
    def at(self) -> str:
        return pointer(*self.keys)


def gaps_in(node: Node) -> Iterator[Gap]:
    raw = node.raw
    for key, advice, stand_in, alternatives in _NEEDED.get(node.kind, ()):
        if all(raw.get(name) is None for name in (key, *alternatives)):
            yield Gap((key,), advice, stand_in)
    if node.kind == "agent" and raw.get("agentFrom") is not None and raw.get("among") is None:
        yield Gap(("among",), "List the agents that may be named.", ["?"])
    if node.kind == "loop":
        yield from _condition_gaps(raw.get("until") or {}, ("until",))
    for key in ("skipIf", "giveUp"):
        yield from _condition_gaps(raw.get(key), (key,))
    yield from gaps_in_form(raw.get("fields"), ("fields",))
    for number, case in enumerate(as_list(raw.get("cases"))):
        if as_object(case).get("when") is None or any(case.get(key) is not None for key in CONDITION_KEYS):
            yield from _condition_gaps(case, ("cases", number))


def gaps_in_form(fields: Json, keys: Keys) -> Iterator[Gap]:
    for number, field in enumerate(as_list(fields)):
        place = (*keys, number)
        for key in ("showIf", "requiredIf"):
            yield from _condition_gaps(as_object(field).get(key), (*place, key))
        while type(as_object(field).get("items")) is dict:
            field, place = field["items"], (*place, "items")
        yield from gaps_in_form(as_object(field).get("fields"), (*place, "fields"))


def _condition_gaps(condition: Json, keys: Keys) -> Iterator[Gap]:
    if type(condition) is not dict:
        return
    if single := comparison_of(condition):
        comparison, verb = single
        has_other_side = any(comparison.get(key) is not None for key in ("value", "valuePath"))
        if comparison.get("path") is not None:
            if not has_other_side and verb not in ("exists", "absent"):
                yield Gap(keys, "Say what to compare it with.", condition | _ALWAYS)
            return
    if all(condition.get(key) is None for key in ("path", "all", "any")):
        yield Gap(keys, "Choose the value to look at.", condition | _ALWAYS)
    for key in ("all", "any"):
        for number, part in enumerate(as_list(condition.get(key))):
            yield from _condition_gaps(part, (*keys, key, number))


def filled(raw: JsonObject, gaps: list[Gap]) -> JsonObject:
    """A copy of the step, with a stand-in in each gap."""
    step = dict(raw)
    copied: set[int] = set()
    for (*outer, last), _, stand_in in gaps:
        holder: Json = step
        for key in outer:
            if id(holder[key]) not in copied:
                holder[key] = holder[key].copy()
                copied.add(id(holder[key]))
            holder = holder[key]
        holder[last] = stand_in
    return step
