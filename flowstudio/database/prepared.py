"""Reads for hot paths. The ORM takes far longer to write a query than to run it, so here it does so once.

Reading the rows relies on what Django's compiler says of their columns, which is not a public interface.
"""

from collections.abc import Callable, Hashable, Iterator
from datetime import datetime
from functools import lru_cache, wraps
from inspect import signature
from itertools import count
from typing import Any, Generic, ParamSpec, TypeVar
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, DateTimeField, Field, QuerySet, TextField, UUIDField, Value
from django.db.models.query import (
    FlatValuesListIterable,
    ValuesListIterable,
    get_related_populators,
)

from flowstudio.database.sql import cursor_of

_P = ParamSpec("_P")
_Row = TypeVar("_Row")
_SHAPES_KEPT = 64
_MAX_VALUES = 16  # longer lists seldom come twice at the same length
_FIELDS: dict[type, "Field[Any, Any]"] = {
    int: BigIntegerField(),
    str: TextField(),
    UUID: UUIDField(),
    datetime: DateTimeField(),
}


def prepared(build: Callable[_P, QuerySet[Any, _Row]]) -> Callable[_P, list[_Row]]:
    """Turns a function that builds a query into one that gives its rows: models, or a `values_list`.

    `build` must depend on its arguments alone. Integers, text, UUIDs and times, in tuples too, reach it as
    placeholders, which it can only put in the query. Anything else, such as None or a boolean, reaches it
    as it is, and it may branch on that.
    """

    @lru_cache(_SHAPES_KEPT)
    def plan(shape: tuple[Hashable, ...], vendor: str) -> _Plan[_Row]:
        builder: Callable[..., QuerySet[Any, _Row]] = build
        # As with the ORM, an id may be given as text.
        hints = [parameter.annotation for parameter in signature(build).parameters.values()]
        kinds = tuple(UUID if hint is UUID else kind for kind, hint in zip(shape, hints, strict=True))
        return _Plan(builder(*_placeholders(kinds, count())))

    @wraps(build)
    def rows(*arguments: _P.args, **keywords: _P.kwargs) -> list[_Row]:
        assert not keywords, "A prepared query takes its arguments by position."
        values: list[Any] = []
        shape = _shape(arguments, values)
        if len(values) > _MAX_VALUES:
            return list(build(*arguments, **keywords))
        database = connections[DEFAULT_DB_ALIAS]
        return plan(shape, database.vendor).rows(values, database)

    return rows


def _shape(arguments: tuple[Any, ...], values: list[Any]) -> tuple[Hashable, ...]:
    """The arguments, with a type in the place of each value. The values are added to `values`."""
    shape: list[Any] = []
    for argument in arguments:
        if type(argument) in _FIELDS:
            shape.append(type(argument))
            values.append(argument)
        else:
            shape.append(_shape(argument, values) if isinstance(argument, tuple) else argument)
    return tuple(shape)


def _placeholders(shape: tuple[Any, ...], positions: Iterator[int]) -> tuple[Any, ...]:
    def replace(part: Any) -> Any:
        if isinstance(part, tuple):
            return _placeholders(part, positions)
        return _Placeholder(next(positions), part) if isinstance(part, type) else part

    return tuple(map(replace, shape))


class _Placeholder(Value):
    def __init__(self, position: int, kind: type) -> None:
        super().__init__(None, _FIELDS[kind])
        self.position = position
        self.kind = kind

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class _Plan(Generic[_Row]):
    def __init__(self, queryset: QuerySet[Any, _Row]) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self._sql, self._parameters = compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        placeholders = [parameter for parameter in self._parameters if type(parameter) is _Placeholder]
        self._adapted = {p.position: p.output_field for p in placeholders if p.kind not in (int, str)}
        self._width = compiler.col_count  # any further columns are there for the order
        columns = [column for column, *_ in compiler.select[: self._width]]
        self._converters = [
            (position, convert, column)
            for position, (converters, column) in compiler.get_converters(columns).items()
            for convert in converters
        ]
        self._build = _row_builder(queryset, compiler)

    def rows(self, values: list[Any], database: Any) -> list[_Row]:
        if not self._sql:
            return []
        for position, field in self._adapted.items():
            values[position] = field.get_db_prep_value(values[position], database)
        cursor = cursor_of(database)
        cursor.execute(
            self._sql, [values[p.position] if type(p) is _Placeholder else p for p in self._parameters]
        )
        rows = [list(row[: self._width]) for row in cursor.fetchall()]
        for row in rows:
            for position, convert, column in self._converters:
                row[position] = convert(row[position], column, database)
        return list(map(self._build, rows))


def _row_builder(queryset: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    if queryset._iterable_class is FlatValuesListIterable:
        return lambda row: row[0]
    if queryset._iterable_class is ValuesListIterable:
        return tuple
    assert not queryset._prefetch_related_lookups, "A prepared query is one query."
    model = compiler.klass_info["model"]
    own = slice(compiler.klass_info["select_fields"][0], compiler.klass_info["select_fields"][-1] + 1)
    names = [column.target.attname for column, *_ in compiler.select[own]]
    related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def build(row: list[Any]) -> Any:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[own])
        for populator in related:
            populator.populate(row, instance)
        for name, position in compiler.annotation_col_map.items():
            setattr(instance, name, row[position])
        return instance

    return build
