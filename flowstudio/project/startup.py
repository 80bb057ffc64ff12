"""Readies Django and the database for a command that needs them."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, SuspiciousFileOperation
from django.db import DatabaseError, connection

from flowstudio.project import locks, migrations_state
from flowstudio.project.cli import CommandError
from flowstudio.project.data_folder import copies_folder, refuse_moved


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "flowstudio.project.settings"
    with explaining_failures():
        django.setup()


def migrate() -> None:
    with explaining_failures(), locks.migrating():
        refuse_moved_folder()
        applied = migrations_state.applied()
        migrations_state.refuse_newer(applied, "The database is")
        if migrations_state.shipped() <= applied:
            return
        if applied:
            _take_copy(len(applied))
        from django.core.management import call_command

        gc.enable()  # a server starts without the collector, and migrations leave 80 MB of garbage
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def refuse_moved_folder() -> None:
    if connection.vendor == "sqlite":
        refuse_moved(settings.DATA_DIR)


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except (ImproperlyConfigured, SuspiciousFileOperation, OSError) as error:
        raise CommandError(str(error)) from None
    except DatabaseError as error:
        raise CommandError(f"The database cannot be used: {error}") from None


def _take_copy(stage: int) -> None:
    """Named for the database's stage, so that a migration which keeps failing does not fill the disk."""
    from flowstudio.project.backups import snapshots
    from flowstudio.project.backups.archive import write_backup

    path = copies_folder(settings.DATA_DIR) / f"before-upgrade-{stage}.backup"
    print(f"Copying the database to {path} before upgrading it.", file=sys.stderr, flush=True)
    with snapshots.of_this_installation() as contents:
        write_backup(contents, path, with_files=False)
