"""Turns a table's rows into a flow's inputs, converted as for any other start."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from flowstudio.files.tables.fields import Reader, cell_problem, column_reader, fits_a_cell, places_of_columns
from flowstudio.files.tables.grid import Row
from flowstudio.files.tables.reading import Table
from flowstudio.files.tables.uploads import Remedy
from flowstudio.language import coercion
from flowstudio.language.faults import FaultsError, pointer
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import has_rules
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.problems import Problem

MAX_KEPT_CELL_LENGTH = 1_000


class Line(NamedTuple):
    """A row, with either its `input` or the `problem` for which it is left out."""

    row: Row
    input: JsonObject | None
    problem: str | None
    cells: JsonObject  # as converted or, where one does not fit, as written
    remedy: Remedy | None = None
    is_data: bool = True  # unlike a title or a total

    def left_out(self, problem: str, remedy: Remedy | None = None) -> "Line":
        return self._replace(input=None, problem=problem, remedy=remedy)


class _Undeclared(NamedField):
    """Takes its column as `table.read` gives it, whatever the type."""


def fields_of(declared: list[NamedField] | None, table: Table) -> list[NamedField]:
    """A flow that declares no input takes every column."""
    if declared is not None:
        return declared
    return [_Undeclared.model_construct(name=header, type="text", required=False) for header in table.headers]


def match(
    fields: list[NamedField],
    whole: Table,
    columns: Mapping[str, str],
    locale: str | None,
    take_in: Collection[int],
    confirm: coercion.Confirm,
    context: FormContext,
) -> list[Line]:
    """A line for every row but the header. Raises UnreadableFileError."""
    if unknown := columns.keys() - {field.name for field in fields}:
        raise Problem(422, f"The flow has no field “{min(unknown)}”.")
    notes = whole.doubts(take_in)
    table, places = whole.without(set(notes)), places_of_columns(whole, columns)
    confirm = cache(confirm)
    is_ruled = has_rules(fields)
    readers = {
        field.name: _reader(field, table, places.get(field.name), locale, confirm)
        for field in fields
        if not is_ruled or (fits_a_cell(field) and field.name in places)
    }
    positions, lines = {row.number: at for at, row in enumerate(table.rows)}, []
    for row in whole.rows:
        values: JsonObject = {}
        problems: dict[str, str] = {}
        for name, read in readers.items() if row.number in positions else ():
            try:
                if (value := read(positions[row.number])) is not None:
                    values[name] = value
            except (FaultsError, ValueError) as error:
                problems[name] = str(error)
        if is_ruled and row.number in positions:
            values, problems = _with_rules(fields, values, problems, confirm, context)
        cells = {name: _cut(values.get(name, row.cells[places[name]])) for name in readers if name in places}
        if note := notes.get(row.number):
            lines.append(Line(row, None, note.message, cells, "takeIn", is_data=note.kind != "not-data"))
        else:
            lines.append(Line(row, None if problems else values, " ".join(problems.values()) or None, cells))
    return lines


def _with_rules(
    fields: list[NamedField],
    cells: JsonObject,
    problems: dict[str, str],
    confirm: coercion.Confirm,
    context: FormContext,
) -> tuple[JsonObject, dict[str, str]]:
    """Judges a row as a whole. What is wrong with the cell of a hidden field does not count."""
    form = coercion.fill_form(fields, cells, confirm=confirm, context=context)
    hidden = {field.name for field in fields if field.show_if and pointer(field.name) not in form.shown}
    of_cells = {pointer(name): problem for name, problem in problems.items() if name not in hidden}
    return form.values, {found.at: found.message for found in form.faults} | of_cells


def _cut(cell: Json) -> Json:
    is_long = type(cell) is str and len(cell) > MAX_KEPT_CELL_LENGTH
    return f"{cell[: MAX_KEPT_CELL_LENGTH - 1]}…" if is_long else cell


def _reader(
    field: NamedField, table: Table, index: int | None, locale: str | None, confirm: coercion.Confirm
) -> Reader:
    if index is None:
        return lambda _at: coercion.convert_value(field, None, confirm=confirm)
    if not isinstance(field, _Undeclared):
        return column_reader(field, table, index, locale, confirm)
    values = table.column(index, locale).values()

    def read(at: int) -> Json:
        if isinstance(value := values[at], ValueError):
            raise ValueError(cell_problem(table, at, index, value))
        return value

    return read
