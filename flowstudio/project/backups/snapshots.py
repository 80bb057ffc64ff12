"""Reads a database as it stands at one moment, without holding up a server that is using it."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import Storage, default_storage
from django.db import connection

from flowstudio.project.backups.contents import Contents, Row
from flowstudio.project.cli import CommandError
from flowstudio.project.data_folder import read_keys
from flowstudio.project.locks import direct_connection, key_rotation
from flowstudio.project.migrations_state import APPLIED, TABLE, Migrations

# By PostgreSQL's number for the type: uuid, timestamptz and jsonb. The session's time zone is UTC.
_AS_IN_SQLITE: dict[int, Callable[[Any], str]] = {
    2950: lambda uuid: uuid.hex,
    1184: lambda moment: str(moment.replace(tzinfo=None)),
    3802: json.dumps,
}


def of_this_installation() -> AbstractContextManager[Contents]:
    if connection.vendor == "sqlite":
        return of_sqlite(Path(connection.settings_dict["NAME"]), default_storage)
    return _of_postgresql()


@contextmanager
def of_sqlite(path: Path, storage: Storage) -> Iterator[Contents]:
    if not path.is_file():
        raise CommandError(f"There is no database in {path.parent}. Check FLOWSTUDIO_DATA_DIR.")
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", 60, uri=True)) as database:
            database.execute("BEGIN")
            tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
            yield _contents(database, tables, partial(_sqlite_rows, database), path.parent, storage)
    except sqlite3.Error as error:
        raise CommandError(f"The database {path} cannot be read: {error}.") from None


@contextmanager
def _of_postgresql() -> Iterator[Contents]:
    with direct_connection() as database:
        database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        database.execute("SET TIME ZONE 'UTC'")
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        rows = partial(_postgresql_rows, database)
        yield _contents(database, tables, rows, settings.DATA_DIR, default_storage)


def our_tables(names: Iterable[str], migrations: Migrations) -> list[str]:
    prefixes = ("django_", *(f"{app}_" for app, _ in migrations))
    return sorted(name for name in names if name.startswith(prefixes))


def _contents(
    database: Any, listing: str, rows: Callable[[str], Iterator[Row]], folder: Path, storage: Storage
) -> Contents:
    with key_rotation(folder):  # the first query fixes the moment, and these keys must open its secrets
        names = [name for (name,) in database.execute(listing)]
        keys = read_keys(folder)
    migrations = set(database.execute(APPLIED)) if TABLE in names else set()
    tables = {
        name: [column[0] for column in database.execute(f"{_select(name)} LIMIT 0").description]
        for name in our_tables(names, migrations)
        if name != TABLE
    }
    return Contents(migrations, keys, tables, rows, storage.open)


def _select(table: str) -> str:
    return f"SELECT * FROM {connection.ops.quote_name(table)}"


def _sqlite_rows(database: sqlite3.Connection, table: str) -> Iterator[Row]:
    return database.execute(_select(table))


def _postgresql_rows(database: Any, table: str) -> Iterator[Row]:
    types = [column.type_code for column in database.execute(f"{_select(table)} LIMIT 0").description]
    changes = [(place, _AS_IN_SQLITE[oid]) for place, oid in enumerate(types) if oid in _AS_IN_SQLITE]
    for row in map(list, database.cursor().stream(_select(table))):
        for place, change in changes:
            row[place] = None if row[place] is None else change(row[place])
        yield row
