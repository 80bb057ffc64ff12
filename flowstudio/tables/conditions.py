"""A condition on a column, twice: as SQL that finds at least the right rows, and as the exact test."""

import operator
import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from flowstudio.language.coercion import convert_value
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import NamedField
from flowstudio.language.moments import parse_date
from flowstudio.language.tables import title_of
from flowstudio.language.values import Json, JsonObject
from flowstudio.tables.cells import as_sought, column_of, refusal
from flowstudio.tables.models import Table
from flowstudio.tables.sort_keys import PREFIX_LENGTH, clock_key, folded, sort_key, text_of, utc_key
from flowstudio.tools.families.rows import RowCondition

_SIGNS: dict[str, tuple[str, Callable[[str, str], bool]]] = {
    "equals": ("=", operator.eq),
    "not-equals": ("<>", operator.ne),
    "greater-than": (">", operator.gt),
    "at-least": (">=", operator.ge),
    "less-than": ("<", operator.lt),
    "at-most": ("<=", operator.le),
}
_SEARCHED = ("text", "choice", "person", "list", "object")


class Clause(NamedTuple):
    slot: str
    sql: str
    values: tuple[str, ...] = ()
    indexed: bool = True  # it holds for no empty cell, so the slot's index has all its rows


class Filter(NamedTuple):
    clauses: list[Clause]  # any of them
    holds: Callable[[JsonObject], bool]


def filter_of(table: Table, condition: RowCondition) -> Filter:
    column = column_of(table, condition.column)
    name, slot, verb = column.name, table.slots[column.name], condition.operator
    if verb == "exists":
        return Filter([Clause(slot, f"{slot} IS NOT NULL")], lambda values: name in values)
    if verb == "absent":
        return Filter([Clause(slot, f"{slot} IS NULL", indexed=False)], lambda values: name not in values)
    if condition.value is None:
        raise refusal(name, f"The condition on “{title_of(column)}” has nothing to compare with.")
    if verb == "contains":
        return _contains(table, column, condition.value)
    is_order = verb not in ("equals", "not-equals")
    if column.is_counted or column.type == "object" or (is_order and column.type not in ("number", "date")):
        raise refusal(name, f"“{title_of(column)}” cannot be compared in that way.")
    sign, compares = _SIGNS[verb]
    if column.type == "date":
        clause, sought_for = _date_clause(table, column, sign, condition.value)
    else:
        is_flag = column.type == "boolean"
        value = (
            convert_value(column, condition.value) if is_flag else as_sought(table, column, condition.value)
        )
        sought = sort_key(column, value) or ""
        clause, sought_for = Clause(slot, f"{slot} {sign} %s", (sought,)), lambda _key: sought
    if verb == "not-equals" and not column.required:
        clause = clause._replace(sql=f"({slot} IS NULL OR {clause.sql})", indexed=False)

    def holds(values: JsonObject) -> bool:
        key = sort_key(column, values.get(name))
        return verb == "not-equals" if key is None else compares(key, sought_for(key))

    return Filter([clause], holds)


def search_filters(table: Table, search: str, names: Sequence[str] = ()) -> list[Filter]:
    """Each word must be part of a text, or be a whole number or date, in one of the columns."""
    columns = [column_of(table, name) for name in names] or table.definition.columns
    words = sorted(set(folded(search).split()), key=len, reverse=True)
    return [_any_of([found for column in columns if (found := _word(table, column, word))]) for word in words]


def _word(table: Table, column: NamedField, word: str) -> Filter | None:
    if column.options and not column.several and not any(word in folded(each) for each in column.options):
        return None
    if column.type in _SEARCHED:
        return Filter([_like(table, column, word)], lambda values: word in _folded_cell(values, column))
    try:
        equal = RowCondition(column=column.name, value=word)
        return filter_of(table, equal) if column.type in ("number", "date") else None
    except FaultsError:
        return None


def _any_of(filters: list[Filter]) -> Filter:
    clauses = [clause for each in filters for clause in each.clauses]
    return Filter(clauses, lambda values: any(each.holds(values) for each in filters))


def _contains(table: Table, column: NamedField, value: Json) -> Filter:
    if column.type not in _SEARCHED:
        raise refusal(
            column.name, f"Only text or a list contains something, and “{title_of(column)}” is neither."
        )
    part = folded(text_of(value))

    def holds(values: JsonObject) -> bool:
        if type(cell := values.get(column.name)) is list and not (column.items and column.items.fields):
            return any(folded(text_of(item)) == part for item in cell)
        return cell is not None and part in _folded_cell(values, column)

    return Filter([_like(table, column, part)], holds)


def _folded_cell(values: JsonObject, column: NamedField) -> str:
    return folded(text_of(values.get(column.name)))


def _like(table: Table, column: NamedField, part: str) -> Clause:
    """A long text is indexed only by its beginning, so each of those is a candidate."""
    slot, pattern = table.slots[column.name], re.sub(r"[!%_]", r"!\g<0>", part[:PREFIX_LENGTH])
    return Clause(slot, f"({slot} LIKE %s ESCAPE '!' OR length({slot}) > {PREFIX_LENGTH})", (f"%{pattern}%",))


def _date_clause(
    table: Table, column: NamedField, sign: str, value: Json
) -> tuple[Clause, Callable[[str], str]]:
    """Also gives what to compare a cell's sort key with: the moment in UTC, or on the workspace's clock."""
    slot, zone = table.slots[column.name], ZoneInfo(table.workspace.timezone)
    moment = parse_date(as_sought(table, column, value), zone)
    assert moment is not None
    try:
        in_utc, on_clock = utc_key(moment), clock_key(moment.astimezone(zone))
        earliest, latest = clock_key(moment - timedelta(days=2)), clock_key(moment + timedelta(days=2))
    except OverflowError:  # on the calendar's first or last days
        in_utc, on_clock, earliest, latest = utc_key(moment), clock_key(moment), "0", "A"
    parts = [(f"{slot} {sign} CASE WHEN substr({slot}, 27) = 'Z' THEN %s ELSE %s END", [in_utc, on_clock])]
    if sign in ("=", ">", ">="):  # these bounds are what the index can use
        parts.append((f"{slot} >= %s", [earliest]))
    if sign in ("=", "<", "<="):
        parts.append((f"{slot} <= %s", [latest]))
    values = tuple(value for _, values in parts for value in values)
    clause = Clause(slot, f"({' AND '.join(sql for sql, _ in parts)})", values)
    return clause, lambda key: in_utc if key.endswith("Z") else on_clock
