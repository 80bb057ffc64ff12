"""Replaces this installation's data with a backup's or a moved database's, all or nothing."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.conf import settings
from django.db import connection, transaction

from flowstudio.files.storage import sync_folder, write_whole
from flowstudio.project import locks, migrations_state
from flowstudio.project.backups import snapshots
from flowstudio.project.backups.archive import write_backup
from flowstudio.project.backups.contents import Contents
from flowstudio.project.backups.loading import load_database, loaded_files
from flowstudio.project.cli import CommandError
from flowstudio.project.data_folder import DATABASE, copies_folder, read_keys

_SQLITE_FILES = [f"{DATABASE}{ending}" for ending in ("-shm", "-wal", "")]


class Installed(NamedTuple):
    missing_files: list[str]
    set_aside: Path | None  # the folder that has what was replaced


def install(
    contents: Contents,
    *,
    when_occupied: str | None,
    inspect_present: Callable[[Contents], None] = lambda _: None,
    on_loaded: Callable[[], None],
) -> Installed:
    """`when_occupied` is the refusal if there are data; without one they are set aside.

    `inspect_present` is given the data that will be replaced, if they can be read.
    `on_loaded` runs on the loaded data, just before they become the installation's.
    """
    migrations_state.refuse_newer(contents.migrations, "These data are")
    with locks.no_server(), locks.migrating():
        occupied = _is_occupied()
        if occupied and when_occupied:
            raise CommandError(when_occupied)
        if occupied:
            with suppress(CommandError), snapshots.of_this_installation() as present:
                inspect_present(present)
        keys = read_keys(settings.DATA_DIR)
        aside = f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        replacing = _replacing_sqlite if connection.vendor == "sqlite" else _replacing_postgresql
        with replacing(aside if occupied else None) as switch:
            load_database(contents)
            with loaded_files(contents) as missing:
                settings.AUDIT_KEY = contents.keys["audit.key"]
                if occupied or keys != contents.keys:
                    _write_keys(copies_folder(settings.DATA_DIR, aside), keys)
                on_loaded()
                switch()
                if keys != contents.keys:
                    _write_keys(settings.DATA_DIR, contents.keys)
    kept = occupied or keys != contents.keys
    return Installed(missing, copies_folder(settings.DATA_DIR, aside) if kept else None)


def _write_keys(folder: Path, keys: dict[str, str]) -> None:
    for name, key in keys.items():
        write_whole(folder / name, key)


def _is_occupied() -> bool:
    if connection.vendor == "sqlite":
        if not (settings.DATA_DIR / DATABASE).exists():
            return False
    elif names := connection.introspection.table_names():
        migrations = migrations_state.applied()
        if not any(app == "workspaces" for app, _ in migrations):
            raise CommandError(f"The database is not empty: it has another program's table {min(names)}.")
    try:
        with snapshots.of_this_installation() as present:
            return present.holds_data()
    except CommandError:
        return True  # it is damaged, and may still be worth something


@contextmanager
def _replacing_sqlite(aside: str | None) -> Iterator[Callable[[], None]]:
    """The new database is built beside the old one, and takes its name once its keys are in place."""
    folder: Path = settings.DATA_DIR

    def move_old_aside() -> None:
        connection.close()  # which folds its journal into the one file
        for path in (folder / name for name in reversed(_SQLITE_FILES)):
            if aside and path.exists():
                path.rename(copies_folder(folder, aside) / path.name)
            path.unlink(missing_ok=True)

    with TemporaryDirectory(dir=folder, prefix="restoring-") as staging:
        connection.close()
        connection.settings_dict["NAME"] = staged = str(Path(staging) / DATABASE)
        try:
            yield move_old_aside
        finally:
            connection.close()
            connection.settings_dict["NAME"] = str(folder / DATABASE)
        os.replace(staged, folder / DATABASE)
    sync_folder(folder)


@contextmanager
def _replacing_postgresql(aside: str | None) -> Iterator[Callable[[], None]]:
    if aside:
        with snapshots.of_this_installation() as present:
            write_backup(
                present, copies_folder(settings.DATA_DIR, aside) / "database.backup", with_files=False
            )
    with transaction.atomic(), connection.cursor() as cursor:
        for table in snapshots.our_tables(connection.introspection.table_names(), migrations_state.applied()):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield connection.check_constraints
