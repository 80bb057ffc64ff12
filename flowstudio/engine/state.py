"""Reading and writing the state that a frame sees."""

from collections.abc import Iterable
from copy import copy

from flowstudio.engine.draft import Draft
from flowstudio.engine.execution import Frame, Nest, Scope, as_part, scope_key
from flowstudio.language.conditions import Condition, IncomparableError, Judge
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.paths import Path, Reader, walk
from flowstudio.language.templates import NO_CURRENCIES, fill, fill_text
from flowstudio.language.values import MISSING, Json, JsonObject, measure, too_large


def scope_of(draft: Draft, scope: int) -> Scope:
    return as_part(Scope, draft.part(scope_key(scope)))


def scopes(draft: Draft, frame: Frame) -> list[Scope]:
    """The frame's own first. Those further out stand still while it runs, so they need no copy."""
    found = [scope_of(draft, frame.scope)]
    while (parent := found[-1].parent) is not None:
        found.append(scope_of(draft, parent))
    return found


def reader(draft: Draft, frame: Frame) -> Reader:
    def read(path: Path) -> Json:
        keys = path.keys
        if path.in_run:
            return walk(draft.head.facts, keys)
        if not keys:
            return _whole(scopes(draft, frame))
        at: int | None = frame.scope
        while at is not None:
            scope = scope_of(draft, at)
            if keys[0] in scope.values:
                return walk(scope.values, keys)
            if keys[0] in scope.given:
                return walk(scope.given, keys)
            at = None if keys[0] in scope.hides else scope.parent
        return MISSING

    return read


def _whole(layers: list[Scope]) -> JsonObject:
    whole: JsonObject = {}
    for scope in reversed(layers):
        for key in scope.hides:
            whole.pop(key, None)
        whole |= scope.given | scope.values
    return whole


def filled(draft: Draft, frame: Frame, template: Json) -> Json:
    value = fill(template, reader(draft, frame))
    if value is MISSING:
        return None
    draft.bulk += measure(value)
    return value


def for_people(draft: Draft, frame: Frame, text: str) -> str:
    currencies = draft.flow_of(frame).currencies.get(frame.step, NO_CURRENCIES)
    return fill_text(text, reader(draft, frame), currencies)


def holds(draft: Draft, frame: Frame, condition: Condition) -> bool:
    judge = Judge(reader(draft, frame), draft.zone, strict=draft.flow_of(frame).definition.strict)
    try:
        verdict = judge.holds(condition)
    except IncomparableError as error:
        raise StepError("missing-value", str(error)) from None
    for notice in judge.notices:
        draft.tell(frame, "notice", message=notice)
    return verdict


def open_scope(draft: Draft, scope_id: int, scope: Scope) -> None:
    scope.values = dict(scope.values)
    scope.size = sum(len(key) + measure(value) for key, value in scope.values.items())
    draft.changed[scope_key(scope_id)] = scope


def _own(draft: Draft, frame: Frame) -> Scope:
    key = scope_key(frame.scope)
    scope = draft.changed.get(key)
    if not isinstance(scope, Scope):
        scope = draft.changed[key] = copy(scope_of(draft, frame.scope))
        scope.values = dict(scope.values)
    return scope


def put(draft: Draft, frame: Frame, values: JsonObject, *, limited: bool = True) -> None:
    """Writes all of the values or none."""
    scope = _own(draft, frame)
    size = scope.size
    for key, value in values.items():
        size += measure(value) + (-measure(scope.values[key]) if key in scope.values else len(key))
    if limited and size > MAX_STATE_SIZE:
        raise too_large()
    scope.values.update(values)
    scope.size = size


def assign(draft: Draft, frame: Frame, values: JsonObject, *, limited: bool = True) -> None:
    """For any write but a completed step's result, which its own event carries."""
    if values:
        put(draft, frame, values, limited=limited)
        draft.tell(frame, "assigned", values=values)


def shield(draft: Draft, frame: Frame, nest: Nest, inside: Iterable[Frame], keys: Iterable[str]) -> None:
    """A failed map or parallel still assigns `keys`, and may then be resumed by a retry further out.

    The frames `inside` must go on with the state that they began with, so a scope between keeps it.
    """
    if nest.scope is None:
        nest.scope, earlier = draft.head.next_frame, Scope(values={}, parent=frame.scope)
        draft.head.next_frame += 1
    else:
        earlier = scope_of(draft, nest.scope)
    before = _whole([earlier, *scopes(draft, frame)])
    kept = dict.fromkeys([*earlier.values, *earlier.hides, *keys])
    draft.changed[scope_key(nest.scope)] = Scope(
        values={key: before[key] for key in kept if key in before},
        hides=tuple(key for key in kept if key not in before),
        parent=frame.scope,
    )
    for inner in inside:
        _own(draft, inner).parent = nest.scope


def answerers(draft: Draft, frame: Frame, checkpoints: list[str]) -> list[str]:
    seen = (scope.answerers for scope in scopes(draft, frame))
    return sorted({name for known in seen for step in checkpoints for name in known.get(step, ())})


def add_answerers(draft: Draft, frame: Frame, added: dict[str, list[str]]) -> None:
    if added:
        scope = _own(draft, frame)
        merged = {step: sorted({*scope.answerers.get(step, ()), *names}) for step, names in added.items()}
        scope.answerers = scope.answerers | merged
