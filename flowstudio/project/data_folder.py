"""The folder that holds the database, uploads and generated keys."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from flowstudio.files.storage import write_whole
from flowstudio.installation.key_files import KEY_FILES

DATABASE = "flowstudio.sqlite3"
FILES = "files"
_MOVED = "moved.txt"


def open_data_folder() -> Path:
    named = os.environ.get("FLOWSTUDIO_DATA_DIR")
    folder = Path(named).expanduser() if named else platformdirs.user_data_path("flowstudio", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder.resolve()


def read_key(path: Path) -> str:
    """The key in this file, which is generated on first use."""
    try:
        if not path.exists():
            _generate_key(path)
        key = path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise _unusable(path.parent, error) from None
    if not key:
        raise ImproperlyConfigured(f"The key file {path} is empty. Restore it from a backup.")
    return key


def read_keys(folder: Path) -> dict[str, str]:
    """All of them. Unlike `read_key`, it generates none."""
    return {name: (folder / name).read_text(encoding="utf-8-sig").strip() for name in KEY_FILES}


def offer_keys(keys: dict[str, str]) -> None:
    """Before Django starts: where the data folder lacks a key, it gets this one rather than a new one."""
    folder = open_data_folder()
    for name, key in keys.items():
        if not (folder / name).exists() or not (folder / name).read_bytes().strip():
            write_whole(folder / name, key)


def copies_folder(folder: Path, inner: str = "") -> Path:
    """Where data are kept that an upgrade or a restore has replaced."""
    for path in (folder / "copies", folder / "copies" / inner):
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def mark_moved(folder: Path, where: str) -> None:
    write_whole(folder / _MOVED, f"This installation was moved to {where}.\n")


def refuse_moved(folder: Path) -> None:
    if (mark := folder / _MOVED).exists():
        raise ImproperlyConfigured(
            f"{mark.read_text(encoding='utf-8').strip()} Start it there: two live copies would make every "
            f"payment twice. Only if that copy has never run, and never will, delete {mark}."
        )


def _generate_key(path: Path) -> None:
    # Written whole (mode 600) and then linked, so that two first starts agree on one key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_urlsafe(48))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"The data folder {folder} cannot be used: {error.strerror}. Set FLOWSTUDIO_DATA_DIR to another."
    )
