"""Tells pictures and PDFs by their bytes, never by a name or a type that the sender claimed."""

import re

PDF = "application/pdf"
HEAD_BYTES = 1024
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    # A web server may have put lines before it, which PDF readers pass over. A zip file may hold one.
    PDF: rb"(?!PK\x03\x04)(\xef\xbb\xbf|.*[\r\n])?[ \t]*%PDF-",
}


def media_type_of(content: bytes) -> str | None:
    """Looks at the first HEAD_BYTES. None for any other sort of file."""
    head = content[:HEAD_BYTES]
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)
