"""What every part of a flow's definition shares: camelCase keys, no unknown key, and the basic types."""

from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel

from flowstudio.language.limits import MAX_DURATION_MS, MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from flowstudio.language.paths import is_plain_key
from flowstudio.language.values import Json, Number, is_number


class Holds(Enum):
    """What the text of a setting refers to. Renames and descriptions of changes go by this mark."""

    PATH = "path"
    TEMPLATE = "template"
    STEP = "step"
    KEY = "key"


class Definition(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_left_out(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = keys_of(cls)
            return {key: value for key, value in data.items() if value is not None or key not in known}
        return data


@cache
def keys_of(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


def _whole(value: object) -> object:
    """JSON does not tell 1000 from 1000.0."""
    return int(value) if isinstance(value, Decimal) and value == value.to_integral_value() else value


def _scalar(value: object) -> object:
    if isinstance(value, str | bool) or is_number(value):
        return value
    raise ValueError("must be text, a number, or yes or no")


def _number(value: object) -> object:
    if is_number(value):
        return value
    raise ValueError("must be a number")


def _amount(value: object) -> object:
    if is_number(value) and value >= 0:
        return value
    raise ValueError("must be a number that is not negative")


def _one_line(text: str) -> str:
    if not text.strip() or min(text) < " ":
        raise ValueError("must be one line of text that is not blank")
    return text


def _plain_key(text: str) -> str:
    if not is_plain_key(text):
        raise ValueError("may hold only letters, digits, spaces, _ and -")
    return text


def _distinct(options: list[str]) -> list[str]:
    if len(set(options)) < len(options):
        raise ValueError("must not list the same choice twice")
    return options


WHOLE = BeforeValidator(_whole)

Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]
TemplateText = Annotated[Text, Holds.TEMPLATE]
TemplateJson = Annotated[Json, Holds.TEMPLATE]
PathText = Annotated[Text, Holds.PATH]
Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
StepName = Annotated[Name, Holds.STEP]
StateKey = Annotated[Name, AfterValidator(_plain_key), Holds.KEY]
Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$", max_length=100)]
Options = Annotated[list[Text], Field(min_length=1), AfterValidator(_distinct)]
Duration = Annotated[int, Field(ge=0, le=MAX_DURATION_MS), WHOLE]
Count = Annotated[int, Field(ge=1, le=2**31), WHOLE]
Scalar = Annotated[
    str | bool | Number,
    PlainValidator(_scalar),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]}),
]
AnyNumber = Annotated[Number, PlainValidator(_number), WithJsonSchema({"type": "number"})]
Amount = Annotated[Number, PlainValidator(_amount), WithJsonSchema({"type": "number", "minimum": 0})]
