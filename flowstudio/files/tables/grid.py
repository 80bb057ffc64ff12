"""A sheet's cells before anything is known of its header."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from typing import NamedTuple, TypeAlias

from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language.normal_forms import normalized

MAX_ROWS = 100_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 3_000_000
SAMPLE_ROWS = 50  # the header is among these

Cell: TypeAlias = str | int | Decimal | bool | None


class Row(NamedTuple):
    number: int  # as a spreadsheet program shows it
    cells: list[Cell]


def filled_rows(lines: Iterable[Iterable[Cell]], most: int | None = None) -> list[Row]:
    """Without empty rows, empty cells at a row's end, or spaces around a text."""
    rows, count = [], 0
    for number, line in enumerate(lines, 1):
        cells = [
            (cell.strip() or None) if type(cell) is str else cell for cell in islice(line, MAX_COLUMNS + 1)
        ]
        if len(cells) > MAX_COLUMNS:
            raise UnreadableFileError(f"Row {number} has more than {MAX_COLUMNS:,} cells.")
        count += len(cells) or 1  # a workbook can skip a billion rows in a few bytes
        while cells and cells[-1] is None:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
        if len(rows) == most:
            break
        if len(rows) > MAX_ROWS + 1 or count > MAX_CELLS:
            raise UnreadableFileError(f"The table has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    return rows


def folded(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return "".join(normalized("NFKC", name).casefold().replace("_", " ").replace("-", " ").split())
