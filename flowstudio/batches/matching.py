"""Turns a table's rows into a flow's inputs, converted as for any other start."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Literal, NamedTuple

from flowstudio.files.tables.columns import CURRENCY_SIGNS, Column
from flowstudio.files.tables.grid import ERRORS, Cell, Row, Wanted, folded
from flowstudio.files.tables.reading import Table
from flowstudio.language import coercion
from flowstudio.language.faults import FaultsError, pointer
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import has_rules
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.problems import Problem

MAX_KEPT_CELL_LENGTH = 1_000

Remedy = Literal["takeIn", "runAgain"]  # the list of the request that can name a row which is left out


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


def fits_a_cell(field: NamedField) -> bool:
    return field.type not in ("file", "list", "object") and field.calculate is None


def fields_of(declared: list[NamedField] | None, table: Table) -> list[NamedField]:
    """A flow that declares no input takes every column."""
    if declared is not None:
        return declared
    return [_Undeclared.model_construct(name=header, type="text", required=False) for header in table.headers]


def wanted_columns(declared: list[NamedField] | None, columns: Mapping[str, str] | None) -> Wanted:
    if columns is not None:
        return [{folded(column)} for column in columns.values()]
    return [set(map(folded, _headers_for(field))) for field in filter(fits_a_cell, declared or ())]


def suggest(fields: list[NamedField], table: Table) -> dict[str, str]:
    """The column for each field whose name or label one has, in any letter case and spacing."""
    columns = {}
    for field in filter(fits_a_cell, fields):
        found = map(table.find, _headers_for(field))
        if (index := next((n for n in found if n is not None), None)) is not None:
            columns[field.name] = table.headers[index]
    return columns


def _headers_for(field: NamedField) -> Iterator[str]:
    """A column of money often names its currency. Any other addition, such as (net), may change its sense."""
    names = [name for name in (field.name, field.label) if name]
    yield from names
    if field.currency:
        from babel.numbers import get_currency_symbol  # slow to import

        for unit in (field.currency, get_currency_symbol(field.currency, locale="en")):
            for ending in (unit, f"({unit})", f"[{unit}]", f"in {unit}"):
                yield from (f"{name} {ending}" for name in names)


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
    notes = {note.row: note for note in whole.notes if note.kind != "remark" and note.row not in take_in}
    table, places = whole.without(set(notes)), {}
    for name, header in columns.items():
        if (index := table.find(header)) is None:
            raise Problem(422, f"The file has no column “{header}”, or more than one.")
        places[name] = index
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
            except FaultsError as error:
                problems[name] = str(error)
            except ValueError as error:
                cell = spell(row.cells[places[name]])[:80]
                problems[name] = f"“{cell}” under “{table.headers[places[name]]}” {error}."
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
) -> Callable[[int], Json]:
    """Gives the field's value for the row at a position, or raises FaultsError or ValueError."""
    convert = partial(coercion.convert_value, field, confirm=confirm)
    if index is None:
        return lambda _at: convert(None)
    column = table.column(index, locale)
    values = column.values() if isinstance(field, _Undeclared) else None

    def read(at: int) -> Json:
        if values is None:
            cell = _as_field_type(field, table.rows[at].cells[index], column)
            is_number_text = field.type == "number" and type(cell) is str
            return convert(cell, locale=column.number_locale if is_number_text else None)
        if isinstance(value := values[at], ValueError):
            raise ValueError(str(value))
        return value

    return read


def _as_field_type(field: NamedField, cell: Cell, column: Column) -> Json:
    """Reads a table's own spellings, such as (5.25). Anything else is left for `coercion` to refuse."""
    if cell in ERRORS:
        raise ValueError("is an error, not a value")
    if type(cell) is not str:
        return spell(cell) if field.type == "text" and cell is not None else cell
    if field.type == "date":
        return column.date(cell)
    if field.type == "number":
        column.require_chosen_format(cell)
        # With a currency sign it stays text, so that the sign is held to the field's currency.
        if not (field.currency and any(sign in cell for sign in CURRENCY_SIGNS)):
            with suppress(ValueError):
                return column.number(cell)
    return cell
