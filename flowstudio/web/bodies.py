"""The shapes of requests and replies. Attributes are snake_case, and their JSON keys camelCase."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
)
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from flowstudio.language.faults import Fault, fault, pointer
from flowstudio.language.values import Json
from flowstudio.web.limits import MAX_NAME_LENGTH, MAX_SEARCH_LENGTH, MAX_TEXT_LENGTH
from flowstudio.web.problems import Problem

_MAX_FAULTS = 20
_Shape = TypeVar("_Shape", bound=BaseModel)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not contain a NUL character")
    return text


# Text that goes into a database column or a look-up must be one of these: PostgreSQL refuses NUL.
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH), AfterValidator(_without_nul)]
Search = Annotated[str, StringConstraints(max_length=MAX_SEARCH_LENGTH), AfterValidator(_without_nul)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH),
    AfterValidator(_without_nul),
]
# For replies. Pydantic would describe a Decimal as text, but the codec writes it as a number.
ExactNumber = Annotated[Any, WithJsonSchema({"type": "number"})]


class Body(BaseModel):
    """What a caller sends. A wrong type or a mistyped key is refused, never guessed at or dropped."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True, defer_build=True)


class Query(BaseModel):
    """A query string. An empty parameter counts as absent."""

    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class Reply(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )

    @classmethod
    def of(cls, source: object, /, **given: Any) -> Self:
        """Each field that is not `given` is the attribute of `source` that has its name."""
        return cls(**{name: getattr(source, name) for name in cls.model_fields if name not in given} | given)


def parse(shape: type[_Shape], data: Json) -> _Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        faults = [_fault(details) for details in error.errors(include_url=False)[:_MAX_FAULTS]]
        raise Problem(422, " ".join(found.message for found in faults), faults=faults) from None


def _fault(error: ErrorDetails) -> Fault:
    place = error["loc"]
    subject = f"“{'.'.join(map(str, place))}”" if place else "The request"
    match error["type"]:
        case "missing":
            complaint = "is missing"
        case "extra_forbidden":
            complaint = "is not something that this request takes"
        case "model_type" | "dict_type":
            complaint = "must be a JSON object"
        case "string_too_short" | "too_short" if error["ctx"]["min_length"] == 1:
            complaint = "must not be empty"
        case "value_error":
            complaint = str(error["ctx"]["error"])
        case _:
            _, should, rest = error["msg"].partition(" should ")
            complaint = f"must {rest}" if should else f"is not valid: {error['msg']}"
    return fault("bad-input", pointer(*place), f"{subject} {complaint}.")


def left_out_if_empty(default: Any) -> Any:
    """For a key of a Reply that is sent only where it has something to say."""
    return Field(default, exclude_if=lambda value: not value)
