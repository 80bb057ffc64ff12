"""A Word file's text, from its XML: python-docx's own leaves out insertions, form fields and text boxes."""

import io
from collections.abc import Iterator
from typing import Any

from flowstudio.files.errors import UnreadableFileError

# Deleted and moved-away text, and the copy of a text box that is kept for old programs.
_SKIPPED_TAGS = ("del", "moveFrom", "Fallback")


def read_word(content: bytes) -> str:
    """Its page headers, its body, then its footers, where a letter has the sender and the bank account."""
    import docx

    try:
        document = docx.Document(io.BytesIO(content))
        parts = [*_margins(document, "header"), *_lines(document.element.body), *_margins(document, "footer")]
    except Exception:  # a damaged file can raise anything that zipfile, zlib and lxml do
        raise UnreadableFileError("The Word file is damaged.") from None
    return "\n".join(parts)


def _margins(document: Any, kind: str) -> list[str]:
    parts = (rel.target_part for rel in document.part.rels.values() if rel.reltype.endswith(f"/{kind}"))
    return list(dict.fromkeys(filter(None, ("\n".join(_lines(part.element)) for part in parts))))


def _lines(element: Any) -> Iterator[str]:
    for block in _outermost(element, "p", "tr"):
        if _tag(block) == "tr":
            yield "\t".join(" ".join(_lines(cell)) for cell in _outermost(block, "tc"))
            continue
        runs = list(_outermost(block, "r"))
        yield "".join(run.text for run in runs)
        for run in runs:
            yield from _lines(run)  # its text boxes


def _outermost(element: Any, *tags: str) -> Iterator[Any]:
    for child in element.iterchildren("{*}*"):
        if (tag := _tag(child)) in tags:
            yield child
        elif tag not in _SKIPPED_TAGS:
            yield from _outermost(child, *tags)


def _tag(element: Any) -> str:
    """Drawings and formulas have paragraphs and runs too, which are not Word's own."""
    space, _, name = element.tag.rpartition("}")
    return str(name) if "wordprocessingml" in space or name == "Fallback" else ""
