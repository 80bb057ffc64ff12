"""CSV, in the encodings and with the separators that spreadsheet programs save."""

import csv
import io
import json
import re
from collections import Counter
from itertools import islice

from flowstudio.files.tables.grid import Row, filled_rows
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.text.csv_escaping import as_text

_SEPARATORS = "\t;|,"  # the rarest in text first, since a tie goes to the first
_SAMPLE_ROWS = 200
_NAMED_SEPARATOR = re.compile(r'"?sep=(.)"?(?:\r\n|\r|\n)', re.IGNORECASE)
_FENCE = re.compile(r"`{3,} ?\w*")
_NO_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]")
# What other encodings look like when they are read as Windows-1252.
_GARBLED = re.compile(
    r"[Â-Ãâ][^\x00-\x7fÀ-ÿ]"  # UTF-8's own pairs
    r"|[^\x00-\x7f\xa0]{4}"  # another script
    r"|[a-z][À-ÖØ-ÞŠŒŽŸ]|[A-Za-z][À-ÖØ-ÞŠŒŽŸ‚ƒ„†‡ˆ‰˜¤¥¨¯±³¸¹¼¾¿÷][a-z]"  # a capital or a symbol inside a word
)


def read_delimited(content: bytes) -> tuple[list[Row], str]:
    """The rows, and the separator."""
    text = _decode(content)
    if named := _NAMED_SEPARATOR.match(text):
        text, separator = text[named.end() :], named[1]
    else:
        separator = max(_SEPARATORS, key=lambda one: _agreement(text, one))
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return _unfenced(filled_rows(map(_unguarded, line) for line in lines)), separator
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters, or a quotation mark is open"
        else:
            cause = "a quotation mark is not closed, or text follows the closing one"
        raise UnreadableFileError(f"Line {lines.line_num} cannot be read: {cause}.") from None


def _unfenced(rows: list[Row]) -> list[Row]:
    """What is inside the Markdown code block in which a model or a chat gives a table."""
    fences = [n for n, row in enumerate(rows) if len(row.cells) == 1 and _FENCE.fullmatch(str(row.cells[0]))]
    if fences == [len(rows) - 1]:
        return rows[:-1]
    if len(fences) < 2:
        return rows[1:] if fences == [0] else rows
    if fences[1] < len(rows) - 1:
        raise UnreadableFileError(
            f"Row {rows[fences[1]].number} ends a Markdown code block, but text follows. Keep only the table."
        )
    return rows[fences[0] + 1 : -1]


def _unguarded(cell: str) -> str:
    """Without what kept a spreadsheet program from changing it: ="007", or our own apostrophe."""
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _decode(content: bytes) -> str:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
        if not _NO_TEXT.search(text) and ("\N{REPLACEMENT CHARACTER}" in text or _GARBLED.search(text)):
            raise UnreadableFileError(
                "The file's encoding is not UTF-8, UTF-16 or Windows-1252. Save it as “CSV UTF-8”."
            ) from None
    text = text.rstrip("\x00\x1a")
    if _NO_TEXT.search(text) or text.startswith("%PDF-"):
        raise UnreadableFileError("The file is neither CSV nor an Excel workbook (.xlsx).")
    return text


def _agreement(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator splits, and how many of those into equally many cells."""
    lines = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(line) for line in islice(lines, _SAMPLE_ROWS) if len(line) > 1)
    if not widths and separator == ",":
        return 0, 1  # one column
    return widths.total(), max(widths.values(), default=0)
