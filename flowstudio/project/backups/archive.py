"""A backup is a zip file: `flowstudio.json`, `tables/NAME.jsonl` with a row a line, and `files/NAME`."""

import io
import os
import shutil
import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from flowstudio.files.storage import sync_folder
from flowstudio.installation.key_files import KEY_FILES
from flowstudio.project.backups.contents import Contents, Row
from flowstudio.project.cli import CommandError
from flowstudio.web.problems import Problem

FORMAT = 1
_MANIFEST = "flowstudio.json"
# What zipfile raises, depending on which byte is wrong.
_ZIP_ERRORS = (BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError, KeyError)
_BUFFER = 256 * 1024


class _ManifestHeader(msgspec.Struct, rename="camel"):
    """The part of the manifest that every format keeps."""

    format: int
    release: str


class _Manifest(_ManifestHeader):
    taken_at: datetime
    migrations: list[tuple[str, str]]
    keys: dict[str, str]
    tables: dict[str, list[str]]
    entries: int


class Backup(NamedTuple):
    contents: Contents
    taken_at: datetime


def write_backup(contents: Contents, path: Path, *, with_files: bool = True) -> list[str]:
    """Gives the files that the storage did not have. `path` is replaced only by a whole backup."""
    try:
        if path.exists() and not _may_be_replaced(path):
            raise CommandError(
                f"{path} exists and is not a backup, so it is left alone. Choose another name."
            )
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # mode 600
        try:
            with open(descriptor, "wb") as file:
                missing = _write(contents, file, with_files)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
        sync_folder(path.parent)
    except OSError as error:
        raise CommandError(f"The backup {path} could not be written: {error.strerror or error}.") from None
    except Problem as problem:  # a bucket's
        raise CommandError(problem.detail) from None
    return missing


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except BadZipFile:
        return path.stat().st_size == 0


def _write(contents: Contents, file: IO[bytes], with_files: bool) -> list[str]:
    taken_at, missing = datetime.now(UTC), []
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for table in contents.tables:
            entry = archive.open(f"tables/{table}.jsonl", "w", force_zip64=True)
            with io.BufferedWriter(entry, _BUFFER) as lines:
                lines.writelines(msgspec.json.encode(row) + b"\n" for row in contents.rows(table))
        for name in contents.file_names() if with_files else ():
            try:
                with contents.open_file(name) as stored, archive.open(f"files/{name}", "w") as entry:
                    shutil.copyfileobj(stored, entry)
            except FileNotFoundError:
                missing.append(name)
        described = (sorted(contents.migrations), contents.keys, contents.tables, len(archive.filelist) + 1)
        manifest = _Manifest(FORMAT, version("flowstudio"), taken_at, *described)
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
    return missing


@contextmanager
def read_backup(path: Path) -> Iterator[Backup]:
    """Checks every byte first, so that damage is found before anything is changed."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    with file:
        try:
            archive = ZipFile(file)
            manifest = _checked_manifest(archive, path)
        except (*_ZIP_ERRORS, msgspec.MsgspecError):
            file.seek(0)
            is_ours = file.read(37)[30:] == b"tables/"  # the name of its first entry
            fault = "is damaged or cut off" if is_ours else "is not a Flowstudio backup"
            raise CommandError(f"{path} {fault}. Nothing was changed.") from None
        readers = partial(_rows, archive), partial(_open_file, archive)
        yield Backup(
            Contents(set(manifest.migrations), manifest.keys, manifest.tables, *readers), manifest.taken_at
        )


def _checked_manifest(archive: ZipFile, path: Path) -> _Manifest:
    text = archive.read(_MANIFEST)
    header = msgspec.json.decode(text, type=_ManifestHeader)
    if header.format > FORMAT:
        raise CommandError(
            f"{path} is from a newer release, Flowstudio {header.release}. Restore it with that."
        )
    manifest = msgspec.json.decode(text, type=_Manifest)
    names = set(archive.namelist())
    tables = {f"tables/{name}.jsonl" for name in manifest.tables}
    is_whole = len(names) == manifest.entries and tables <= names
    if not is_whole or manifest.keys.keys() != set(KEY_FILES) or archive.testzip():
        raise BadZipFile
    return manifest


def _rows(archive: ZipFile, table: str) -> Iterator[Row]:
    decode = msgspec.json.Decoder(list[str | int | float | bool | None]).decode
    entry = archive.open(f"tables/{table}.jsonl")
    with io.BufferedReader(entry, _BUFFER) as lines:  # type: ignore[type-var]
        try:
            yield from map(decode, lines)
        except msgspec.MsgspecError as error:
            raise CommandError(f"The backup's table {table} is damaged: {error}.") from None


def _open_file(archive: ZipFile, name: str) -> IO[bytes]:
    try:
        return archive.open(f"files/{name}")
    except KeyError:
        raise FileNotFoundError(name) from None
