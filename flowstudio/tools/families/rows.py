"""The tools that read and change tables. The app `tables` performs them, in the run's own transaction."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.form_schema import schema_of
from flowstudio.language.limits import MAX_FOUND_ROWS, MAX_ROW_CONDITIONS
from flowstudio.language.tables import HOLD, KEEP, READING_TOOLS
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.comparing import Comparison, comparison_field
from flowstudio.tools.declaration import Tool, ToolData
from flowstudio.tools.pure import NUMBER, Exact, Whole

_ROW: JsonObject = {"type": "object", "title": "Row"}
_LEFT = NUMBER | {"title": "Left", "description": "The number, less all that is now held."}


def _column(title: str, description: str, default: Any = ...) -> Any:
    return Field(default, title=title, description=description, json_schema_extra={"format": "table-column"})


class RowCondition(ToolData):
    column: str = _column("Column", "The column to look at.")
    operator: Comparison = comparison_field()
    value: Json = Field(None, title="Compared with", description="A value, or text.")


def _as_conditions(where: Json) -> Json:
    """`{"team": "Sales"}` is short for a condition that the column equals the value."""
    if type(where) is dict:
        return [{"column": column, "value": value} for column, value in where.items()]
    return where


Conditions = Annotated[
    list[RowCondition], Field(max_length=MAX_ROW_CONDITIONS), BeforeValidator(_as_conditions)
]


class OnTable(ToolData):
    table: str = Field(title="Table", description="The table to use.", json_schema_extra={"format": "table"})


class OnRow(OnTable):
    key: Json = Field(
        title="Row",
        description="The value in the row's key column.",
        json_schema_extra={"format": "table-key"},
    )


class Finding(OnTable):
    where: Conditions = Field([], title="Conditions", description="All of them must hold.")
    sort: str | None = _column("Sort by", "Left empty, rows come in the order of their adding.", None)
    descending: bool = Field(False, title="Largest first", description="Reverses the order.")
    limit: Whole | None = Field(
        None,
        ge=1,
        le=MAX_FOUND_ROWS,
        title="At most",
        description=f"Left empty, the step gives all that match, and fails above {MAX_FOUND_ROWS:,}.",
    )


class Saving(OnTable):
    values: Annotated[JsonObject, WithJsonSchema({"type": "object", "format": "table-values"})] = Field(
        title="Values", description="The key, and the columns to fill in."
    )


class OnNumber(OnRow):
    column: str = _column("Column", "A column of numbers.")
    amount: Exact = Field(title="Amount", description="How much.")


class Keeping(ToolData):
    """It takes all that the request holds."""


def _tool(name: str, title: str, description: str, takes: type[ToolData], gives: JsonObject) -> Tool:
    return Tool(
        ToolSignature(
            name=name,
            title=title,
            description=description,
            input_schema=schema_of(takes),
            output_schema=gives,
            transactional=True,
            repeatable=lambda _input: name in READING_TOOLS,
        )
    )


TOOLS = [
    _tool("rows.get", "Look up a row", "Gives the row with this key, or nothing.", OnRow, _ROW),
    _tool(
        "rows.find",
        "Find rows",
        "Gives the rows of a table that meet conditions.",
        Finding,
        {"type": "array", "title": "Rows", "items": _ROW},
    ),
    _tool(
        "rows.save",
        "Save a row",
        "Adds a row, or changes the given columns of the one with that key.",
        Saving,
        _ROW,
    ),
    _tool(
        "rows.add",
        "Add to a number",
        "Adds to a number in a row, and gives the new number. A negative amount takes away.",
        OnNumber,
        NUMBER | {"title": "New number"},
    ),
    _tool(
        "rows.delete",
        "Delete a row",
        "Deletes the row with this key, and says whether it was there.",
        OnRow,
        {"type": "boolean", "title": "Was there"},
    ),
    _tool(
        HOLD,
        "Set an amount aside",
        "Holds part of a number, such as a budget, and gives it back unless the request keeps it.",
        OnNumber,
        {"type": "object", "properties": {"left": _LEFT}, "required": ["left"]},
    ),
    _tool(
        KEEP,
        "Keep what is held",
        "Takes what this request has set aside off those numbers for good.",
        Keeping,
        {"type": "null"},
    ),
]
