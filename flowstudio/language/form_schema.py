"""The JSON Schema of a model from which a form is drawn."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from flowstudio.language.values import JsonObject


class _FormSchema(GenerateJsonSchema):
    """Null counts as left out, so a form has no need to offer it."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> dict[str, Any]:
        return value


def schema_of(model: type[BaseModel]) -> JsonObject:
    return model.model_json_schema(schema_generator=_FormSchema)
