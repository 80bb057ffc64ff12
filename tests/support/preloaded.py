"""Imports Flowstudio once, and forks a real `flowstudio` command for each request of forks.py.

A fork reads its own settings. If the imports depended on one that differs, it starts afresh instead.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module
from unittest.mock import patch

import django
from django.conf import settings
from django.db import connections
from django.utils.functional import empty

from flowstudio.project import cli
from flowstudio.project.startup import load_django

_SETTINGS = "flowstudio.project.settings"
_settings_read, _variables_read = {}, {}


def preload(*modules):
    read = os.environ.get

    def read_and_note(name, default=None):
        _variables_read[name] = read(name)
        return read(name, default)

    with patch.object(os.environ, "get", read_and_note):
        load_django()
        for module in modules:
            import_module(module)
    # Django keeps each setting here once it has been read. A fork sets up its own database and logs.
    _settings_read.update(vars(settings))
    for name in ("_wrapped", "DATABASES", "LOGGING"):
        _settings_read.pop(name, None)
    gc.freeze()


def forget_settings():
    del sys.modules[_SETTINGS], sys.modules["flowstudio.project"].settings
    settings._wrapped = empty
    for connection in connections.all(initialized_only=True):
        del connections[connection.alias]
    vars(connections).pop("settings", None)
    connections._settings = None


def become(arguments, environment, stdout, stderr):
    for number, path in enumerate([os.devnull, stdout, stderr]):
        with open(path, "a" if number else "r") as file:
            os.dup2(file.fileno(), number)

    def start_afresh():
        os.execve(sys.executable, [sys.executable, "-m", "flowstudio", *arguments], environment)

    def set_up_or_start_afresh(set_up=django.setup, **options):
        django.setup = set_up
        if any(os.environ.get(name) != value for name, value in _variables_read.items()):
            start_afresh()
        if any(getattr(settings, name, None) != value for name, value in _settings_read.items()):
            start_afresh()
        set_up(**options)

    if any(os.environ.get(name) != environment.get(name) for name in _for_python(*os.environ, *environment)):
        start_afresh()
    os.environ.clear()
    os.environ.update(environment)
    forget_settings()
    django.setup = set_up_or_start_afresh
    sys.argv[1:] = arguments
    sys.exit(cli.main())


def _for_python(*names):
    return [name for name in names if name.startswith(("PYTHON", "LANG", "LC_", "LD_"))]


def answer_requests():
    """Returns only in a fork, with what that is to become."""
    running = set()
    for line in sys.stdin:
        answer = None
        match json.loads(line):
            case ["preload", *modules]:
                preload(*modules)
            case ["fork", *command]:
                if not (answer := os.fork()):
                    return command
                running.add(answer)
            case ["poll", pid]:
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    running.remove(pid)
                    answer = os.waitstatus_to_exitcode(status)
        print(json.dumps(answer), flush=True)
    for pid in running:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    os._exit(0)


if __name__ == "__main__":
    gc.disable()
    # Before Django is set up, as in a real start, so that a command that needs it too early fails here too.
    for command in cli.COMMANDS:
        import_module(f"flowstudio.project.commands.{command}")
    import_module(_SETTINGS)
    preload("flowstudio.project.urls", "django.contrib.auth.hashers")
    sys.modules["django.contrib.auth.hashers"].PBKDF2PasswordHasher.iterations = 1
    # After Ctrl+C, the fixtures still need answers to clean up.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    command = answer_requests()
    signal.signal(signal.SIGINT, on_interrupt)
    gc.enable()
    become(*command)
