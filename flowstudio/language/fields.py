"""Fields: they describe a flow's input, a checkpoint's form and an agent's output."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, StringConstraints, WithJsonSchema, model_validator

from flowstudio.language.conditions import Condition
from flowstudio.language.definition import (
    WHOLE,
    Definition,
    Holds,
    Id,
    Name,
    Options,
    Scalar,
    TemplateJson,
    TemplateText,
    Text,
)
from flowstudio.language.limits import MAX_NUMBER_DIGITS, MAX_SHOWN_COLUMNS
from flowstudio.language.moments import parse_date
from flowstudio.language.templates import whole_path
from flowstudio.language.values import JsonObject, Number, is_number

FieldType = Literal["text", "number", "boolean", "date", "choice", "file", "person", "list", "object"]
TextFormat = Literal["email", "url", "phone", "iban", "long"]

TODAY = "today"


def _limit(value: object) -> object:
    if is_number(value) or value == TODAY or parse_date(value, UTC):
        return value
    if isinstance(value, str) and whole_path(value):
        return value
    raise ValueError("must be a number, a date, “today” or another field")


Limit = Annotated[
    Number | TemplateText,
    PlainValidator(_limit),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]}),
]


class Calculation(Definition):
    tool: Name
    input: Annotated[JsonObject, Holds.TEMPLATE] = Field(default_factory=dict)


class RowTest(Definition):
    column: Name
    value: Scalar


class TableChoices(Definition):
    """The choices are the keys of a table's rows. Of each row, a form shows only that and `show`."""

    table: Id
    show: list[Name] = Field([], max_length=MAX_SHOWN_COLUMNS, title="list of columns to show")
    where: list[RowTest] = Field([], max_length=MAX_SHOWN_COLUMNS, title="condition on the rows")

    @property
    def columns(self) -> list[str]:
        return [*self.show, *(test.column for test in self.where)]


class LookUp(Definition):
    """One cell of a table. Of a number, it is what no request has set aside."""

    table: Id
    key: TemplateText = Field(title="row to look up")
    column: Name


class ItemField(Definition):
    """A field without a name: the items of a list."""

    type: FieldType
    label: Text | None = None
    help: Text | None = None
    required: bool = Field(True, title="setting “Must be filled in”")
    default: TemplateJson = None
    options: Options | None = Field(None, title="list of choices")
    from_table: TableChoices | None = Field(None, title="table of choices")
    several: bool | None = Field(None, title="setting “Several may be chosen”")
    format: TextFormat | None = Field(None, title="kind of text")
    items: ItemField | None = Field(None, title="kind of item")
    fields: Fields | None = Field(None, title="list of fields")
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")] | None = None
    # Left out, money that is entered is held to zero and to its currency's decimals.
    min: Limit | None = Field(None, title="lowest value")
    max: Limit | None = Field(None, title="upper limit")
    places: Annotated[int, Field(ge=0, le=MAX_NUMBER_DIGITS), WHOLE] | None = Field(
        None, title="number of decimals"
    )

    @property
    def is_counted(self) -> bool:
        """Its limits are on the number of its items."""
        return self.type == "list" or bool(self.several)

    @model_validator(mode="after")
    def _keys_fit_the_type(self) -> Self:
        if self.from_table and (self.type != "choice" or self.options):
            raise ValueError(
                "takes its choices from a table, which only a choice with no list of its own can"
            )
        for key, owner in (("options", "choice"), ("items", "list"), ("fields", "object")):
            if self.type == owner and getattr(self, key) is None and not self.from_table:
                raise ValueError(f"is of the type “{owner}”, so it needs “{key}”")
            if self.type != owner and getattr(self, key) is not None:
                raise ValueError(f"has “{key}”, which only the type “{owner}” takes")
        if self.currency and self.type != "number":
            raise ValueError("has a currency, which only a number takes")
        if self.places is not None and self.type != "number":
            raise ValueError("has a number of decimals, which only a number takes")
        if self.several and self.type != "choice":
            raise ValueError("lets several be chosen, which only a choice can")
        if self.format and self.type != "text":
            raise ValueError("has a format, which only text takes")
        return self

    @model_validator(mode="after")
    def _limits_fit_the_type(self) -> Self:
        limits = [limit for limit in (self.min, self.max) if limit is not None]
        if limits and self.type not in ("number", "date") and not self.is_counted:
            raise ValueError("has a lowest or highest value, which only a number, a date or a list takes")
        for limit in limits:
            if is_number(limit) == (self.type == "date") and not whole_path(str(limit)):
                raise ValueError(f"needs {'a date' if self.type == 'date' else 'a number'} as its limit")
            if self.is_counted and is_number(limit) and (limit < 0 or limit != int(limit)):
                raise ValueError("needs a whole number of items, not below zero, as its limit")
        first, last = parse_date(self.min, UTC), parse_date(self.max, UTC)
        if (first and last and first > last) or (
            is_number(self.min) and is_number(self.max) and self.min > self.max
        ):
            raise ValueError("has a lowest value that is above its highest")
        return self


class NamedField(ItemField):
    name: Name
    section: Text | None = Field(None, title="heading")  # starts a section of the form at this field
    show_if: Condition | None = Field(None, title="condition for showing it")
    required_if: Condition | None = Field(None, title="condition for requiring it")
    calculate: Calculation | None = Field(None, title="calculation")
    look_up: LookUp | None = Field(None, title="look-up")
    # Whether a table shows this column's total. Left out, the screen chooses the column of amounts.
    total: bool | None = Field(None, title="setting “Show this column’s total”")

    @model_validator(mode="after")
    def _rules_fit(self) -> Self:
        if self.calculate and self.type == "file":
            raise ValueError("is a file, which cannot be calculated")
        if self.calculate and self.default is not None:
            raise ValueError("is calculated, so it cannot be filled in beforehand")
        if self.look_up and (self.calculate or self.default is not None):
            raise ValueError("is looked up, so it can be neither calculated nor filled in beforehand")
        if self.look_up and self.type in ("choice", "file", "list", "object"):
            raise ValueError("is looked up, which only text, a number, a date, a person, or yes or no can be")
        if self.total and self.type != "number":
            raise ValueError("has a total, which only a number takes")
        return self


def every_field(fields: Iterable[ItemField]) -> Iterator[ItemField]:
    """These, and all that they hold."""
    for field in fields:
        yield field
        yield from every_field([field.items] if field.items else field.fields or ())


def reads_tables(fields: Iterable[ItemField]) -> bool:
    return any(
        field.from_table or (isinstance(field, NamedField) and field.look_up) for field in every_field(fields)
    )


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
