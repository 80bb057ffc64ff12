#!/usr/bin/env python3
"""Runs Flowstudio from a clone, with nothing but Python installed.

    python3 run.py serve    or any other `flowstudio` command
    python3 run.py test     the editor's tests and then pytest, which gets any further arguments
    python3 run.py setup    only install, development tools included

What it installs stays in this folder: uv in .uv/ if there is none, and the rest in .venv/.
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Flowstudio needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    command, *rest = arguments
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # every start would compile Django anew
    install(for_development=command in ("test", "setup"))
    if command == "test":
        call(PYTHON, ROOT / "scripts" / "npm.py", "test")
        call(PYTHON, "-m", "pytest", *(rest or ["--numprocesses=auto", "--maxprocesses=8"]), cwd=ROOT)
    elif command != "setup":
        if os.name == "posix":
            # In place of this process, so that signals reach the server.
            os.execv(PYTHON, [str(PYTHON), "-m", "flowstudio", *arguments])
        call(PYTHON, "-m", "flowstudio", *arguments)


def install(*, for_development: bool) -> None:
    options = ["--frozen", "--inexact"]
    if not for_development:
        options.append("--no-dev")
    if not PYTHON.exists():
        print("Setting up Flowstudio. The first time takes a minute or two.", file=sys.stderr)
        options += ["--python", sys.executable]
    made_by_build = ("flowstudio/project/static/editor/manifest.json", "editor_frontend/node_modules")
    if not all((ROOT / made).exists() for made in made_by_build):
        options += ["--reinstall-package", "flowstudio"]
    call(find_uv(), "sync", *options, cwd=ROOT)


def find_uv() -> str:
    folder = ROOT / ".uv"
    places = os.pathsep.join([str(folder / "bin"), os.environ.get("PATH", "")])
    if not shutil.which("uv", path=places):
        with tempfile.TemporaryDirectory() as scratch:
            python = sys.executable if importlib.util.find_spec("pip") else with_pip(Path(scratch))
            # With --target, pip also works where it refuses to install into the system's Python.
            call(python, "-m", "pip", "install", "--quiet", "--no-user", "--target", folder, "uv")
    return shutil.which("uv", path=places) or sys.exit(
        "uv could not be installed. Install it, and try again."
    )


def with_pip(folder: Path) -> str:
    """Some systems ship Python without pip, and keep a copy of it only for virtual environments."""
    if subprocess.call([sys.executable, "-m", "venv", folder], stdout=subprocess.DEVNULL):
        sys.exit("This Python has no pip. Install pip (on Debian, python3-pip) or uv, and try again.")
    return str(folder / PYTHON.relative_to(ROOT / ".venv"))


def call(*command: str | Path, cwd: Path | None = None) -> None:
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
