"""The rows under the header that may be no data. Taken for data, a total would pay everything again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import accumulate, islice

from flowstudio.files.tables.columns import CURRENCY_SIGNS, amounts, is_figure
from flowstudio.files.tables.grid import ERRORS, Note, Row
from flowstudio.language.templates import spell
from flowstudio.language.values import Number

_WORD = (
    r"(?:(?:grand |sub[- ]?|sous-)?totals?|(?:zwischen|gesamt)?summe|gesamt\w*|totale|totaal|[合小][計计])"
)
_TOTAL = re.compile(f"(?:{_WORD}|sum|somme) ?:?", re.IGNORECASE)
# As in “Travel total” and “Total due”, but a supplier can have such a name too.
_LIKE_TOTAL = re.compile(f"{_TOTAL.pattern}|{_WORD}:? .{{1,60}}|.{{1,60}} {_WORD} ?:?", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_UNIT = re.compile(rf"[{CURRENCY_SIGNS}%]|\[[^\d\[\]]+\]")
_NO_VALUE = re.compile(r"[-–—?]*|n/?a|nan|null|none|tbd", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"(?:^|,)\W{0,2}\d+,\d{1,3}(?:\.\d+)?(?:,|$)")


def overlong_rows(header: Row, rows: list[Row], separator: str) -> Iterator[Note]:
    """A cell too many may be a remark, but a separator inside a cell shifts all that follow it."""
    usual = min((row.width for row in rows if row.width >= header.width), default=header.width)
    for row in (row for row in rows if row.width > usual or len(row.cells) > header.width):
        line = separator.join(spell(cell)[:50].replace(",", " ") for cell in row.cells)
        message = f"It has {row.width} cells, but the header has {header.width}."
        if _SPLIT_NUMBER.search(line) or (len(row.cells) > usual and is_figure(row.cells[-1])):
            yield Note(row.number, "broken", f"{message} Put a cell with “{separator}” in quotation marks.")
        elif row.width > usual:
            yield Note(row.number, "remark", message)


def units(first: Row, second: Row) -> Iterator[Note]:
    """Taken for data, a first row of units would turn each column of numbers into text."""
    texts = {n: text for n, text in enumerate(map(spell, first.cells)) if not _NO_VALUE.fullmatch(text)}
    over_figures = {n for n, cell in enumerate(second.cells) if n in texts and is_figure(cell)}
    words = {n for n, text in texts.items() if not _UNIT.fullmatch(text)}
    if over_figures and words <= over_figures and not re.search(r"[\d#]", "".join(texts.values())):
        yield Note(first.number, "ambiguous" if words else "not-data", "It looks like the columns' units.")


def totals(rows: list[Row]) -> Iterator[Note]:
    """A total has nothing but its name, if any, before figures that add up the rows above it."""
    in_totals: defaultdict[int, Number] = defaultdict(int)  # by column, what a grand total does not count
    after_total = after_name = 0

    @cache
    def running_sums(column: int) -> list[Number]:
        return [0, *accumulate(amounts([row.cells[column] for row in rows]))]

    def amount(at: int, column: int) -> Number:
        return running_sums(column)[at + 1] - running_sums(column)[at]

    def adds_up(at: int, column: int, fewest_rows: int) -> bool:
        sums = running_sums(column)
        starts = {after_total: sums[after_total], after_name: sums[after_name], 0: in_totals[column]}
        terms = [sums[at] - before for start, before in starts.items() if at - start >= fewest_rows]
        if at == 0 and len(rows) > 2:  # a first row can only add up the rows below it
            terms = [sums[-1] - sums[1]]
        slack = min(Decimal("0.005") * (at + 1), Decimal("0.1"))  # a file may have rounded each row to cents
        return any(-slack <= term - amount(at, column) <= slack for term in terms)

    for at, row in enumerate(rows):
        name, has_gaps = _total_name(row), at > 1 and row.filled < rows[at - 1].filled
        if not (name or (has_gaps and (row is rows[-1] or not any(_texts(row))))):
            continue
        place = row.cells.index(name) if name else 0
        figures = [n for n in range(place, len(row.cells)) if is_figure(row.cells[n]) and amount(at, n)]
        texts = list(_texts(row))
        is_plain = texts[:1] == [name] and bool(_TOTAL.fullmatch(name))
        is_alone = texts == [name] and not any(row.cells[:place]) if name else row.filled == len(figures)
        # Two payments in a row are often equal, so “Total Energies” is no total of the one row before it.
        is_subtotal = is_alone and name and (after_total or _TOTAL.fullmatch(name.rstrip(" :").split()[-1]))
        adding = [adds_up(at, column, 1 if is_subtotal else 2) for column in figures]
        is_named = is_plain and is_alone and at > 0
        if is_named:  # beside its sums, it may have a count or a year
            is_total = all(adding) or (any(adding) and None in row.cells)
        else:
            is_total = (is_plain or (is_alone and at > 0)) and any(adding) and all(adding)
        if is_total:
            after_total = at + 1
            for column in figures:
                in_totals[column] += amount(at, column)
            yield Note(row.number, "not-data", f"It is a total of the rows {'above' if at else 'below'} it.")
        elif is_named:
            yield Note(
                row.number, "ambiguous", "It looks like a total, but is not the sum of the rows above it."
            )
        elif figures and (is_plain or (name and is_alone) or all(adding)):
            yield Note(row.number, "suspect", "It may be a total.")
        after_name = at + 1 if name else after_name


def _total_name(row: Row) -> str:
    """Its first text or, as after a supplier that is merged over its rows, its second."""
    return next(filter(_LIKE_TOTAL.fullmatch, islice(_texts(row), 2)), "")


def _texts(row: Row) -> Iterator[str]:
    words = (cell for cell in row.cells if type(cell) is str and _LETTER.search(cell))
    return (text for text in words if text not in ERRORS and not is_figure(text))
