"""What may go into a row. People, imports, flows and tests are all held to these rules."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from flowstudio.files.access import openable_file
from flowstudio.language.coercion import Confirm, convert
from flowstudio.language.faults import FaultsError, fault, pointer
from flowstudio.language.fields import NamedField
from flowstudio.language.money import show_money
from flowstudio.language.tables import title_of
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import read_date, read_number
from flowstudio.language.values import Json, JsonObject, Number, is_number, json_type, measure, same
from flowstudio.tables.limits import MAX_CELL_SIZE, MAX_KEY_LENGTH, MAX_ROW_SIZE
from flowstudio.tables.models import Table
from flowstudio.tables.sort_keys import sort_key
from flowstudio.tables.storage import StoredRow
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,400}(\.[0-9]{1,400})?")
_CONTROL = re.compile(r"[\x00-\x1f]")


class HeldError(Problem):
    """The change would take away what requests have set aside."""

    def __init__(self, detail: str) -> None:
        super().__init__(409, detail)


class Source(NamedTuple):
    """Where values come from, as `coercion.convert` needs to know."""

    confirm: Confirm | None = None
    locale: str | None = None
    entered: bool = False


def typed_by(person: User, locale: str | None = None) -> Source:
    @cache  # an import names the same few people again and again
    def confirm(kind: str, text: str) -> str:
        if kind == "person":
            return confirm_person(person.workspace_id, text)
        if file := openable_file(person, text):
            return str(file.id)
        raise ValueError("must be a file that you uploaded or may open")

    return Source(confirm, locale, entered=True)


def confirm_person(workspace_id: int, login: str) -> str:
    """Someone who has left can still have a row."""
    people = User.objects.known_as(login.replace("\0", "?")).filter(workspace_id=workspace_id)
    if name := people.values_list("name", flat=True).first():
        return name
    raise ValueError("must be the name or email address of someone in this workspace")


def refusal(name: str, message: str) -> FaultsError:
    return FaultsError([fault("bad-input", pointer(name), message)])


def column_of(table: Table, name: str) -> NamedField:
    if column := table.definition.column(name):
        return column
    raise refusal(name[:200], f"The table {table.title} has no column “{name[:200]}”.")


def as_sought(table: Table, column: NamedField, value: Json) -> Json:
    """A value to look for. It needs the column's type, but need not be one that the column would take."""
    try:
        if type(value) is not str and not is_number(value):
            raise ValueError(f"cannot be compared with {json_type(value)}")
        text = spell(value).strip()
        if column.type == "number":
            return (
                Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else read_number(text, None, column.currency)
            )
        if column.type == "date":
            return read_date(text, None)
    except ValueError as error:
        raise refusal(column.name, f"“{title_of(column)}” {error}.") from None
    if column.type == "person" and "@" in text:
        try:
            return confirm_person(table.workspace_id, text)
        except ValueError:
            return text
    return text


def key_from(table: Table, given: Json) -> str:
    """The sort key of the row that an address or a step names."""
    column = table.definition.key_column
    return sort_key(column, as_sought(table, column, given)) or ""


def key_in(table: Table, values: JsonObject, source: Source) -> str:
    """The sort key of the row that these values are for."""
    column = table.definition.key_column
    key = _convert([column], values, source)[column.name]
    if len(text := spell(key)) > MAX_KEY_LENGTH or _CONTROL.search(text):
        limit = f"one line of at most {MAX_KEY_LENGTH} characters"
        raise refusal(column.name, f"“{title_of(column)}” is the table's key, so it must be {limit}.")
    if found := sort_key(column, key):
        return found
    raise refusal(column.name, f"“{title_of(column)}” is required.")


def converted(table: Table, row: StoredRow, values: JsonObject, source: Source) -> JsonObject:
    """Those of the values that differ from the row's, in their columns' types. None empties a cell."""
    current = row.values or {}
    columns = [column_of(table, name) for name in values]
    differing = [column for column in columns if not same(current.get(column.name), values[column.name])]
    filled = _convert([column for column in differing if not _is_blank(values[column.name])], values, source)
    return {column.name: filled.get(column.name) for column in differing}


def saved(table: Table, row: StoredRow, values: JsonObject, source: Source) -> JsonObject:
    """As `converted`, where the key only says which row is meant: it keeps the spelling that it has."""
    return converted(
        table, row, values | ({table.definition.key: key_of(table, row)} if row.values else {}), source
    )


def merged(table: Table, row: StoredRow, changes: JsonObject, held: Mapping[str, Number]) -> JsonObject:
    """All the row's values after the changes. A new row also gets the columns' defaults."""
    values = (row.values or {}) | changes
    columns = table.definition.columns
    empty = [column for column in columns if values.get(column.name) is None]
    if row.values is None:
        values |= _convert(empty, {}, Source())
    elif needed := next((column for column in empty if column.required and column.name in changes), None):
        raise refusal(needed.name, f"“{title_of(needed)}” is required.")
    values = {
        column.name: values[column.name] for column in columns if not _is_blank(values.get(column.name))
    }
    _refuse_if_too_large(table, values)
    for name, amount in held.items():
        if name in changes and row.values and values.get(name, 0) < min(amount, row.values.get(name, 0)):
            column = column_of(table, name)
            raise HeldError(
                f"Requests have set aside {show_number(column, amount)} of “{title_of(column)}” "
                f"in {name_of(table, row)}, so it cannot be less than that."
            )
    return values


def refuse_if_held(table: Table, row: StoredRow, held: Mapping[str, Number]) -> None:
    if held:
        raise HeldError(
            f"Requests have set amounts aside in {name_of(table, row)}. "
            "It can go once they have ended, or have given them back."
        )


def key_of(table: Table, row: StoredRow) -> Json:
    return (row.values or {}).get(table.definition.key)


def name_of(table: Table, row: StoredRow) -> str:
    return f"the row “{spell(key_of(table, row))}” of {table.title}"


def show_number(column: NamedField, number: Number) -> str:
    return show_money(number, column.currency) if column.currency else spell(number)


def _convert(columns: list[NamedField], values: JsonObject, source: Source) -> JsonObject:
    return convert(columns, values, locale=source.locale, confirm=source.confirm, entered=source.entered)


def _refuse_if_too_large(table: Table, values: JsonObject) -> None:
    sizes = {name: len(value) if type(value) is str else measure(value) for name, value in values.items()}
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > MAX_CELL_SIZE:
        title = title_of(column_of(table, largest))
        raise refusal(largest, f"“{title}” is longer than the limit of {MAX_CELL_SIZE:,} characters.")
    if sum(sizes.values()) > MAX_ROW_SIZE:
        raise refusal(largest, f"The row is larger than the limit of {MAX_ROW_SIZE:,} characters.")


def _is_blank(value: Json) -> bool:
    return value is None or (type(value) is str and not value.strip())
