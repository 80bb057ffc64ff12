"""The folder that holds the database, uploads and generated keys."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured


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
