"""What keeps servers and commands out of each other's way. Each lock ends with its process."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from flowstudio.project.cli import CommandError

_MIGRATION_LOCK = 0x466C6F77
_OTHERS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"


@contextmanager
def serving(folder: Path, advice: str) -> Iterator[None]:
    """Held by the one server of a SQLite data folder, or by a command that needs there to be none."""
    try:
        lock = FileLock(folder / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(f"Flowstudio is already running on the data folder {folder}. {advice}") from None
    with lock:
        yield


@contextmanager
def no_server() -> Iterator[None]:
    """On PostgreSQL it only looks, and it is `migrating` that keeps new servers out."""
    if connection.vendor == "sqlite":
        with serving(settings.DATA_DIR, "Stop it first."):
            yield
        return
    from flowstudio.runs.worker.leases import SERVER_NAME

    with direct_connection() as database:
        database.autocommit = True
        for _ in range(10):  # the connections of a process that has just ended linger for a moment
            if not database.execute(_OTHERS, [SERVER_NAME]).fetchone()[0]:
                break
            time.sleep(0.1)
        else:
            raise CommandError("Flowstudio is running on this database. Stop every server and worker first.")
    yield


@contextmanager
def migrating() -> Iterator[None]:
    """Held while tables are made or replaced. Every command that writes passes through it first."""
    if connection.vendor == "sqlite":
        with migrating_folder(settings.DATA_DIR):
            yield
        return
    with direct_connection() as holder:
        holder.autocommit = True
        holder.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield


def migrating_folder(folder: Path) -> FileLock:
    return FileLock(folder / "migrate.lock")


def key_rotation(folder: Path) -> FileLock:
    return FileLock(folder / "rotate.lock")


@contextmanager
def direct_connection() -> Iterator[Any]:
    """To PostgreSQL, outside the pool, which would hide the cause of a failure behind a long wait."""
    import psycopg

    with connection.wrap_database_errors, psycopg.connect(**connection.get_connection_params()) as direct:
        yield direct
