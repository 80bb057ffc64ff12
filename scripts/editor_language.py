"""Prints the editor's description of the flow language. `npm run generate` keeps it in a file."""

import json
from collections.abc import Iterator

from pydantic import BaseModel

from flowstudio.language import labels, limits
from flowstudio.language.checker import results
from flowstudio.language.checker.value_types import ANY, ValueType, object_of
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.flow import Flow
from flowstudio.language.settings import Shape, models_in, settings_of
from flowstudio.language.steps import STEP_MODELS
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.registry import signatures

_TYPES = {"flag": "boolean", "number": "JsonNumber", "json": "Json", "template-json": "Json"}


def _name(model: type[BaseModel]) -> str:
    """The editor has one type for all steps, and one for fields with or without a name."""
    if model in STEP_MODELS.values():
        return "Step"
    return "Field" if model in (ItemField, NamedField) else model.__name__


def _types(shape: Shape) -> list[str]:
    """The members of the shape's TypeScript union."""
    if shape.model:
        return [_name(shape.model)]
    if shape.kind == "among":
        return [json.dumps(option) for option in shape.options]
    parts = list(dict.fromkeys(type for part in shape.parts for type in _types(part)))
    if shape.kind == "list":
        return [f"{parts[0]}[]" if len(parts) == 1 else f"({' | '.join(parts)})[]"]
    return parts or [_TYPES.get(shape.kind, "string")]


def _interfaces() -> list[str]:
    """Every setting is optional, since a flow that is being written may lack any of them."""
    interfaces: dict[str, dict[str, list[str]]] = {}
    for model in models_in(Flow):
        for key, setting in settings_of(model).items():
            interfaces.setdefault(_name(model), {}).setdefault(key, []).extend(_types(setting.shape))
    lines = []
    for name, members in interfaces.items():
        lines.append(f"export interface {name} {{")
        for key, types in members.items():
            mark = "" if name == "Step" and key in ("name", "kind") else "?"
            lines.append(f"  {key}{mark}: {' | '.join(dict.fromkeys(types))};")
        lines.append("}\n")
    return lines


def _shape(shape: Shape) -> Json:
    match shape.kind:
        case "list" if _types(shape) == ["Step[]"]:
            return "steps"
        case "list":
            return {"list": _shape(shape.parts[0])}
        case "either":
            return {"either": [_shape(part) for part in shape.parts]}
        case "among":
            return {"among": shape.options}
    return {"model": shape.model.__name__} if shape.model else shape.kind


def _tables() -> dict[str, dict[str, Json]]:
    return {
        "MODELS": {
            model.__name__: {key: _shape(setting.shape) for key, setting in settings_of(model).items()}
            for model in models_in(Flow)
        },
        "STEP_MODELS": {kind: model.__name__ for kind, model in STEP_MODELS.items()},
        "KIND_TITLES": labels.KIND_TITLES,
        "BODY_ENDS": labels.BODY_ENDS,
        "VALUE_LABELS": labels.VALUE_LABELS,
        "VERBS": labels.VERBS,
        "DATE_VERBS": labels.DATE_VERBS,
        "LIMITS": {"nameLength": limits.MAX_NAME_LENGTH, "budgetSteps": limits.MAX_BUDGET_STEPS},
    }


def _labels(type: ValueType) -> JsonObject:
    if type.items:
        return {"items": _labels(type.items)}
    fields = [{"name": member.name, "label": member.title, **_labels(member.type)} for member in type.members]
    return {"fields": fields} if fields else {}


def _built_in_parts() -> JsonObject:
    types = {
        "run": results.RUN,
        "error": results.ERROR,
        "details": results.details(ANY),
        "answer": object_of([results.CHOICE]),
        "loop": results.LOOP_RESULT,
        "verdict": results.VERDICT,
        "body": object_of(results.body_report(None, [], may_fail=True)),
    }
    return {name: _labels(type) for name, type in types.items()}


def _marks(root: JsonObject, schema: JsonObject, at: tuple[str, ...] = ()) -> Iterator[JsonObject]:
    """Where a tool's schema has the marks that `checker/tool_inputs.py` reads. "*" is each item of a list."""
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]] | schema
    for mark in ("columnOf", "comparedWith", "typeOf", "itemOf"):
        if mark in schema and (mark != "typeOf" or schema.get("type") == "array"):
            yield {"at": at, mark: schema[mark]}
    for key, part in [*schema.get("properties", {}).items(), ("*", schema.get("items"))]:
        if part:
            yield from _marks(root, part, (*at, key))


def _tool_marks() -> JsonObject:
    marks = {
        name: [
            mark
            for schema in (tool.input_schema, tool.output_schema or {})
            for mark in _marks(schema, schema)
        ]
        + ([{"at": [], "typeOf": tool.gives_type_of}] if tool.gives_type_of else [])
        for name, tool in sorted(signatures().items())
    }
    return {name: found for name, found in marks.items() if found}


def _rows(table: JsonObject) -> str:
    return "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in table.items())


def main() -> None:
    print("\n".join(_interfaces()))
    for name, table in _tables().items():
        print(f"export const {name} = {{\n{_rows(table)}}} as const;\n")
    print(f"export const BUILT_IN_PARTS = {{\n{_rows(_built_in_parts())}}};\n")
    print(f"export const TOOL_MARKS = {{\n{_rows(_tool_marks())}}};")


if __name__ == "__main__":
    main()
