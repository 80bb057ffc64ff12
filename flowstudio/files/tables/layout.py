"""Which sheet holds the table, and which row names its columns. Doubt about either is a refusal."""

import re
from itertools import pairwise, zip_longest
from statistics import mode

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.columns import is_figure
from flowstudio.files.tables.grid import SAMPLE_ROWS, Row, Wanted, folded, quoted
from flowstudio.files.tables.notes import units
from flowstudio.files.tables.workbook import Workbook
from flowstudio.language.templates import spell

_COVER = re.compile("cover|title|notes?$|readme|about|info|intro|instr|contents|deckblatt|hinweis|anleitung")
_DATE_ACCOUNT_OR_EMAIL = re.compile(r"\d{1,4}([-/. ])\w{1,3}\1\d{1,4}([T ].*)?|\w*\d{7}\w*|\S+@\S+\.\w+")


def find_sheet(book: Workbook, wanted: Wanted) -> str:
    """The first, if it is a table with one of the wanted columns. Otherwise only one may be likely."""
    likely: list[str] = []
    not_covers: list[str] = []
    for n, title in enumerate(title for title in book.visible if book.read(title)[0]):
        rows = book.read(title)[0][:SAMPLE_ROWS]
        is_prose = all(row.filled == 1 or _is_labelled(row) for row in rows)
        signs_of_cover = is_prose + bool(_COVER.match(folded(title)))
        matches = max(_count_wanted(row, wanted) for row in rows)
        if n == 0 and not signs_of_cover and (matches or not wanted):
            return title
        if matches and (matches == len(wanted) or not signs_of_cover):
            likely.append(title)
        if not signs_of_cover or (signs_of_cover == 1 and not not_covers):
            not_covers.append(title)
    # With none of the wanted columns anywhere, the first is shown, so that a person can match its columns.
    if not (likely := likely or not_covers[: 1 if wanted else None]):
        raise UnreadableFileError("The workbook is empty, or has only a cover.")
    if len(likely) > 1:
        raise UnreadableFileError(f"The table could be on the sheet {quoted(likely, ' or ')}. Choose one.")
    return likely[0]


def find_header(rows: list[Row], wanted: Wanted) -> int:
    """The number of the row with the wanted names, or else of the first that fills over half the table."""
    sample = [row for row in rows[:SAMPLE_ROWS] if not _is_labelled(row)] or rows[:1]
    values = {row.number: _count_values(row, below) for row, below in pairwise([*sample, Row(0, [], 0)])}
    best = max(sample, key=lambda row: (_count_wanted(row, wanted), -values[row.number]))
    if _count_wanted(best, wanted) > 1:
        return best.number
    width = mode(row.filled for row in sample for _ in range(row.filled))  # as most cells have it
    first, *later = (row for row in sample if 2 * row.filled > width)
    spacing = min((row.number - above.number for above, row in pairwise(rows[:SAMPLE_ROWS])), default=1)
    after_gap = {row.number for above, row in pairwise(sample) if row.number - above.number > spacing}
    # That row may be a title, if a full row of names follows. One sign of this is doubt, and two settle it.
    for n, (row, below) in enumerate(pairwise(later)):
        if values[row.number] or row.filled < width or row.cells == first.cells or any(units(row, below)):
            continue
        is_widest = all(above.filled < width for above in (first, *later[:n]))
        is_apart, values_below = row.number in after_gap, values[below.number]
        if is_widest or n == 0:
            signs = is_widest + is_apart + (values_below > (0 if is_widest else 1))
        else:
            signs = is_apart and values_below > 0  # a second table
        if signs > 1:
            return row.number
        if signs:
            raise _refusal(f"Row {first.number} or row {row.number} could name the columns.")
    if values[first.number]:
        raise _refusal(f"Row {first.number} holds data, but a row must name the columns.")
    return first.number


def repeats_header(row: Row, names: list[str]) -> bool:
    """As in exports that were joined. In another order, each cell below it would be under a wrong name."""
    if folded(spell(row.cells[0])) not in names:
        return False
    own = [folded(spell(cell)) for cell in row.cells]
    if own != names and sorted(own) == sorted(names):
        raise UnreadableFileError(
            f"Row {row.number} names the columns in another order. Split the file there."
        )
    return own == names


def _refusal(cause: str) -> UnreadableFileError:
    return UnreadableFileError(f"{cause} Choose the header row, or 0 if there is none.")


def _count_wanted(row: Row, wanted: Wanted) -> int:
    names = {folded(spell(cell)) for cell in row.cells}
    return sum(not names.isdisjoint(column) for column in wanted)


def _count_values(row: Row, below: Row) -> int:
    """Its amounts, dates and codes. A code differs from the cell below it only in its digits."""
    values = []
    for cell, next_cell in zip_longest(row.cells, below.cells):
        text, shape = spell(cell)[:100], re.sub(r"\d+", "0", spell(next_cell)[:100])
        is_code = "0" in shape and shape == re.sub(r"\d+", "0", text)
        if is_code or is_figure(text) or _DATE_ACCOUNT_OR_EMAIL.fullmatch(text):
            values.append(text)
    are_years = len(values) > 1 and all(re.fullmatch(r"(19|20)\d\d", text) for text in values)
    return 0 if are_years else len(values)  # years can be names


def _is_labelled(row: Row) -> bool:
    """As in “Account:, Main, Currency:, EUR”."""
    colons = [spell(cell).endswith(":") for cell in row.cells if cell is not None]
    return len(colons) > 1 and all(colons[::2]) and not any(colons[1::2])
