"""Finds the column of a spreadsheet for each declared field, and reads its cells as that field's values."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TypeAlias

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.columns import CURRENCY_SIGNS, Column
from flowstudio.files.tables.grid import ERRORS, Cell, Wanted, folded
from flowstudio.files.tables.reading import Table
from flowstudio.language.coercion import Confirm, convert_value
from flowstudio.language.fields import NamedField
from flowstudio.language.templates import spell
from flowstudio.language.values import Json

# Gives the value for the row at a position. It raises FaultsError or ValueError, with a whole sentence.
Reader: TypeAlias = Callable[[int], Json]


def fits_a_cell(field: NamedField) -> bool:
    return field.type not in ("file", "list", "object") and not (field.calculate or field.look_up)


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


def places_of_columns(table: Table, columns: Mapping[str, str]) -> dict[str, int]:
    places = {}
    for name, header in columns.items():
        if (index := table.find(header)) is None:
            raise UnreadableFileError(f"The file has no column “{header}”, or more than one.")
        places[name] = index
    return places


def column_reader(
    field: NamedField, table: Table, index: int, locale: str | None, confirm: Confirm | None = None
) -> Reader:
    column = table.column(index, locale)

    def read(at: int) -> Json:
        try:
            cell = _as_field_type(field, table.rows[at].cells[index], column)
        except ValueError as error:
            raise ValueError(cell_problem(table, at, index, error)) from None
        is_number_text = field.type == "number" and type(cell) is str
        return convert_value(
            field, cell, locale=column.number_locale if is_number_text else None, confirm=confirm
        )

    return read


def cell_problem(table: Table, at: int, index: int, error: ValueError) -> str:
    return f"“{spell(table.rows[at].cells[index])[:80]}” under “{table.headers[index]}” {error}."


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
