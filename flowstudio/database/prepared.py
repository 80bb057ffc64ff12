"""Reads for hot paths. The ORM takes far longer to write a query than to run it, so here it does so once."""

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

_P = ParamSpec("_P")
_Row = TypeVar("_Row")
_SHAPES_KEPT = 64
_MOST_VALUES = 16  # longer lists seldom come twice at the same length
_FIELDS: dict[type, "Field[Any, Any]"] = {
    int: BigIntegerField(),
    str: TextField(),
    UUID: UUIDField(),
    datetime: DateTimeField(),
}


def prepared(build: Callable[_P, QuerySet[Any, _Row]]) -> Callable[_P, list[_Row]]:
    """Turns a function that builds a query into one that gives its rows.

    `build` must depend on its arguments alone. It is given None and booleans as they are, and may branch on
    them. Every other value, in tuples too, comes as a placeholder, which it can only put in the query.
    """

    @lru_cache(_SHAPES_KEPT)
    def plan(shape: tuple[Hashable, ...], vendor: str) -> _Plan[_Row]:
        builder: Callable[..., QuerySet[Any, _Row]] = build
        # As with the ORM, an id may be given as text.
        hints = [one.annotation for one in signature(build).parameters.values()]
        kinds = tuple(UUID if hint is UUID else kind for kind, hint in zip(shape, hints, strict=True))
        return _Plan(builder(*_placeholders(kinds, count())))

    @wraps(build)
    def rows(*arguments: _P.args, **keywords: _P.kwargs) -> list[_Row]:
        assert not keywords, "A prepared query takes its arguments by position."
        database, values = connections[DEFAULT_DB_ALIAS], list[Any]()
        shape = _shape(arguments, values)
        if len(values) > _MOST_VALUES:
            return list(build(*arguments, **keywords))
        return plan(shape, database.vendor).rows(values, database)

    return rows


def _shape(arguments: tuple[Any, ...], values: list[Any]) -> tuple[Hashable, ...]:
    shape: list[Any] = []
    for one in arguments:
        if one is None or type(one) is bool:
            shape.append(one)
        elif isinstance(one, tuple):
            shape.append(_shape(one, values))
        else:
            shape.append(type(one))
            values.append(one)
    return tuple(shape)


def _placeholders(shape: tuple[Any, ...], positions: Iterator[int]) -> tuple[Any, ...]:
    def stand_in(one: Any) -> Any:
        if isinstance(one, tuple):
            return _placeholders(one, positions)
        return _Placeholder(next(positions), one) if isinstance(one, type) else one

    return tuple(map(stand_in, shape))


class _Placeholder(Value):
    def __init__(self, position: int, kind: type) -> None:
        super().__init__(None, _FIELDS[kind])
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class _Plan(Generic[_Row]):
    def __init__(self, queryset: QuerySet[Any, _Row]) -> None:
        self._queryset, self._compiler = queryset, queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self._sql, self._parameters = self._compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        columns = [column for column, *_ in self._compiler.select[: self._compiler.col_count]]
        self._converters = self._compiler.get_converters(columns)

    def rows(self, values: list[Any], database: Any) -> list[_Row]:
        if not self._sql:
            return []
        parameters = [
            one.output_field.get_db_prep_value(values[one.position], database)
            if type(one) is _Placeholder
            else one
            for one in self._parameters
        ]
        # Django reads the rows as ever, through a compiler that has its answers ready.
        compiler, query, queryset = map(_twin, (self._compiler, self._queryset.query, self._queryset))
        vars(compiler).update(
            connection=database,
            as_sql=lambda: (self._sql, parameters),
            get_converters=lambda _: self._converters,
        )
        query.get_compiler, queryset._query = lambda *_, **__: compiler, query
        return list(queryset)


def _twin(original: object) -> Any:
    """`copy` would run a queryset, and `all` would clone its whole query."""
    twin = object.__new__(type(original))
    vars(twin).update(vars(original))
    return twin
