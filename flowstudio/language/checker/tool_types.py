"""The types that a tool's JSON Schemas describe."""

from collections.abc import Mapping
from typing import NamedTuple

from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.checker.value_types import (
    ANY,
    BOOLEAN,
    DATE,
    FILE,
    NUMBER,
    PERSON,
    TEXT,
    Member,
    ValueType,
    choice_of,
    either,
    list_of,
    object_of,
)
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject

_FORMATS = {"date": DATE, "date-time": DATE, "file": FILE, "person": PERSON}
_SCALARS = {"number": NUMBER, "integer": NUMBER, "boolean": BOOLEAN}


def input_type(schema: JsonObject) -> ValueType:
    return _Schema(schema, {}, given=True).type_of(schema, ())


def output_type(schema: JsonObject, inputs: Mapping[str, ValueType] | None = None) -> ValueType:
    """A part marked `typeOf` has the type of the list or column that this one of the `inputs` names.

    One marked `itemOf` has the type of that list's items.
    """
    return _Schema(schema, inputs or {}, given=False).type_of(schema, ())


class _Schema(NamedTuple):
    root: JsonObject
    inputs: Mapping[str, ValueType]
    given: bool  # it describes what a tool takes, not what it returns

    def type_of(self, raw: Json, entered: tuple[str, ...]) -> ValueType:
        schema = as_object(raw)
        if self.given and schema.get("readable") == "text":  # any value can be written out
            return ANY
        if source := text_at(schema, "typeOf"):
            declared = self.type_of(schema | {"typeOf": None}, entered)
            taken = self.inputs.get(source, ANY)
            return taken if declared.kind in ("any", taken.kind) else declared
        if source := text_at(schema, "itemOf"):
            return self.inputs.get(source, ANY).items or ANY
        if reference := text_at(schema, "$ref"):
            if reference in entered:
                return ANY
            return self.type_of(walk(self.root, tuple(reference.split("/")[1:])), (*entered, reference))
        if forms := _forms(schema):
            return either(self.type_of(form, entered) for form in forms if not _is_null(form))
        if len(wrapped := as_list(schema.get("allOf"))) == 1:
            return self.type_of(wrapped[0], entered)
        values = [schema["const"]] if "const" in schema else as_list(schema.get("enum"))
        options = [value for value in values if value is not None]
        if options and all(type(option) is str for option in options):
            return choice_of(options)
        match schema.get("type"):
            case "string":
                return _FORMATS.get(schema.get("format", ""), TEXT)
            case "array":
                return list_of(self.type_of(schema.get("items"), entered))
            case "object":
                return self._object(schema, entered)
            case name:
                return _SCALARS.get(str(name), ANY)

    def _object(self, schema: JsonObject, entered: tuple[str, ...]) -> ValueType:
        required = as_list(schema.get("required"))
        members = []
        for name, raw in as_object(schema.get("properties")).items():
            optional = name not in required or any(map(_is_null, _forms(as_object(raw))))
            members.append(Member(name, self.type_of(raw, entered), optional, text_at(raw, "title")))
        # A result holds what its schema lists, whether or not the schema troubles to forbid the rest.
        others = schema.get("additionalProperties", self.given or not members)
        return object_of(members, open=others is not False)


def _forms(schema: JsonObject) -> list[Json]:
    if type(schema.get("type")) is list:
        return [{**schema, "type": name} for name in schema["type"]]
    forms = as_list(schema.get("anyOf") or schema.get("oneOf"))
    return (
        [{"format": schema["format"], **as_object(form)} for form in forms] if "format" in schema else forms
    )


def _is_null(form: Json) -> bool:
    return text_at(form, "type") == "null"
