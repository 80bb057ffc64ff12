"""Readies Django and the database for a command that needs them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from flowstudio.project.cli import CommandError

_MIGRATION_LOCK = 0x466C6F77


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "flowstudio.project.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from None


def migrate() -> None:
    try:
        with _alone():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error}") from None


@contextmanager
def _alone() -> Iterator[None]:
    """Commands that start together on a new database must not both create its tables."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    import psycopg

    # Outside the pool, which would hide the cause of a failure behind a long wait.
    with connection.wrap_database_errors, psycopg.connect(**connection.get_connection_params()) as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
