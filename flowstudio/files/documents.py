"""The text of a PDF or a Word file. Its bytes decide which it is, never its name."""

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.media import PDF, media_type_of
from flowstudio.files.office import open_package
from flowstudio.files.pdf_process import run_on_pdf
from flowstudio.files.word_text import read_word

MAX_TEXT_LENGTH = 5_000_000
_PDF_SECONDS = 50


def read_text(content: bytes) -> str:
    package = open_package(content, ".docx")
    if package and any(name.startswith("word/") for name in package.namelist()):
        text = read_word(content)
    elif media_type_of(content) == PDF:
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
