"""CSV, with the separators that spreadsheet programs save."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.grid import Row, filled_rows
from flowstudio.text.csv_escaping import as_text

_SEPARATORS = "\t;|,"  # the rarest in text first, since a tie goes to the first
_NAMED_SEPARATOR = re.compile(r'"?sep=(.)"?(?:\r\n|\r|\n)', re.IGNORECASE)
_FENCE = re.compile(r"`{3,} ?\w*")  # of the Markdown code block in which a model gives a table


def read_delimited(text: str) -> tuple[list[Row], str]:
    """The rows, and the separator."""
    if named := _NAMED_SEPARATOR.match(text):
        text, separator = text[named.end() :], named[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _agreement(text, candidate))
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = filled_rows(map(_unescaped, line) for line in lines)
    except csv.Error:
        raise UnreadableFileError(
            f"Line {lines.line_num} cannot be read: a quotation mark is not closed, text follows the "
            f"closing one, or a cell has over {csv.field_size_limit():,} characters."
        ) from None
    fences = [row.number for row in rows if len(row.cells) == 1 and _FENCE.fullmatch(str(row.cells[0]))]
    if len(fences) > 1 and fences[1] < rows[-1].number:
        raise UnreadableFileError(f"Row {fences[1]} ends a Markdown code block. Remove what follows it.")
    return [row for row in rows if row.number not in fences], separator


def _unescaped(cell: str) -> str:
    """Without what kept a spreadsheet program from changing it: ="007", or our own apostrophe."""
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _agreement(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator splits, and how many of those into equally many cells."""
    lines = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(line) for line in islice(lines, 200) if len(line) > 1)
    if not widths and separator == ",":
        return 0, 1  # one column
    return widths.total(), max(widths.values(), default=0)
