"""Which row names the columns. Taking the wrong one drops a payment, so doubt is a refusal."""

import re
from collections import Counter
from itertools import pairwise

from flowstudio.files.tables.columns import is_figure
from flowstudio.files.tables.grid import SAMPLE_ROWS, Row, Wanted, folded
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language.templates import spell

_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([T ].*)?")
_YEAR = re.compile(r"(19|20)\d\d")
_CHOOSE = "Choose the header row, or 0 if there is none."


def count_wanted(row: Row, wanted: Wanted) -> int:
    names = {folded(spell(cell)) for cell in row.cells}
    return sum(not names.isdisjoint(column) for column in wanted)


def is_labelled(row: Row) -> bool:
    """As in “Account:, Main, Currency:, EUR”."""
    colons = [spell(cell).endswith(":") for cell in row.cells if cell is not None]
    return len(colons) > 1 and all(colons[::2]) and not any(colons[1::2])


def find_header(rows: list[Row], wanted: Wanted) -> int:
    """The number of the row with the wanted names, or else of the first that spans the table."""
    sample = [row for row in rows[:SAMPLE_ROWS] if not is_labelled(row)] or rows[:1]
    if count_wanted(best := max(sample, key=lambda row: count_wanted(row, wanted)), wanted) > 1:
        return best.number
    spans = Counter(len(row.cells) for row in sample for cell in row.cells if cell is not None)
    span = max(spans, key=lambda length: (spans[length], length))
    at = next((n for n, row in enumerate(sample) if span <= len(row.cells) <= 2 * _filled(row)), 0)
    first, data = sample[at], [_count_data(row, below) for row, below in pairwise([*sample, None]) if row]
    step = min((below.number - row.number for row, below in pairwise(rows[:SAMPLE_ROWS])), default=1)
    # What seemed to be the header may be a title: a fuller row of names follows, or one after an empty row.
    for n, row in enumerate(sample[at + 1 : -1], at + 1):
        is_apart, is_fuller = row.number - sample[n - 1].number > step, _filled(row) > _filled(first)
        if data[n] or _filled(row) < span or row.cells == first.cells:
            continue
        if (is_apart and (data[n + 1] or n == at + 1)) or (is_fuller and data[n + 1] and n == at + 1):
            if data[at] or (data[n + 1] + is_fuller > 1 and not any(data[at:n])):
                return row.number
            raise UnreadableFileError(
                f"Row {first.number} or row {row.number} could name the columns. {_CHOOSE}"
            )
    # The header is shorter than the table if its last columns have no name.
    above = sample[at - 1]
    if (
        at
        and first.number - above.number == step
        and not data[at - 1]
        and 2 * _filled(above) > _filled(first)
    ):
        if data[at]:
            return above.number
        if not any(data[at:]):
            raise UnreadableFileError(
                f"Row {above.number} or row {first.number} could name the columns. {_CHOOSE}"
            )
    if data[at]:
        raise UnreadableFileError(
            f"Row {first.number} holds data, but a row must name the columns. {_CHOOSE}"
        )
    return first.number


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count(None)


def _count_data(row: Row, below: Row | None) -> int:
    """Its amounts and dates, and its codes: cells that differ only in their digits from the one below."""
    texts = [spell(cell)[:100] for cell in row.cells]
    shapes = dict(enumerate(re.sub(r"\d+", "0", spell(cell)[:100]) for cell in below.cells)) if below else {}
    data = [
        text
        for n, text in enumerate(texts)
        if is_figure(text)
        or _DATE.fullmatch(text)
        or ("0" in (shape := re.sub(r"\d+", "0", text)) and shape == shapes.get(n))
    ]
    return 0 if len(data) > 1 and all(map(_YEAR.fullmatch, data)) else len(data)  # years can name columns
