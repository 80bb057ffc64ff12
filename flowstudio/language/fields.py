"""Fields: they describe a flow's input, a checkpoint's form and an agent's output."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from flowstudio.language.definition import WHOLE, AnyNumber, Definition, Name, Options, TemplateJson, Text
from flowstudio.language.limits import MAX_NUMBER_DIGITS

FieldType = Literal["text", "number", "boolean", "date", "choice", "file", "person", "list", "object"]


class ItemField(Definition):
    """A field without a name: the items of a list."""

    type: FieldType
    label: Text | None = None
    help: Text | None = None
    required: bool = Field(True, title="setting “Must be filled in”")
    default: TemplateJson = None
    options: Options | None = Field(None, title="list of choices")
    items: ItemField | None = Field(None, title="kind of item")
    fields: Fields | None = Field(None, title="list of fields")
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")] | None = None
    # Left out, money that is entered is held to zero and to its currency's decimals.
    min: AnyNumber | None = Field(None, title="lowest value")
    places: Annotated[int, Field(ge=0, le=MAX_NUMBER_DIGITS), WHOLE] | None = Field(
        None, title="number of decimals"
    )

    @model_validator(mode="after")
    def _keys_fit_the_type(self) -> Self:
        for key, owner in (("options", "choice"), ("items", "list"), ("fields", "object")):
            if self.type == owner and getattr(self, key) is None:
                raise ValueError(f"is of the type “{owner}”, so it needs “{key}”")
            if self.type != owner and getattr(self, key) is not None:
                raise ValueError(f"has “{key}”, which only the type “{owner}” takes")
        if self.currency and self.type != "number":
            raise ValueError("has a currency, which only a number takes")
        if self.type != "number" and (self.min, self.places) != (None, None):
            raise ValueError("has a lowest value or a number of decimals, which only a number takes")
        return self


class NamedField(ItemField):
    name: Name


def _distinct_names(fields: list[NamedField]) -> list[NamedField]:
    seen = set()
    for field in fields:
        if field.name in seen:
            raise ValueError(f"has two fields named “{field.name}”")
        seen.add(field.name)
    return fields


Fields = Annotated[list[NamedField], AfterValidator(_distinct_names)]

ItemField.model_rebuild()
NamedField.model_rebuild()
