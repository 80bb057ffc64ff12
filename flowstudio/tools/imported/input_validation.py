"""Validates a step's input against an imported tool's schema before anything is sent."""

from flowstudio.language.failures import StepError
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, is_number

_WORDS = {
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "yes or no",
    "array": "a list",
    "object": "a group of named values",
}
_CLASSES = {"string": str, "boolean": bool, "array": list, "object": dict}


def validate(schema: JsonObject, value: Json, title: str = "The step's settings") -> Json:
    """An empty value is left out, unless the service needs to be sent null."""
    kind = schema.get("type")
    if kind == "integer" and is_number(value) and value == int(value):
        value = int(value)
    elif kind and not (is_number(value) if kind == "number" else isinstance(value, _CLASSES.get(kind, ()))):
        raise StepError("step-failed", f"{title} must be {_WORDS[kind]}.")
    if "enum" in schema and value not in schema["enum"]:
        options = ", ".join(f"“{spell(option)}”" for option in schema["enum"][:20])
        raise StepError("step-failed", f"{title} must be one of {options}.")
    if kind == "array" and schema.get("items"):
        return [
            item if item is None else validate(schema["items"], item, f"Each of {title}") for item in value
        ]
    return _members(schema, value) if "properties" in schema else value


def _members(schema: JsonObject, given: JsonObject) -> JsonObject:
    properties, result = schema["properties"], {}
    for name, member in properties.items():
        title = f"“{member['title']}”"
        if given.get(name) is not None:
            result[name] = validate(member, given[name], title)
        elif name in schema["required"]:
            raise StepError("step-failed", f"{title} has no value.")
        elif member.get("sendsNull"):
            result[name] = None
    others = {name: value for name, value in given.items() if name not in properties}
    if others and schema.get("additionalProperties") is False:
        raise StepError("step-failed", f"This tool has no setting “{next(iter(others))}”.")
    return result | others
