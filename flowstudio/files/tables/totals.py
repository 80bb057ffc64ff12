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
    def readings(index: int) -> list[tuple[list[Number], list[Number]]]:
        """The column's amounts and their running sums, in each way that it may have been added up."""
        found = []
        for locale in ("en", "de"):
            column = Column([], [], None, locale)
            amounts = [_amount(row.cells[index], column) for row in rows]
            summed = [0 if at in named else amount for at, amount in enumerate(amounts)]
            # A spreadsheet's own sum passes over amounts that were typed as text, such as £85.
            bare = [
                0 if re.search(r"[^\d.,-]", str(row.cells[index])) else n
                for row, n in zip(rows, summed, strict=True)
            ]
            found += [(amounts, list(accumulate(terms, initial=0))) for terms in (summed, bare)]
        return found

    previous = 0
    for at, (label, is_alone, figures) in named.items():
        is_plain = is_alone and _NAME.fullmatch(label)
        slack = min(Decimal("0.005") * (at + 1), Decimal("0.1"))  # a file may have rounded each row to cents
        adding = [
            any(
                abs(sums[at] - sums[since] - amounts[at]) <= slack and (is_alone or at - since > 1)
                for amounts, sums in readings(index)
                for since in (0, previous)
                if amounts[at]
            )
            for index in figures
        ]
        if (all(adding) and (adding or is_plain)) or (is_plain and any(adding) and None in rows[at].cells):
            previous = at
            yield Note(rows[at].number, "not-data", "It is a total of the rows above it.")
        elif is_alone and adding:
            message = "It looks like a total, but is not the sum of the rows above it."
            yield Note(rows[at].number, "ambiguous" if is_plain else "suspect", message)


def _label(row: Row) -> tuple[str, bool, list[int]] | None:
    """The name, whether the row has nothing else but sums, and which of those are not zero."""
    texts = (
        n
        for n, cell in enumerate(row.cells)
        if type(cell) is str and cell not in ERRORS and _LETTER.search(cell)
    )
    if (at := next(texts, None)) is None:
        return None
    label, is_alone = str(row.cells[at]), next(texts, None) is None and not any(row.cells[:at])
    if not (_NAME.fullmatch(label) or (is_alone and _NAME_WITH_MORE.fullmatch(label))):
        return None
    return (
        label,
        is_alone,
        [
            n
            for n, cell in enumerate(row.cells)
            if n > at and is_figure(cell) and re.search("[1-9]", str(cell))
        ],
    )


def _amount(cell: Cell, column: Column) -> Number:
    try:
        return cell if is_number(cell) else column.number(str(cell))
    except ValueError:
        return 0  # so that one “TBC” among the amounts hides no total
