import argparse

from django.db import DatabaseError

from flowstudio.project import migrations_state
from flowstudio.project.cli import CommandError
from flowstudio.project.startup import load_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_subparsers(required=True).add_parser("verify", help="Name the first altered record, if any.")


def run(options: argparse.Namespace) -> int:
    load_django()
    from flowstudio.audit.verification import AlteredError, verify

    try:
        migrations_state.refuse_newer(migrations_state.applied(), "The database is")
        counts = verify()
    except AlteredError as error:
        print(f"The history was altered. {error}")
        return 1
    except DatabaseError as error:
        raise CommandError(
            f"No history could be read ({error}). Check FLOWSTUDIO_DATA_DIR and DATABASE_URL."
        ) from None
    print(f"The history is intact: {', '.join(f'{count} {what}' for what, count in counts.items())}.")
    return 0
