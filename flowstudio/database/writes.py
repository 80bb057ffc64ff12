"""Writes for hot paths: what `save` does, with its SQL written once."""

from collections.abc import Callable, Sequence
from functools import cache
from types import NoneType
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models import Model

from flowstudio.database.sql import execute

# `execute` takes a value of such a field as it is, if it has this type.
_PLAIN_TYPES: dict[type, type] = {
    models.IntegerField: int,
    models.BigIntegerField: int,
    models.BigAutoField: int,
    models.CharField: str,
    models.TextField: str,
    models.BooleanField: bool,
    models.UUIDField: UUID,
}
_ValuesOf = Callable[[Model], list[Any]]


def insert(*rows: Model) -> None:
    """Rows of one model. A key that the database chooses is not read back."""
    if rows:
        statement, values_of = _insert_statement(type(rows[0]))
        execute(statement, *map(values_of, rows))
        for row in rows:
            row._state.adding = False
            row._state.db = DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    statement, values_of = _update_statement(type(row), names)
    execute(statement, values_of(row))


@cache
def _insert_statement(model: type[Model]) -> tuple[str, _ValuesOf]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', _reader(fields)


@cache
def _update_statement(model: type[Model], names: tuple[str, ...]) -> tuple[str, _ValuesOf]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    key = model._meta.pk
    return f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{key.column}" = %s', _reader([*fields, key])


def _plain_types(field: Any) -> tuple[type, ...]:
    plain = _PLAIN_TYPES.get(type(field.target_field if field.is_relation else field))
    return (plain, NoneType) if plain else ()


def _reader(fields: Sequence[Any]) -> _ValuesOf:
    columns = [(field, field.attname, _plain_types(field)) for field in fields]
    return lambda row: [
        value if type(value := getattr(row, name)) in plain else field.get_db_prep_save(value, connection)
        for field, name, plain in columns
    ]
