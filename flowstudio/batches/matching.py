"""Turns a table's rows into a flow's inputs, through the same door as any other start."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from flowstudio.files.tables.columns import CURRENCY_SIGNS, typed
from flowstudio.files.tables.reading import Table
from flowstudio.files.tables.sheets import Wanted
from flowstudio.language import coercion
from flowstudio.language.faults import FaultsError, fault
from flowstudio.language.fields import NamedField
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import AmbiguousError
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.web.problems import Problem

MAX_BATCH_ROWS = 20_000
MAX_KEPT_CELL_LENGTH = 1_000


class Line(NamedTuple):
    number: int
    input: JsonObject | None
    problem: str | None
    cells: JsonObject  # as converted or, where one does not fit, as written


class _Undeclared(NamedField):
    """Takes its column as `table.read` gives it, whatever the type."""


def fits_a_cell(field: NamedField) -> bool:
    return field.type not in ("file", "list", "object")


def fields_of(declared: list[NamedField] | None, table: Table) -> list[NamedField]:
    """A flow that declares no input takes every column."""
    if declared is not None:
        return declared
    return [_Undeclared.model_construct(name=header, type="text", required=False) for header in table.headers]


def wanted_columns(declared: list[NamedField] | None, columns: Mapping[str, str] | None) -> Wanted:
    if columns is not None:
        return [[column] for column in columns.values()]
    return [list(_headers_for(field)) for field in filter(fits_a_cell, declared or ())]


def suggest(fields: list[NamedField], table: Table) -> dict[str, str]:
    """The column for each field whose name or label one has, in any letter case and spacing."""
    columns = {}
    for field in filter(fits_a_cell, fields):
        found = map(table.find, _headers_for(field))
        if (index := next((one for one in found if one is not None), None)) is not None:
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
    table: Table,
    columns: Mapping[str, str],
    locale: str | None,
    confirm: coercion.Confirm,
) -> list[Line]:
    if len(table.rows) > MAX_BATCH_ROWS:
        raise Problem(422, f"A batch takes at most {MAX_BATCH_ROWS:,} rows. Split the file.")
    if unknown := columns.keys() - {field.name for field in fields}:
        raise Problem(422, f"The flow has no field “{min(unknown)}”.")
    confirm = cache(confirm)
    readers = {
        field.name: _reader(field, table, columns.get(field.name), locale, confirm) for field in fields
    }
    places = {name: table.find(columns[name]) for name in readers if name in columns}
    lines = []
    for at, row in enumerate(table.rows):
        values, problems = {}, []
        for name, read in readers.items():
            try:
                if (value := read(at)) is not None:
                    values[name] = value
            except FaultsError as error:
                problems.append(str(error))
        cells = {name: _cut(values.get(name, row.cells[n])) for name, n in places.items() if n is not None}
        lines.append(Line(row.number, None if problems else values, " ".join(problems) or None, cells))
    return lines


def _cut(cell: Json) -> Json:
    is_long = type(cell) is str and len(cell) > MAX_KEPT_CELL_LENGTH
    return f"{cell[: MAX_KEPT_CELL_LENGTH - 1]}…" if is_long else cell


def _reader(
    field: NamedField, table: Table, column: str | None, locale: str | None, confirm: coercion.Confirm
) -> Callable[[int], Json]:
    if column is None:
        return lambda _at: coercion.convert_value(field, None, confirm=confirm)
    if (index := table.find(column)) is None:
        raise Problem(422, f"The file has no column “{column}”.")
    numbers, dates = table.locales(index, locale)
    if isinstance(field, _Undeclared):
        return partial(_settled, table, index, typed(table.column(index), numbers=numbers, dates=dates))

    def read(at: int) -> Json:
        cell: Json = table.rows[at].cells[index]
        if field.type == "number":
            # A table's own spellings, such as (5.25), unless a sign has to be held to the field's currency.
            (number,) = typed([cell], numbers=numbers, dates=None)
            signed = field.currency and any(sign in spell(cell) for sign in CURRENCY_SIGNS)
            cell = number if is_number(number) and not signed else cell
        elif field.type == "text" and cell is not None:
            cell = spell(cell)
        return coercion.convert_value(
            field, cell, locale=dates if field.type == "date" else numbers, confirm=confirm
        )

    return read


def _settled(table: Table, index: int, values: list[Json | AmbiguousError], at: int) -> Json:
    if isinstance(value := values[at], AmbiguousError):
        message = f"“{table.rows[at].cells[index]}” under “{table.headers[index]}” {value}."
        raise FaultsError([fault("bad-input", "", message)])
    return value
