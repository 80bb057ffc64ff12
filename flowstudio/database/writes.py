"""Writes for hot paths: what `save` does, with its SQL written once."""

from functools import cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, UUIDField

_UUID: "UUIDField[UUID, UUID]" = UUIDField()


def insert(*rows: Model) -> None:
    """Rows of one model. A key that the database chooses is not read back."""
    if rows:
        database = connections[DEFAULT_DB_ALIAS]
        statement, fields = _inserting(type(rows[0]))
        with database.cursor() as cursor:
            cursor.executemany(statement, [_stored(row, fields, database) for row in rows])
        for row in rows:
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    statement, fields = _updating(type(row), names)
    with database.cursor() as cursor:
        cursor.execute(statement, _stored(row, fields, database))


def execute(statement: str, *rows: tuple[Any, ...]) -> None:
    """Plain SQL, once for each row of values."""
    if rows:
        database = connections[DEFAULT_DB_ALIAS]
        adapt = _UUID.get_db_prep_value
        values = [[adapt(one, database) if type(one) is UUID else one for one in row] for row in rows]
        with database.cursor() as cursor:
            cursor.executemany(statement, values)


def _stored(row: Model, fields: list[Any], database: Any) -> list[Any]:
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


@cache
def _inserting(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', fields


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes, key = ", ".join(f'"{field.column}" = %s' for field in fields), model._meta.pk
    return f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{key.column}" = %s', [*fields, key]
