"""A table as flows see it, and the names of the tools that work on one."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from flowstudio.language.definition import Definition, Id, Name
from flowstudio.language.fields import TODAY, Fields, ItemField, NamedField, every_field, reads_tables
from flowstudio.language.limits import MAX_TABLE_COLUMNS

HOLD, KEEP = "rows.hold", "rows.keep"
READING_TOOLS = frozenset({"rows.get", "rows.find"})
CHANGING_TOOLS = frozenset({"rows.save", "rows.add", "rows.delete", HOLD, KEEP})
ROW_TOOLS = READING_TOOLS | CHANGING_TOOLS

Columns = Annotated[Fields, Field(min_length=1, max_length=MAX_TABLE_COLUMNS)]

_KEY_TYPES = ("text", "number", "date", "choice", "person")


class TableDefinition(Definition):
    id: Id
    name: Name
    columns: Columns
    key: Name

    @model_validator(mode="after")
    def _can_be_stored(self) -> Self:
        key = self.column(self.key)
        if key is None:
            raise ValueError(f"has the key “{self.key}”, which is not one of its columns")
        if key.type not in _KEY_TYPES or key.several:
            raise ValueError("needs a key that is text, a number, a date, one choice or a person")
        if not key.required:
            raise ValueError(f"has the key “{title_of(key)}”, which must therefore always be filled in")
        for column in self.columns:
            # A row that fits today must fit tomorrow, and whichever of its cells are changed.
            if any(map(_depends_on_others, every_field([column]))):
                raise ValueError(
                    f"has the column “{title_of(column)}”, which depends on other values or on the day. "
                    "Only a form's field can"
                )
        return self

    def column(self, name: str) -> NamedField | None:
        return next((column for column in self.columns if column.name == name), None)

    @property
    def key_column(self) -> NamedField:
        return next(column for column in self.columns if column.name == self.key)


def title_of(column: NamedField) -> str:
    """As the messages about a field's value call it."""
    return column.label or column.name


def order_of(table: TableDefinition, sort: str) -> tuple[str, bool]:
    """The column that a `sort` names, and whether a minus reverses its order."""
    descending = sort.startswith("-") and not table.column(sort)
    return sort[descending:], descending


def _depends_on_others(field: ItemField) -> bool:
    has_rule = isinstance(field, NamedField) and any((field.show_if, field.required_if, field.calculate))
    return (
        has_rule
        or reads_tables([field])
        or TODAY in (field.min, field.max)
        or "{{" in str((field.default, field.min, field.max))
    )
