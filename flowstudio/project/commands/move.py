import argparse
import os
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db import connection

from flowstudio.project import locks
from flowstudio.project.backups import snapshots
from flowstudio.project.backups.installing import install
from flowstudio.project.cli import CommandError
from flowstudio.project.commands.backup import warn_of_missing
from flowstudio.project.data_folder import (
    DATABASE,
    FILES,
    mark_moved,
    offer_keys,
    open_data_folder,
    read_keys,
    refuse_moved,
)
from flowstudio.project.startup import explaining_failures, load_django

_OCCUPIED = "The database that DATABASE_URL names is not empty, so nothing was changed."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", nargs="?", type=Path, help="the old data folder, if it is not the new one"
    )


def run(options: argparse.Namespace) -> int:
    if not os.environ.get("DATABASE_URL"):
        raise CommandError("Set DATABASE_URL to the empty PostgreSQL database that the data should go to.")
    with explaining_failures():
        old = _old_folder(options.folder)
        with locks.serving(old, "Stop it first."), locks.migrating_folder(old):
            refuse_moved(old)
            offer_keys(read_keys(old))
            load_django()
            database = "the PostgreSQL database {NAME} on {HOST}".format_map(connection.settings_dict)
            with snapshots.of_sqlite(old / DATABASE, FileSystemStorage(old / FILES)) as contents:
                # Marked before the commit: after a crash, one copy too few is safer than one too many.
                installed = install(
                    contents, when_occupied=_OCCUPIED, on_loaded=lambda: mark_moved(old, database)
                )
    print(f"Moved to {database}. Start Flowstudio with these same settings.")
    print(f"Its keys are in {settings.DATA_DIR}. The old database stays in {old}, and no longer starts.")
    if installed.set_aside:
        print(f"The keys that were there before are in {installed.set_aside}.")
    warn_of_missing(installed.missing_files)
    return 0


def _old_folder(named: Path | None) -> Path:
    new = open_data_folder()
    old = named.resolve() if named else new
    if not (old / DATABASE).is_file():
        raise CommandError(f"There is no embedded installation in {old}. Name its data folder.")
    if old != new and (new / DATABASE).exists():
        raise CommandError(f"The new data folder {new} belongs to another installation. Choose an empty one.")
    return old
