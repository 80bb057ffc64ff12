"""The text of a PDF or a Word file. Its bytes decide which it is, never its name."""

import io
from collections.abc import Iterator
from typing import Any

from flowstudio.files.office import open_package
from flowstudio.files.pdf_process import run_on_pdf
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
    text = run_on_pdf("pdf_text.py", content, MAX_TEXT_LENGTH, seconds=_PDF_SECONDS)
    if text is None:
        raise UnreadableFileError("The PDF cannot be read: it may be damaged or need a password.")
    return text.decode().replace("\f", "\n\n")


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
