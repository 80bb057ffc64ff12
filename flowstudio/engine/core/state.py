"""Reading and writing the state that a frame sees."""

from collections.abc import Iterable
from copy import copy

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame, Nest, Scope, as_part, scope_key
from flowstudio.language.conditions import Condition, ConditionEvaluator, IncomparableError
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.paths import Path, Reader, walk
from flowstudio.language.templates import NO_CURRENCIES, fill, fill_text
from flowstudio.language.values import MISSING, Json, JsonObject, measure, too_large


def scope_of(context: ExecutionContext, scope: int) -> Scope:
    return as_part(Scope, context.part(scope_key(scope)))


def scopes(context: ExecutionContext, frame: Frame) -> list[Scope]:
    """The frame's own first. Those further out do not change while it runs, so they need no copy."""
    found = [scope_of(context, frame.scope)]
    while (parent := found[-1].parent) is not None:
        found.append(scope_of(context, parent))
    return found


def reader(context: ExecutionContext, frame: Frame) -> Reader:
    def read(path: Path) -> Json:
        keys = path.keys
        if path.in_run:
            return walk(context.head.facts, keys)
        if not keys:
            return _whole(scopes(context, frame))
        at: int | None = frame.scope
        while at is not None:
            scope = scope_of(context, at)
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


def fill_value(context: ExecutionContext, frame: Frame, template: Json) -> Json:
    value = fill(template, reader(context, frame))
    if value is MISSING:
        return None
    context.event_size += measure(value)
    return value


def fill_for_display(context: ExecutionContext, frame: Frame, text: str) -> str:
    currencies = context.flow_of(frame).currencies.get(frame.step, NO_CURRENCIES)
    return fill_text(text, reader(context, frame), currencies)


def title_of(context: ExecutionContext, frame: Frame, path: str) -> str:
    """How a message names the value at this path."""
    return context.flow_of(frame).labels.value(path, frame.step).title


def evaluate(context: ExecutionContext, frame: Frame, condition: Condition) -> bool:
    strict = context.flow_of(frame).definition.strict
    evaluator = ConditionEvaluator(
        reader(context, frame),
        context.zone,
        strict=strict,
        title_of=lambda path: title_of(context, frame, path),
    )
    try:
        verdict = evaluator.holds(condition)
    except IncomparableError as error:
        raise StepError("missing-value", str(error)) from None
    for notice in evaluator.notices:
        context.emit({"type": "notice", **frame.location, "message": notice})
    return verdict


def open_scope(context: ExecutionContext, scope_id: int, scope: Scope) -> None:
    scope.values = dict(scope.values)
    scope.size = sum(len(key) + measure(value) for key, value in scope.values.items())
    context.changed[scope_key(scope_id)] = scope


def writable_scope(context: ExecutionContext, frame: Frame) -> Scope:
    key = scope_key(frame.scope)
    scope = context.changed.get(key)
    if not isinstance(scope, Scope):
        scope = context.changed[key] = copy(scope_of(context, frame.scope))
        scope.values = dict(scope.values)
    return scope


def put(context: ExecutionContext, frame: Frame, values: JsonObject, *, limited: bool = True) -> None:
    """Writes all of the values or none."""
    scope = writable_scope(context, frame)
    size = scope.size
    for key, value in values.items():
        size += measure(value) + (-measure(scope.values[key]) if key in scope.values else len(key))
    if limited and size > MAX_STATE_SIZE:
        raise too_large()
    scope.values.update(values)
    scope.size = size


def assign(context: ExecutionContext, frame: Frame, values: JsonObject, *, limited: bool = True) -> None:
    """For any write but a completed step's result, which its own event carries."""
    if values:
        put(context, frame, values, limited=limited)
        context.emit({"type": "assigned", **frame.location, "values": values})


def snapshot(
    context: ExecutionContext, frame: Frame, nest: Nest, inside: Iterable[Frame], keys: Iterable[str]
) -> None:
    """A failed map or parallel still assigns `keys`, and may then be resumed by a retry further out.

    The frames `inside` must go on with the state that they began with, so a scope between keeps it.
    """
    if nest.scope is None:
        nest.scope, earlier = context.head.next_frame, Scope(values={}, parent=frame.scope)
        context.head.next_frame += 1
    else:
        earlier = scope_of(context, nest.scope)
    before = _whole([earlier, *scopes(context, frame)])
    kept = dict.fromkeys([*earlier.values, *earlier.hides, *keys])
    context.changed[scope_key(nest.scope)] = Scope(
        values={key: before[key] for key in kept if key in before},
        hides=tuple(key for key in kept if key not in before),
        parent=frame.scope,
    )
    for inner in inside:
        writable_scope(context, inner).parent = nest.scope
