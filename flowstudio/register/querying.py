"""Filters, sorts, adds up and groups a register's entries, all in the database."""

from collections.abc import Mapping
from datetime import UTC
from decimal import Decimal, localcontext
from typing import Any, Literal, NamedTuple

from django.db.models import (
    Aggregate,
    BigIntegerField,
    Count,
    DecimalField,
    F,
    Func,
    Max,
    Q,
    QuerySet,
    Sum,
    TextField,
    Value,
)
from django.db.models.functions import Left, Lower
from django.db.models.lookups import (
    Contains,
    Exact,
    GreaterThan,
    GreaterThanOrEqual,
    IsNull,
    LessThan,
    LessThanOrEqual,
)

from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.moments import parse_date
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, Number, is_number
from flowstudio.register.columns import NUMBER, Column, Columns
from flowstudio.register.entries import SHORT_DECIMALS, fold, in_words
from flowstudio.register.limits import MAX_GROUPS
from flowstudio.register.models import Entry
from flowstudio.web.bodies import Body, Text
from flowstudio.web.problems import Problem

Operator = Literal[
    "equals", "not-equals", "contains", "greater-than", "at-least", "less-than", "at-most", "exists", "absent"
]
Period = Literal["day", "month", "year"]

_ORDERINGS = {
    "greater-than": GreaterThan,
    "at-least": GreaterThanOrEqual,
    "less-than": LessThan,
    "at-most": LessThanOrEqual,
}
_PERIOD_LENGTHS: dict[Period, int] = {"year": 4, "month": 7, "day": 10}
_SORTED_LENGTH = 200  # the cursor holds so much of a text


class Filter(Body):
    column: Text
    operator: Operator
    value: Json = None


class Group(NamedTuple):
    value: Json
    requests: int
    totals: dict[str, Number]


class _AsNumber(Func):
    template = "CAST(%(expressions)s AS NUMERIC)"
    output_field = DecimalField()


class _Units(Func):
    """A short number as a whole one, since SQLite adds up any other in floating point."""

    template = f"CAST(ROUND(CAST(%(expressions)s AS NUMERIC) * {10**SHORT_DECIMALS}) AS BIGINT)"
    output_field = BigIntegerField()


class _Joined(Aggregate):
    function = "STRING_AGG"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT")


def _comparable(column: Column, cell: Any) -> Any:
    """Of the column's cell, or of a text that is compared with it."""
    if column.type == "number":
        return _AsNumber(cell)
    return Lower(cell) if column.source is None and column.type != "date" else cell


def matching(columns: Columns, wanted: Filter) -> Q:
    column = columns[wanted.column]
    cell, is_empty = _comparable(column, column.cell), Q(IsNull(column.cell, True))
    if wanted.operator in ("exists", "absent"):
        return is_empty if wanted.operator == "absent" else ~is_empty
    value = _comparable(column, Value(_text_of(column, wanted), TextField()))
    if column.type == "date":
        cell = Left(cell, _PERIOD_LENGTHS["day"])
    if wanted.operator == "equals":
        return Q(Exact(cell, value))
    if wanted.operator == "not-equals":
        return is_empty | ~Q(Exact(cell, value))
    if (wanted.operator == "contains") == (column.type in ("number", "date")):
        raise Problem(422, f"“{column.label}” cannot be filtered with “{wanted.operator}”.")
    return Q((Contains if wanted.operator == "contains" else _ORDERINGS[wanted.operator])(cell, value))


def _text_of(column: Column, wanted: Filter) -> str:
    """The filter's value as the column's cells are written."""
    value = wanted.value
    if column.type == "number" and not is_number(value):
        raise Problem(422, f"The filter on “{column.label}” needs a number.")
    if column.type == "date" and not (parse_date(value, UTC) and len(value) == _PERIOD_LENGTHS["day"]):
        raise Problem(422, f"The filter on “{column.label}” needs a day, such as 2027-03-31.")
    if value is None or type(value) in (list, dict):
        raise Problem(422, f"The filter on “{column.label}” needs a value.")
    if column.type in ("number", "date") or column.source is None:
        return spell(value).replace("\0", " ")
    return fold(in_words(value))


