"""Plain SQL for hot paths. Values are integers, text, booleans, None or UUIDs."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections


def fetch(statement: str, *values: Any) -> list[Any]:
    """The rows as the driver gives them: from SQLite, a UUID is text and a boolean is 0 or 1."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        rows: list[Any] = cursor.fetchall()
        return rows


def execute(statement: str, *rows: Iterable[Any]) -> None:
    """Runs the statement once for each row of values."""
    if rows:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            if len(rows) == 1:  # for many, PostgreSQL's driver sets up a pipeline
                cursor.execute(statement, _adapted(rows[0]))
            else:
                cursor.executemany(statement, [_adapted(row) for row in rows])


def _adapted(values: Iterable[Any]) -> list[Any]:
    # SQLite stores a UUID as these 32 digits, and PostgreSQL reads them as one.
    return [value.hex if type(value) is UUID else value for value in values]
