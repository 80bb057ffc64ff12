"""The rows under the header that may be no data. Taken for data, a total would pay everything again."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import accumulate, islice
from statistics import mode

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
    usual = max(header.width, mode(row.width for row in rows or [header]))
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
    """A total has nothing but its name before figures that add up the rows above it."""
    names = {at: name for at, row in enumerate(rows) if at and (name := _total_name(row))}
    if len(rows) > 2 and rows[-1].filled < rows[-2].filled:
        names.setdefault(len(rows) - 1, "")  # a last row with gaps may be one, whatever it is called

    @cache
    def summed(column: int) -> tuple[list[Number], list[Number]]:
        terms = amounts([row.cells[column] for row in rows])
        return terms, [0, *accumulate(0 if at in names else term for at, term in enumerate(terms))]

    def adds_up(at: int, column: int, starts: list[int]) -> bool:
        terms, sums = summed(column)
        slack = min(Decimal("0.005") * (at + 1), Decimal("0.1"))  # a file may have rounded each row to cents
        return any(abs(sums[at] - sums[start] - terms[at]) <= slack for start in starts)

    after_total = 0
    for at, name in names.items():
        number, cells, _ = rows[at]
        place = cells.index(name) if name else 0
        first_text, *other_texts = list(_texts(rows[at])) or [""]
        is_plain = first_text == name and bool(_TOTAL.fullmatch(name))
        is_alone = first_text == name and not other_texts and not any(cells[:place])
        # Two payments in a row are often equal, so the sum of one row counts only in a row with little else.
        starts = [n for n in (0, after_total) if at - n > 1 or (is_alone and (is_plain or None in cells))]
        figures = [n for n in range(place, len(cells)) if is_figure(cells[n]) and summed(n)[0][at]]
        adding = [adds_up(at, column, starts) for column in figures]
        if is_plain and is_alone:  # beside its sums, it may have a count or a year
            is_total = all(adding) or (any(adding) and None in cells)
        else:
            is_total = (is_plain or is_alone) and any(adding) and all(adding)
        if is_total:
            after_total = at + 1
            yield Note(number, "not-data", "It is a total of the rows above it.")
        elif is_plain and is_alone:
            yield Note(number, "ambiguous", "It looks like a total, but is not the sum of the rows above it.")
        elif figures and (is_plain or (name and is_alone) or all(adding)):
            yield Note(number, "suspect", "It may be a total.")


def _total_name(row: Row) -> str | None:
    """Its first text or, as after a supplier that is merged over its rows, its second."""
    return next(filter(_LIKE_TOTAL.fullmatch, islice(_texts(row), 2)), None)


def _texts(row: Row) -> Iterator[str]:
    words = (cell for cell in row.cells if type(cell) is str and _LETTER.search(cell))
    return (text for text in words if text not in ERRORS and not is_figure(text))
