"""Rows that add up the rows above them. Taken for data, each would pay everything again."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import accumulate

from flowstudio.files.tables.columns import Column, is_figure
from flowstudio.files.tables.grid import ERRORS, Cell, Note, Row
from flowstudio.language.values import Number, is_number

_WORD = "(?:(?:grand |sub[- ]?|sous-)?totals?|(?:zwischen|gesamt)?summe|gesamt|totale|totaal|[合小][計计])"
_NAME = re.compile(f"(?:{_WORD}|sum|somme) ?:?", re.IGNORECASE)
# As in “Travel total” and “Total due”, but a supplier can have such a name too.
_NAME_WITH_MORE = re.compile(f"{_WORD}:? .{{1,60}}|.{{1,60}} {_WORD} ?:?", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")


def find_totals(rows: list[Row]) -> Iterator[Note]:
    """A total is called one by its first text, which stands before its sums. A remark never makes it one."""
    named = {at: label for at, row in enumerate(rows) if at and (label := _label(row))}

    @cache
    def running_sums(index: int, reader: Column | None) -> list[Number]:
        terms = (0 if at in named else _amount(row.cells[index], reader) for at, row in enumerate(rows))
        return list(accumulate(terms, initial=0))

    def adds_up(at: int, index: int, reader: Column | None, starts: list[int]) -> bool:
        total, sums = _amount(rows[at].cells[index], reader), running_sums(index, reader)
        slack = min(Decimal("0.005") * (at + 1), Decimal("0.1"))  # a file may have rounded each row to cents
        return bool(total) and any(-slack <= sums[at] - sums[start] - total <= slack for start in starts)

    # With no reader, texts count as 0, as they do in a workbook's own sum.
    readers = [None, Column([], [], None, "en"), Column([], [], None, "de")]
    after_total = 0
    for at, (place, is_alone) in named.items():
        number, cells, _ = rows[at]
        starts = [start for start in (0, after_total) if is_alone or at - start > 1]
        figures = [n for n, cell in enumerate(cells) if is_figure(cell) and re.search("[1-9]", str(cell))]
        adding = [any(adds_up(at, n, reader, starts) for reader in readers) for n in figures if n > place]
        is_plain = is_alone and _NAME.fullmatch(str(cells[place]))
        # Beside the sum, a plain total with empty cells may hold a count or a year.
        if (all(adding) and (adding or is_plain)) or (is_plain and any(adding) and None in cells):
            after_total = at + 1
            yield Note(number, "not-data", "It is a total of the rows above it.")
        elif is_alone and adding:
            message = "It looks like a total, but is not the sum of the rows above it."
            yield Note(number, "ambiguous" if is_plain else "suspect", message)


def _label(row: Row) -> tuple[int, bool] | None:
    """Where the row is called a total, and whether it has nothing else but figures after that."""
    words = (n for n, cell in enumerate(row.cells) if type(cell) is str and _LETTER.search(cell))
    texts = (n for n in words if row.cells[n] not in ERRORS)
    if (place := next(texts, None)) is None:
        return None
    label, is_alone = str(row.cells[place]), next(texts, None) is None and not any(row.cells[:place])
    return (
        (place, is_alone)
        if _NAME.fullmatch(label) or (is_alone and _NAME_WITH_MORE.fullmatch(label))
        else None
    )


def _amount(cell: Cell, reader: Column | None) -> Number:
    try:
        return cell if is_number(cell) else reader.number(str(cell)) if reader else 0
    except ValueError:
        return 0  # so that one “TBC” among the amounts hides no total
