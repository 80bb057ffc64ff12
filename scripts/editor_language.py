"""Prints the editor's description of the flow language. `npm run generate` keeps it in a file."""

import json

from pydantic import BaseModel

from flowstudio.language.checker.wording import KIND_WORDS
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.flow import Flow
from flowstudio.language.settings import Shape, models_in, settings_of
from flowstudio.language.steps import STEP_MODELS
from flowstudio.language.values import Json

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
        "KIND_TITLES": KIND_WORDS,
    }


def main() -> None:
    print("\n".join(_interfaces()))
    for name, table in _tables().items():
        rows = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in table.items())
        print(f"export const {name} = {{\n{rows}}} as const;\n")


if __name__ == "__main__":
    main()