class Order:
    """Empty cells come last either way. Requests with equal cells are in the order of their numbers."""

    def __init__(self, columns: Columns, sort: str) -> None:
        self._descending = sort.startswith("-")
        self._column = column = columns[sort.removeprefix("-")]
        self._text = column.cell if column.type == "number" else Left(column.cell, _SORTED_LENGTH)
        self._key: Any = F("number") if column is NUMBER else _comparable(column, self._text)

    def applied_to(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        number = "-number" if self._descending else "number"
        if self._column is NUMBER:
            return entries.order_by(number)
        key = self._key.desc(nulls_last=True) if self._descending else self._key.asc(nulls_last=True)
        return entries.order_by(key, number)

    def positions(self, entries: QuerySet[Entry], most: int) -> list[tuple[Any, int]]:
        """The cell and the number of the first entries."""
        return list(self.applied_to(entries).annotate(cell=self._text).values_list("cell", "number")[:most])

    def after(self, cell: str | None, number: int) -> Q:
        beyond = LessThan if self._descending else GreaterThan
        later, is_empty = Q(beyond(F("number"), number)), Q(IsNull(self._text, True))
        if self._column is NUMBER:
            return later
        if cell is None:
            return is_empty & later
        value = _comparable(self._column, Value(cell, TextField()))
        return Q(beyond(self._key, value)) | Q(Exact(self._key, value)) & later | is_empty


def _sums(columns: Columns) -> dict[str, Aggregate]:
    """The database adds up short numbers, and hands over the rare long ones as text."""
    sums: dict[str, Aggregate] = {}
    for place, column in enumerate(columns):
        if column.has_total:
            sums[f"short{place}"] = Sum(_Units(column.cell), filter=Q(has_long_numbers=False))
            sums[f"long{place}"] = _Joined(column.cell, Value(","), filter=Q(has_long_numbers=True))
    return sums


def _totals(columns: Columns, row: Mapping[str, Any]) -> dict[str, Number]:
    return {
        column.key: _added(row[f"short{place}"], row[f"long{place}"])
        for place, column in enumerate(columns)
        if column.has_total
    }


def _added(units: int | None, texts: str | None) -> Number:
    with localcontext(prec=3 * MAX_NUMBER_DIGITS):
        short = Decimal(units or 0).scaleb(-SHORT_DECIMALS)
        return Decimal(spell(sum(map(Decimal, texts.split(",") if texts else ()), short)))


def add_up(columns: Columns, entries: QuerySet[Entry]) -> tuple[int, int, dict[str, Number]]:
    """How many there are, how many of them are erased, and their totals."""
    row = entries.aggregate(all=Count("*"), gone=Count("number", filter=Q(erased=True)), **_sums(columns))
    return row["all"], row["gone"], _totals(columns, row)


def groups_of(columns: Columns, entries: QuerySet[Entry], column: Column, period: Period) -> list[Group]:
    """The latest periods or else the largest groups, and one beyond the limit if there are more."""
    is_date = column.type == "date"
    key = Left(column.cell, _PERIOD_LENGTHS[period]) if is_date else column.cell
    grouped = entries.annotate(key=key).values("key")
    rows = grouped.annotate(all=Count("*"), example=Max("number"), **_sums(columns))
    order = [F("key").desc(nulls_last=True)] if is_date else [F("all").desc(), F("example").desc()]
    found = list(rows.order_by(*order)[: MAX_GROUPS + 1])
    # Cells are folded, so a group is named as its newest request spells it.
    examples = entries.filter(number__in=[] if is_date else [row["example"] for row in found])
    names = {entry.number: column.value_in(entry) for entry in examples}
    return [
        Group(
            None if row["key"] is None else names.get(row["example"], row["key"]),
            row["all"],
            _totals(columns, row),
        )
        for row in found
    ]
