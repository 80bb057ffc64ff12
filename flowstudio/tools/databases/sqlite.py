"""A SQLite file in the one folder that the operator set aside for flows."""

import asyncio
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.databases.statements import OWN_TABLE, BoundQuery, Rows, own_database_error
from flowstudio.tools.declaration import Departure

SETTING = "FLOWSTUDIO_SQLITE_DIR"
_BUSY_SECONDS = 10
# ATTACH would reach other files, as would VACUUM INTO, which goes through it.
_FORBIDDEN = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_PRAGMA)
_threads = ThreadPoolExecutor(16, "sqlite")  # its own, so that long queries hold up no other call


async def execute(
    database: OpenConnection, statement: BoundQuery, departure: Departure
) -> tuple[list[JsonObject], int]:
    deadline = time.monotonic() + statement.timeout_ms / 1000
    path = _path(database.settings.file)
    return await asyncio.wrap_future(_threads.submit(_execute, path, statement, deadline, departure))


def _path(name: str) -> Path:
    if not (setting := os.environ.get(SETTING)):
        raise StepError("unavailable", f"Whoever runs Flowstudio has not named a folder in {SETTING}.")
    folder = Path(setting).resolve()
    path = (folder / name).resolve()
    if not path.is_relative_to(folder) or not path.is_file():
        raise StepError("step-failed", f"There is no file “{name}” in the folder that {SETTING} names.")
    return path


def _execute(
    path: Path, statement: BoundQuery, deadline: float, departure: Departure
) -> tuple[list[JsonObject], int]:
    query, values = statement.numbered(lambda _number: "?")
    rows = Rows()
    address = f"{path.as_uri()}?mode={'rw' if statement.changes else 'ro'}"
    try:
        with closing(
            sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
        ) as database:
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [OWN_TABLE]).fetchone():
                raise own_database_error()
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("BEGIN IMMEDIATE" if statement.changes else "BEGIN")
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_STATE_SIZE)
            database.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_DENY if action in _FORBIDDEN else sqlite3.SQLITE_OK
            )
            database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            cursor = database.execute(query, list(map(_bound, values)))
            for row in cursor:
                rows.add([column[0] for column in cursor.description], row)
            departure.begin()
            database.commit()
            return rows.found, len(rows.found) or database.total_changes
    except sqlite3.Error as error:
        raise StepError("step-failed", f"The database said: {error}") from None


def _bound(value: Json) -> Json:
    """SQLite has no exact decimals. One that a float would change goes as text."""
    if type(value) is Decimal:
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if type(value) is int and abs(value) >= 2**63:
        return str(value)
    return codec.dumps(value) if type(value) in (list, dict) else value
