import argparse
import sys
from pathlib import Path

from django.db import connection

from flowstudio.project import migrations_state
from flowstudio.project.backups import snapshots
from flowstudio.project.backups.archive import write_backup
from flowstudio.project.backups.contents import Contents
from flowstudio.project.cli import CommandError
from flowstudio.project.startup import explaining_failures, load_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a new file, or an older backup to replace")


def run(options: argparse.Namespace) -> int:
    load_django()
    with explaining_failures(), snapshots.of_this_installation() as contents:
        if not contents.migrations:
            raise CommandError("The database is empty. Check FLOWSTUDIO_DATA_DIR and DATABASE_URL.")
        migrations_state.refuse_newer(contents.migrations, "The database is")
        if connection.vendor == "postgresql":
            _refuse_other_keys(contents)
        missing = write_backup(contents, options.file.resolve())
    print(f"The database, files and keys are in {options.file}. It opens every secret, so keep it safe.")
    warn_of_missing(missing)
    return 0


def _refuse_other_keys(contents: Contents) -> None:
    """A mistaken data folder would give a backup that looks whole and opens no secret."""
    from flowstudio.installation.keys import fits
    from flowstudio.installation.models import Fact

    for name, keys in contents.keys.items() if Fact._meta.db_table in contents.tables else ():
        if not fits(name, keys.split()):
            raise CommandError(f"The data folder's {name} is not this database's. Check FLOWSTUDIO_DATA_DIR.")


def warn_of_missing(files: list[str]) -> None:
    if files:
        print(
            f"Files that were erased or lost, and are left out: {len(files):,}.", *files[:5], file=sys.stderr
        )
