"""The flow's JSON Schema. `npm run generate` writes what this module prints to docs/flow.schema.json."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from flowstudio.language.flow import Flow
from flowstudio.language.values import JsonObject

_NULL = {"type": "null"}


class _Generator(GenerateJsonSchema):
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """An optional key may be null, which counts as left out."""
        described = super().default_schema(schema)
        default = {"default": described.pop("default")} if "default" in described else {}
        forms = described.get("anyOf", [described])
        if not described or _NULL in forms:
            return described | default
        return {"anyOf": [*forms, _NULL]} | default

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def flow_schema() -> JsonObject:
    """It gives each key's type. Rules that span several keys or steps are the checker's alone."""
    return {"$schema": _Generator.schema_dialect, **Flow.model_json_schema(schema_generator=_Generator)}


if __name__ == "__main__":
    print(json.dumps(flow_schema(), indent=2))
