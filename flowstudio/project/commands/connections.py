import argparse

from django.conf import settings

from flowstudio.project import locks
from flowstudio.project.cli import CommandError
from flowstudio.project.joining import require_same_keys
from flowstudio.project.startup import load_django, migrate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_subparsers(required=True).add_parser(
        "rotate-key", help="Encrypt every connection's secrets with a new key. The server may keep running."
    )


def run(options: argparse.Namespace) -> int:
    load_django()
    migrate()
    require_same_keys()
    from flowstudio.connections.actions import rotate_key

    try:
        with locks.key_rotation(settings.DATA_DIR):
            count, lost = rotate_key()
    except OSError as error:
        raise CommandError(f"The key file cannot be replaced: {error.strerror}.") from None
    print(f"Connections encrypted with the new key: {count}.")
    if lost:
        raise CommandError(f"No key opens {', '.join(lost)}. Enter their secrets again, then repeat this.")
    return 0
