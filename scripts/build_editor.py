"""Hatch's build hook: builds the editor into the package, so that no bundle is committed."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildEditor(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        frontend = Path(self.root, "editor_frontend")
        installed = frontend / "node_modules" / ".package-lock.json"
        if (
            not installed.exists()
            or installed.stat().st_mtime < (frontend / "package-lock.json").stat().st_mtime
        ):
            self._npm("ci", "--include=dev", "--no-audit", "--no-fund")
        self._npm("run", "build")
        if version != "editable":
            build_data["force_include"]["templates"] = "flowstudio/project/templates"

    def _npm(self, *arguments: str) -> None:
        subprocess.run([sys.executable, Path(self.root, "scripts", "npm.py"), *arguments], check=True)
