import os
import tempfile
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class SyncedStorage(FileSystemStorage):
    """Waits for the disk, as the database does, so that a power cut cannot leave a row without its file."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        saved = super().save(name, content, max_length)
        path = Path(self.path(saved))
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        # The folders above it may be new as well.
        for folder in path.parents[: len(Path(saved).parts)]:
            sync_folder(folder)
        return saved


def write_whole(path: Path, text: str) -> None:
    """The file gets mode 600. A crash leaves either the old text or the new."""
    path = path.resolve()
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as temporary:
        temporary.write(text)
        temporary.flush()
        os.fsync(temporary.fileno())
    os.replace(temporary.name, path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
