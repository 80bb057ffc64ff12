"""What an agent step asks its reply to be, as JSON Schema, and the reading of that reply."""

from flowstudio.engine.agents import reviews
from flowstudio.engine.agents.messages import strip_code_fence
from flowstudio.language import codec, coercion
from flowstudio.language.failures import StepError
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.steps import AgentStep, Step
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject

_VERDICT = [
    NamedField(name="approved", type="boolean", help="Whether the work is good enough as it is"),
    NamedField(
        name="remarks",
        type="list",
        items=ItemField(type="text"),
        help="All that you still want changed. An open remark of yours is closed by leaving it out.",
    ),
]
_TYPES = {"number": "number", "boolean": "boolean", "list": "array", "object": "object"}


def schema_of(step: Step) -> JsonObject | None:
    """None where the result is text."""
    if not isinstance(step, AgentStep) or (step.output is None and step.verdict is None):
        return None
    return _schema(ItemField(type="object", fields=_VERDICT if step.output is None else step.output))


def _schema(field: ItemField) -> JsonObject:
    schema: JsonObject = {"type": _TYPES.get(field.type, "string")}
    hints = (
        field.label,
        field.help,
        field.currency,
        field.type == "date" and "An ISO 8601 date",
        field.format not in (None, "long") and f"Format: {field.format}",
        field.min is not None and f"At least {spell(field.min)}{' items' if field.is_counted else ''}",
        field.max is not None and f"At most {spell(field.max)}{' items' if field.is_counted else ''}",
        field.places is not None and f"At most {field.places} decimals",
    )
    if described := ". ".join(hint for hint in hints if hint):
        schema["description"] = described
    if field.several:
        schema |= {"type": "array", "items": {"type": "string", "enum": field.options}}
    elif field.options:
        schema["enum"] = field.options
    if field.items:
        schema["items"] = _schema(field.items)
    if field.fields is not None:
        schema["properties"] = {inner.name: _schema(inner) for inner in field.fields}
        schema["required"] = [inner.name for inner in field.fields if inner.required]
        schema["additionalProperties"] = False
    return schema


def read_result(step: Step, text: str) -> Json:
    """Raises StepError, with a reason that the model can act on."""
    if not isinstance(step, AgentStep) or (step.output is None and step.verdict is None):
        return text
    try:
        given = codec.read(strip_code_fence(text))
        if step.verdict is None:
            return coercion.convert(step.output, given, entered=False)
    except (codec.UnreadableJsonError, FaultsError) as error:
        raise StepError("schema", str(error)) from None
    return {"remarks": reviews.remarks_in(given), "approved": given["approved"]}
