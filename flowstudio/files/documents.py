"""The text of a PDF or a Word file. Its bytes decide which it is, never its name."""

import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flowstudio.files.office import open_package
from flowstudio.files.unreadable import UnreadableFileError

MAX_TEXT_LENGTH = 5_000_000
_PDF_SECONDS = 50


def read_text(content: bytes) -> str:
    if package := open_package(content, ".docx"):
        if "word/document.xml" not in package.namelist():
            raise UnreadableFileError("The file is neither a PDF nor a Word file (.docx).")
        text = _word(content)
    elif b"%PDF-" in content[:1024]:
        text = _pdf(content)
    else:
        raise UnreadableFileError("The file is neither a PDF nor a Word file (.docx).")
    if len(text) > MAX_TEXT_LENGTH:
        raise UnreadableFileError(f"The file holds more than {MAX_TEXT_LENGTH:,} characters.")
    if not text.strip():
        raise UnreadableFileError(
            "The file holds no text. If it is a scan, attach it to an AI agent instead."
        )
    return text.strip()


def _pdf(content: bytes) -> str:
    # -P: this folder's modules must not hide the standard library's.
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_text.py")), str(MAX_TEXT_LENGTH)]
    try:
        read = subprocess.run(command, input=content, capture_output=True, timeout=_PDF_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise UnreadableFileError("The PDF cannot be read: it may be damaged or need a password.") from None
    return read.stdout.decode().replace("\f", "\n\n")


def _word(content: bytes) -> str:
    import docx

    try:
        return "\n".join(_lines(docx.Document(io.BytesIO(content)).element.body))
    except Exception:  # a damaged file can raise anything that zipfile, zlib and lxml do
        raise UnreadableFileError("The Word file is damaged.") from None


def _lines(element: Any) -> Iterator[str]:
    """From the XML: python-docx's own text leaves out tracked insertions and the fields of a form."""
    for child in element:
        match child.tag.rpartition("}")[2]:
            case "p":
                runs = child.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
                yield "".join(run.text for run in runs)
            case "tr":
                yield "\t".join(filter(None, (" ".join(_lines(cell)) for cell in child)))
            case _:
                yield from _lines(child)
