"""The values that a card shows, each under the name by which its author picked it."""

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker import results
from flowstudio.language.checker.tool_types import output_type
from flowstudio.language.checker.value_types import ANY, ValueType
from flowstudio.language.checker.wording import in_words
from flowstudio.language.fields import ItemField
from flowstudio.language.paths import Path, is_position, parse_path, value_at
from flowstudio.language.steps import AgentStep, CheckpointStep, LoopStep, Step, ToolStep
from flowstudio.language.values import MISSING, JsonObject


def fact(context: ExecutionContext, frame: Frame, text: str) -> JsonObject:
    flow, path = context.flow_of(frame), parse_path(text) or Path((text,))
    value, field = value_at(text, state.reader(context, frame)), _declared(context, frame, path)
    writer = _only_writer(flow, path)
    label, type = _named(flow, path, writer)
    shape = field.model_dump(by_alias=True, exclude_none=True) if field else _shape(type)
    return {
        "path": text,
        "label": shape.get("label") or label,
        "value": None if value is MISSING else value,
        "currency": flow.currencies.get(frame.step, {}).get(path),
        **{key: shape.get(key) for key in ("type", "items", "fields")},
        "byAi": value is not MISSING and value is not None and _only_ai_writes(flow, path),
        "isDetails": not field and isinstance(writer, CheckpointStep) and path.keys == (writer.details_to,),
    }


def _only_ai_writes(flow: CheckedFlow, path: Path) -> bool:
    """False where the start form or another kind of step could have set the value too."""
    if path.in_run or not path.keys:
        return False
    root = path.keys[0]
    if any(field.name == root for field in flow.definition.input or ()):
        return False
    kinds = {step.kind for step in flow.steps.values() if step.assign_to == root}
    return bool(kinds) and kinds <= {"agent", "team"}


def _only_writer(flow: CheckedFlow, path: Path) -> Step | None:
    if path.in_run or not path.keys:
        return None
    writers = [step for step in flow.steps.values() if path.keys[0] in _keys_written(step)]
    return writers[0] if len(writers) == 1 else None


def _keys_written(step: Step) -> tuple[str | None, ...]:
    details = step.details_to if isinstance(step, CheckpointStep) else None
    return step.assign_to, details, step.on_failure.assign_to if step.on_failure else None


def _named(flow: CheckedFlow, path: Path, writer: Step | None) -> tuple[str, ValueType]:
    """What a step sets goes by that step, since neither its author nor a reviewer ever sees its key."""
    if path.in_run:
        return _part(results.RUN_LABEL, results.RUN, path.keys)
    if writer is None:
        return " / ".join(path.keys) or "Everything", ANY
    root, parts, title = path.keys[0], path.keys[1:], writer.label or in_words(writer.name)
    if isinstance(writer, CheckpointStep) and root == writer.details_to:
        return _part(f"Details of {title}", results.details(_result(flow, writer)), parts)
    if root != writer.assign_to:
        return _part(f"Error of {title}", results.ERROR, parts)
    if not writer.label:
        title = in_words(root)
    elif isinstance(writer, CheckpointStep) and not parts:
        title = f"Answer to {title}"
    return _part(title, _result(flow, writer), parts)


def _result(flow: CheckedFlow, step: Step) -> ValueType:
    """As far as the step alone says."""
    match step:
        case ToolStep() if (tool := flow.tools.get(step.tool)) and tool.output_schema:
            return output_type(tool.output_schema)
        case AgentStep():
            return results.agent_result(step)
        case CheckpointStep():
            return results.answer(step, results.offered(step, ANY))
        case LoopStep():
            return results.LOOP_RESULT
    return ANY


def _part(title: str, type: ValueType, keys: tuple[str, ...]) -> tuple[str, ValueType]:
    labels = [title]
    for key in keys:
        if member := type.member(key):
            label, type = member.label or in_words(key), member.type
        elif is_position(key):
            label, type = f"Item {int(key) + 1}", type.items or ANY
        else:
            label, type = "How many" if key == "length" else in_words(key), ANY
        labels.append(label)
    return " › ".join(labels), type


def _shape(type: ValueType) -> JsonObject:
    """A type in the form of a field."""
    shape = {
        "type": None if type.kind == "any" else type.kind,
        "currency": type.currency,
        "items": type.items and _shape(type.items),
        "fields": [{"name": one.name, "label": one.label, **_shape(one.type)} for one in type.members],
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
