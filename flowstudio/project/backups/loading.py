"""Fills an empty database, and the storage, with an installation's contents."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from flowstudio.project.backups.contents import Contents
from flowstudio.project.cli import CommandError
from flowstudio.web.problems import Problem


def load_database(contents: Contents) -> None:
    """Builds the tables as the contents' own release had them, fills them, and migrates from there."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(
        None, [step for step in everything if (step[0].app_label, step[0].name) in contents.migrations]
    )
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # a migration leaves some immediate
        for table in contents.tables:
            try:
                with connection.wrap_database_errors:
                    _load_table(contents, table, cursor)
            except DatabaseError as error:
                raise CommandError(f"The table {table} could not be loaded: {error}") from None
        connection.check_constraints()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _load_table(contents: Contents, table: str, cursor: Any) -> None:
    quote = connection.ops.quote_name
    names = [column.name for column in connection.introspection.get_table_description(cursor, table)]
    if set(names) != set(contents.tables[table]):
        raise DatabaseError("its columns are not those that its migrations make.")
    into = f"{quote(table)} ({', '.join(map(quote, contents.tables[table]))})"
    cursor.execute(f"DELETE FROM {quote(table)}")  # whatever a migration put there
    if connection.vendor == "sqlite":
        marks = ", ".join("?" * len(names))
        connection.connection.executemany(f"INSERT INTO {into} VALUES ({marks})", contents.rows(table))
        return
    with cursor.copy(f"COPY {into} FROM STDIN") as copy:
        for row in contents.rows(table):
            copy.write_row(row)
    for sequence in connection.introspection.get_sequences(cursor, table):
        highest = f"SELECT max({quote(sequence['column'])}) FROM {quote(table)}"
        cursor.execute(f"SELECT setval(%s, ({highest}))", [quote(sequence["name"])])  # a null sets nothing
    cursor.execute(f"ANALYZE {quote(table)}")


@contextmanager
def loaded_files(contents: Contents) -> Iterator[list[str]]:
    """Gives the files that are nowhere to be had. If the block fails, those that were added go again."""
    added, missing = [], []
    try:
        for name in contents.file_names():
            is_there = default_storage.exists(name)
            try:
                source = contents.open_file(name)
            except FileNotFoundError:
                missing += [] if is_there else [name]
                continue
            with source, TemporaryFile() as draft:
                shutil.copyfileobj(source, draft)
                if not is_there:
                    added.append(name)
                elif _is_stored(name, draft):
                    continue
                else:
                    default_storage.delete(name)  # a name is never used for other content, so it is damaged
                draft.seek(0)
                default_storage.save(name, File(draft))
        yield missing
    except BaseException as error:
        with suppress(OSError, Problem):  # the storage may be what failed, and no row refers to them
            for name in added:
                default_storage.delete(name)
        if isinstance(error, Problem):
            raise CommandError(error.detail) from None
        raise


def _is_stored(name: str, content: IO[bytes]) -> bool:
    content.seek(0)
    with default_storage.open(name) as stored:
        return all(a == b for a, b in zip_longest(stored.chunks(), File(content).chunks()))
