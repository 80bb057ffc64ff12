"""Sets blocks of text as a PDF with Typst, which shapes every script. Run it in a child process."""

import json
import re
import unicodedata
from importlib.resources import files
from typing import Any, NamedTuple

# In the order in which they are asked for a character. Arimo has the Hebrew, and Hind Siliguri the Bengali.
_FONTS = {
    "Noto Sans": "fontpkg_noto_sans",
    "Noto Sans Arabic": "fontpkg_noto_sans_arabic",
    "Arimo": "fontpkg_arimo",
    "Noto Sans Devanagari": "fontpkg_noto_sans_devanagari",
    "Hind Siliguri": "fontpkg_hind_siliguri",
    "Noto Sans Tamil": "fontpkg_noto_sans_tamil",
    "Noto Sans Telugu": "fontpkg_noto_sans_telugu",
    "Noto Sans Thai": "fontpkg_noto_sans_thai",
    "Noto Sans Khmer": "fontpkg_noto_sans_khmer",
    "Noto Sans CJK JP": "noto_cjk_sans_jp_regular",
}
_MOST_UPRIGHT_COLUMNS = 6
_LONG_WORD = re.compile(r"[^\s\u0e00-\u0eff\u1780-\u17ff\u2e80-\ud7ff]{8,}")  # of scripts that use spaces
_UNDRAWN = re.compile(r'the text `?"(.+)"`? could not be displayed', re.DOTALL)


class Heading(NamedTuple):
    text: str


class Text(NamedTuple):
    text: str


class Logo(NamedTuple):
    data: bytes


class Values(NamedTuple):
    pairs: list[tuple[str, str]]


class Table(NamedTuple):
    headings: list[str]
    numeric: list[bool]
    cells: list[list[str]]


Block = Heading | Text | Logo | Values | Table


class Sheet(NamedTuple):
    title: str
    paper: str  # as Typst names it
    blocks: list[Block]


def make_pdf(sheet: Sheet) -> bytes:
    """Raises ValueError. PDF/A forbids the box of a missing character, so Typst reports each one."""
    pdf: bytes = _compile(sheet, format="pdf", pdf_standards=["a-2b"])
    return pdf


def make_pictures(sheet: Sheet, most: int) -> list[bytes]:
    """The first pages as PNG. It refuses whatever the PDF would."""
    make_pdf(sheet)
    pages = _compile(sheet, format="png", ppi=110)
    return pages[:most] if isinstance(pages, list) else [pages]


def _compile(sheet: Sheet, **options: Any) -> Any:
    import typst

    first = next((block for block in sheet.blocks if isinstance(block, Heading | Text)), None)
    tables = (block for block in sheet.blocks if isinstance(block, Table))
    top = next((block for block in sheet.blocks if isinstance(block, Heading)), None)
    data = {
        "title": sheet.title,
        "paper": sheet.paper,
        "fonts": list(_FONTS),
        "rtl": first is not None and _is_right_to_left(first.text),
        "wide": any(len(table.numeric) > _MOST_UPRIGHT_COLUMNS for table in tables),
        "blocks": [_as_data(block, is_top=block is top) for block in sheet.blocks],
    }
    source, inputs = files(__package__).joinpath("layout.typ").read_bytes(), {"data": json.dumps(data)}
    folders: list[Any] = [str(files(package)) for package in _FONTS.values()]
    try:
        return typst.compile(
            source, sys_inputs=inputs, font_paths=folders, ignore_system_fonts=True, **options
        )
    except typst.TypstError as error:
        raise ValueError(_explain(error.message)) from None


def _explain(message: str) -> str:
    if found := _UNDRAWN.search(message.splitlines()[0].split(" with ")[0]):
        text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), found[1])
        return _cannot_draw(text)
    if "image" in message:
        return "The logo is damaged. Choose another picture."
    return f"The document could not be drawn: {message}"


def _cannot_draw(text: str) -> str:
    names = (f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip() for char in text)
    return f"No font here can draw “{text}” ({', '.join(names)})."


def _as_data(block: Block, *, is_top: bool) -> dict[str, Any]:
    match block:
        case Heading(text):
            return {"kind": "heading", "level": 1 if is_top else 2, "text": _paragraph(text)}
        case Text(text):
            return {"kind": "text", "paragraphs": [_paragraph(part) for part in re.split(r"\n\s*\n", text)]}
        case Logo(data):
            return {"kind": "logo", "bytes": list(data)}
        case Values(pairs):
            return {"kind": "values", "pairs": [list(map(_paragraph, pair)) for pair in pairs]}
        case Table(headings, numeric, cells):
            columns = zip(*filter(None, [headings, *cells]), strict=True)
            return {
                "kind": "table",
                "numeric": numeric,
                "widths": [min(max(map(len, column)), 36) + 4 for column in columns],
                "headings": list(map(_paragraph, headings)),
                "cells": [list(map(_paragraph, row)) for row in cells],
            }


def _paragraph(text: str) -> dict[str, Any]:
    lines = (re.sub(r"[\x00-\x1f\x7f-\x9f\ufeff]", " ", line) for line in text.splitlines())
    clean = "\n".join(lines)
    if private := re.search("[\ue000-\uf8ff]", clean):  # a font may have some unrelated sign there
        raise ValueError(_cannot_draw(private[0]))
    return {"text": clean, "rtl": _is_right_to_left(clean), "long": sorted(set(_LONG_WORD.findall(clean)))}


def _is_right_to_left(text: str) -> bool:
    """As a browser decides it: by the first letter that has a direction."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)
