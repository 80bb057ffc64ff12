"""The values that a card shows, each under the name by which its author picked it."""

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.value_types import ValueType
from flowstudio.language.fields import ItemField
from flowstudio.language.labels import humanize
from flowstudio.language.paths import Path, is_position, parse_path, value_at
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import MISSING, JsonObject


def fact(context: ExecutionContext, frame: Frame, text: str) -> JsonObject:
    flow, path = context.flow_of(frame), parse_path(text) or Path((text,))
    value, field = value_at(text, state.reader(context, frame)), _declared(context, frame, path)
    shape = (
        field.model_dump(by_alias=True, exclude_none=True)
        if field
        else _shape(flow.labels.value(path, frame.step).type)
    )
    is_details = any(
        isinstance(step, CheckpointStep) and path == Path((step.details_to or "",))
        for step in flow.steps.values()
    )
    return {
        "path": text,
        "label": shape.get("label") or _label(flow, path, frame.step),
        "value": None if value is MISSING else value,
        "currency": flow.currencies.get(frame.step, {}).get(path),
        **{key: shape.get(key) for key in ("type", "items", "fields")},
        "byAi": value is not MISSING and value is not None and only_ai_writes(flow, path),
        "isDetails": is_details and not field,
    }


def _label(flow: CheckedFlow, path: Path, step: str | None) -> str:
    """The API gives a key that has no label as it is, and the card puts it in words."""
    label = flow.labels.value(path, step).label
    return path.keys[0] if len(path.keys) == 1 and label == humanize(path.keys[0]) else label


def only_ai_writes(flow: CheckedFlow, path: Path) -> bool:
    """False where the start form or another kind of step could have set the value too."""
    if path.in_run or not path.keys:
        return False
    root = path.keys[0]
    if any(field.name == root for field in flow.definition.input or ()):
        return False
    kinds = {step.kind for step in flow.steps.values() if step.assign_to == root}
    return bool(kinds) and kinds <= {"agent", "team"}


def _shape(type: ValueType) -> JsonObject:
    """A type in the form of a field."""
    shape = {
        "type": None if type.kind == "any" else type.kind,
        "currency": type.currency,
        "items": type.items and _shape(type.items),
        "fields": [
            {"name": member.name, "label": member.label, **_shape(member.type)} for member in type.members
        ],
    }
    return {key: value for key, value in shape.items() if value}


def _declared(context: ExecutionContext, frame: Frame, path: Path) -> ItemField | None:
    """The input field that the path leads to, through the lists that maps around it walk."""
    keys = path.keys
    for _, _, around in context.bodies_around(frame):
        over = parse_path(around.over) if around.kind == "map" and isinstance(around.over, str) else None
        if over and around.kind == "map" and keys[:1] == (around.as_,):
            keys = (*over.keys, "0", *keys[1:])
    declared = context.flow_of(frame).definition.input
    field = ItemField(type="object", fields=declared) if declared and not path.in_run else None
    for key in keys:
        if field is None:
            break
        named = (inner for inner in field.fields or () if inner.name == key)
        field = field.items if field.items and is_position(key) else next(named, None)
    return field
