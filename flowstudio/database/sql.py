"""Plain SQL for hot paths. Values are integers, text, booleans, None or UUIDs."""

import threading
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections


class _ThreadCursor(threading.local):
    key: object = None
    cursor: Any = None


_last = _ThreadCursor()


def fetch(statement: str, *values: Any) -> list[Any]:
    """The rows as the driver gives them: from SQLite, a UUID is text and a boolean is 0 or 1."""
    cursor = cursor_of(connections[DEFAULT_DB_ALIAS])
    cursor.execute(statement, _adapted(values))
    rows: list[Any] = cursor.fetchall()
    return rows


def execute(statement: str, *rows: Iterable[Any]) -> None:
    """Runs the statement once for each row of values."""
    if len(rows) == 1:  # for many, PostgreSQL's driver sets up a pipeline
        cursor_of(connections[DEFAULT_DB_ALIAS]).execute(statement, _adapted(rows[0]))
    elif rows:
        cursor_of(connections[DEFAULT_DB_ALIAS]).executemany(statement, [_adapted(row) for row in rows])


def cursor_of(database: Any) -> Any:
    """The thread's one cursor, since making one costs as much as a query. Fetch all its rows at once."""
    if _last.key != (database.connection, database.force_debug_cursor):
        _last.cursor = database.cursor()
        _last.key = (database.connection, database.force_debug_cursor)
    return _last.cursor


def _adapted(values: Iterable[Any]) -> list[Any]:
    # SQLite stores a UUID as these 32 digits, and PostgreSQL reads them as one.
    return [value.hex if type(value) is UUID else value for value in values]
