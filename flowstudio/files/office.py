"""What Excel and Word files share: they are zip files, which can unpack to many times their size."""

import io
import zipfile

from flowstudio.files.errors import UnreadableFileError
from flowstudio.web.limits import MEGABYTE

MAX_UNPACKED_BYTES = 100 * MEGABYTE
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of .xls and .doc files, and of newer ones with a password


def open_package(content: bytes, save_as: str) -> zipfile.ZipFile | None:
    """None if it is no Office file. `zipfile` reads no further than the sizes checked here."""
    if content.startswith(_OLE_SIGNATURE):
        raise UnreadableFileError(
            f"The file is in an old Office format, or has a password. Save it as {save_as}, with no password."
        )
    if not content.startswith(b"PK\x03\x04"):
        return None
    try:
        package = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UnreadableFileError("The file is damaged, or was cut short.") from None
    if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableFileError(f"The file unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
    return package
