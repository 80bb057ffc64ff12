"""A sheet's cells before anything is known of its header."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from flowstudio.files.errors import UnreadableFileError
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell

MAX_ROWS = 100_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 3_000_000
SAMPLE_ROWS = 50  # the header is among these
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula that was saved without its result
_ERROR_NAMES = (
    "DIV/0 NULL NUM REF VALUE SPILL CALC BLOCKED FIELD CONNECT BUSY PYTHON UNKNOWN ERROR WERT BEZUG"
)
ERRORS = {UNCALCULATED, "#N/A", "#NV", "#NAME?", "#GETTING_DATA", *(f"#{n}!" for n in _ERROR_NAMES.split())}

Cell: TypeAlias = str | int | Decimal | bool | None
Wanted: TypeAlias = Sequence[set[str]]  # for each column that the caller needs, its `folded` names


class Row(NamedTuple):
    number: int  # as a spreadsheet program shows it
    cells: list[Cell]
    width: int  # with the empty cells at its end

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count(None)

    def excerpt(self) -> str:
        text = " · ".join(spell(cell)[:200] for cell in self.cells[:30] if cell is not None)
        return text if len(text) <= 200 else f"{text[:199]}…"


class Note(NamedTuple):
    """What a person should know of a row. A batch leaves the row out, unless this is only a remark.

    `table.read` leaves out a row that is not data or is broken, and refuses an ambiguous one.
    """

    row: int
    kind: Literal["not-data", "broken", "ambiguous", "suspect", "remark"]
    message: str


def filled_rows(lines: Iterable[Iterable[Cell]]) -> list[Row]:
    """Without empty rows, empty cells at a row's end, or spaces around a text."""
    rows, count = [], 0
    for number, line in enumerate(lines, 1):
        cells = [(cell.strip() or None) if type(cell) is str else cell for cell in line]
        count += (width := len(cells))
        while cells and cells[-1] is None:
            cells.pop()
        if cells:
            rows.append(Row(number, cells, width))
        require_size(len(rows) - SAMPLE_ROWS, width, count)
    return rows


def require_size(rows: int, columns: int, cells: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        raise UnreadableFileError(
            f"The table has more than {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells, "
            "counting the empty ones between. Split it, or delete what stands far outside it."
        )


def quoted(names: Sequence[str], joint: str = ", ") -> str:
    return joint.join(f"“{name}”" for name in names[:30])


def folded(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return "".join(normalized("NFKC", name).casefold().replace("_", " ").replace("-", " ").split())
