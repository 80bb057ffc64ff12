"""How a tool is declared: its input and output once, as models, and the function that does the work."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject


@dataclass(frozen=True)
class ToolCall:
    workspace_id: int
    run_id: str
    key: str  # the attempt's idempotency key
    timeout_ms: int


@dataclass(frozen=True)
class Tool:
    signature: ToolSignature
    perform: Callable[[Json, ToolCall], Awaitable[Json]] | None = None  # None for a pure tool
    close: Callable[[], Awaitable[None]] | None = None


class ToolData(BaseModel):
    """A tool's input or output. The titles and descriptions of its fields label the editor's form."""

    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, strict=True, defer_build=True
    )


Input = TypeVar("Input", bound=ToolData)


def outside_tool(
    *,
    name: str,
    title: str,
    description: str,
    takes: type[Input],
    gives: type[ToolData],
    work: Callable[[Input, ToolCall], Awaitable[ToolData]],
    repeatable: Callable[[Json], bool],
    close: Callable[[], Awaitable[None]] | None = None,
) -> Tool:
    async def perform(given: Json, call: ToolCall) -> Json:
        result = await work(read_input(takes, given), call)
        return result.model_dump(by_alias=True)

    signature = ToolSignature(
        name=name,
        title=title,
        description=description,
        input_schema=schema_of(takes),
        output_schema=schema_of(gives),
        repeatable=repeatable,
    )
    return Tool(signature, perform, close)


def read_input(model: type[Input], given: Json) -> Input:
    if not isinstance(given, dict):
        raise StepError("step-failed", "The step's settings must be a group of named values.")
    try:
        return model.model_validate({key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        sentences = (_sentence(model, one) for one in error.errors(include_input=False))
        raise StepError("step-failed", " ".join(dict.fromkeys(sentences))) from None


def _sentence(model: type[BaseModel], error: ErrorDetails) -> str:
    key = error["loc"][0]
    titles = {field.alias: field.title for field in model.model_fields.values()}
    title = f"“{titles.get(str(key)) or key}”"
    match error["type"]:
        case "missing":
            return f"{title} has no value."
        case "extra_forbidden":
            return f"This tool has no setting {title}."
        case "value_error":
            return f"{title} {error['ctx']['error']}."
        case "literal_error":
            return f"{title} must be {error['ctx']['expected']}."
        case "string_type":
            return f"{title} must be text."
        case "dict_type":
            return f"{title} must be a group of named values."
    return f"{title} does not fit: {error['msg']}."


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
