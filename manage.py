#!/usr/bin/env python
"""Django's commands, and beside them those of `flowstudio`."""

import os
import sys

from django.core.management import execute_from_command_line

from flowstudio.project import cli


def is_ours(arguments: list[str]) -> bool:
    if arguments[:1] != ["check"]:
        return bool(arguments) and arguments[0] in cli.COMMANDS
    # Both have a `check`: Django's takes options and app labels, ours takes one file.
    rest = arguments[1:]
    if len(rest) != 1 or rest[0].startswith("-"):
        return "--json" in rest
    return os.path.isfile(rest[0]) or not rest[0].isidentifier()


if __name__ == "__main__":
    if is_ours(sys.argv[1:]):
        sys.exit(cli.main())
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "flowstudio.project.settings")
    execute_from_command_line()
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print("\n[flowstudio]", *cli.COMMANDS, sep="\n    ")
