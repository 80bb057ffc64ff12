"""Which row names the columns. Taking the wrong one drops a payment, so doubt is a refusal."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.columns import is_figure
from flowstudio.files.tables.grid import SAMPLE_ROWS, Row, Wanted, folded
from flowstudio.language.templates import spell

# A date, an account number or an email address.
_VALUE = re.compile(r"\d{1,4}([-/. ])\w{1,3}\1\d{1,4}([T ].*)?|\w*\d{7}\w*|\S+@\S+\.\w+")
_YEAR = re.compile(r"(19|20)\d\d")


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
    data = [_count_values(row, below) for row, below in pairwise([*sample, Row(0, [], 0)])]
    best = max(range(len(sample)), key=lambda n: (count_wanted(sample[n], wanted), -data[n]))
    if count_wanted(sample[best], wanted) > 1:
        return sample[best].number
    spans = Counter(len(row.cells) for row in sample for cell in row.cells if cell is not None)
    span = max(spans, key=lambda length: (spans[length], length))
    at = next((n for n, row in enumerate(sample) if span <= len(row.cells) <= 2 * row.filled), 0)
    step = min((below.number - row.number for row, below in pairwise(rows[:SAMPLE_ROWS])), default=1)
    after_gap = [True, *(below.number - row.number > step for row, below in pairwise(sample))]
    first, above = sample[at], sample[at - 1]
    # That row may be a title, if a fuller row of names follows it, or one after an empty row.
    for n, row in enumerate(sample[at + 1 : -1], at + 1):
        is_fuller = n == at + 1 and row.filled > first.filled
        is_rival = (after_gap[n] or is_fuller) if data[n + 1] else (after_gap[n] and n == at + 1)
        if is_rival and not data[n] and row.filled >= span and row.cells != first.cells:
            if data[at] or (data[n + 1] + is_fuller > 1 and not any(data[at:n])):
                return row.number
            raise _refusal(f"Row {first.number} or row {row.number} could name the columns.")
    # The header is shorter than the table if its last columns have no name.
    if not after_gap[at] and not data[at - 1] and 2 * above.filled > first.filled:
        if data[at]:
            return above.number
        if not any(data[at:]):
            raise _refusal(f"Row {above.number} or row {first.number} could name the columns.")
    if data[at]:
        raise _refusal(f"Row {first.number} holds data, but a row must name the columns.")
    return first.number


def _refusal(cause: str) -> UnreadableFileError:
    return UnreadableFileError(f"{cause} Choose the header row, or 0 if there is none.")


def _count_values(row: Row, below: Row) -> int:
    """Its amounts, dates and codes. A code differs from the cell below it only in its digits."""
    values = []
    for cell, next_cell in zip_longest(row.cells, below.cells):
        text, shape = spell(cell)[:100], re.sub(r"\d+", "0", spell(next_cell)[:100])
        if is_figure(text) or _VALUE.fullmatch(text) or ("0" in shape and shape == re.sub(r"\d+", "0", text)):
            values.append(text)
    return 0 if len(values) > 1 and all(map(_YEAR.fullmatch, values)) else len(values)  # years can be names
