"""The `flowstudio` command. Only the chosen command is imported, so `check` never loads Django."""

import argparse
import io
import sys
from collections.abc import Container, Sequence
from importlib import import_module

COMMANDS = {
    "serve": "Serve the pages, the API and the websocket, and run flows.",
    "worker": "Do the background work of an installation on PostgreSQL and Redis.",
    "user": "Add a person, or give one more roles, groups or a token.",
    "check": "Check a flow file for faults.",
    "simulate": "Run scenarios without calling anything.",
    "connections": "Rotate the key that encrypts the secrets of connections.",
    "keys": "Go on after a key file was lost.",
    "audit": "Verify that the stored history has not been altered.",
    "backup": "Write the database, files and keys to one file. The server may keep running.",
    "restore": "Make a backup this installation's data.",
    "move": "Move an embedded installation to the PostgreSQL database that DATABASE_URL names.",
}


class CommandError(Exception):
    """Ends the command with this message and exit status 1."""


class _ShowVersion(argparse.Action):
    """argparse's own needs the number beforehand, and looking it up would slow every command's start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("flowstudio"))
        parser.exit()


def parser_for(names: Container[str]) -> argparse.ArgumentParser:
    """It lists every command, but knows the options only of these."""
    parser = argparse.ArgumentParser(prog="flowstudio")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the release's number")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in names:
            module = import_module(f"flowstudio.project.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    return parser_for(arguments[:1]).parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Messages hold any script, whatever the locale can spell.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return int(options.run(options))
    except CommandError as error:
        print(f"flowstudio: {error}", file=sys.stderr)
        return 1
