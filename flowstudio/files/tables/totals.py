"""Rows that add up the rows above them. Taken for data, each would pay everything again."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from itertools import accumulate

from flowstudio.files.tables.columns import is_figure, typed
from flowstudio.files.tables.grid import Cell, Row
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language.values import Number, is_number

_STEM = re.compile("tota|sum|somme|gesamt|[計计]")  # a quick first look
_WORD = (
    "(?:(?:grand |sub[- ]?|sous-)?totals?|(?:zwischen|gesamt)?summe|sum|gesamt|totale|totaal|somme"
    "|[合小][計计])"
)
_NAME = re.compile(f"{_WORD} ?:?")
# As in “Travel total” and “Total due”, but a supplier can have such a name too.
_NAME_WITH_MORE = re.compile(f"{_WORD}:? .{{1,60}}|.{{1,60}} {_WORD} ?:?")
_HALF_A_CENT = Decimal("0.005")
_MOST_SLACK = Decimal("0.1")


def without_totals(rows: list[Row], locale_of: Callable[[int], str | None]) -> list[Row]:
    """A total must be called one, and be one. `locale_of` tells how a column writes its numbers."""
    named = [at for at, row in enumerate(rows) if at and _is_named(row, _NAME, _NAME_WITH_MORE)]
    if not named:
        return rows
    usual, totals = _usually_filled(rows, set(named)), list[int]()
    readings = cache(lambda index: _readings([row.cells[index] for row in rows], locale_of(index)))
    for at in named:
        row, is_last = rows[at], at == len(rows) - 1
        has_gaps, is_plain = any(row.cells[index] is None for index in usual), _is_named(row, _NAME)
        if not (has_gaps or (is_plain and (is_last or at > 1))):
            continue
        figures = [index for index, cell in enumerate(row.cells) if _is_telling(cell)]
        adding = (any(one.adds_up(at, totals) for one in readings(index)) for index in figures)
        # Beside the sum, a last row may hold a count or a year.
        is_closing = is_last and is_plain and has_gaps
        is_nil = is_closing and not figures and any(map(is_figure, row.cells))  # books that balance
        if is_nil or (figures and (any if is_closing else all)(adding)):
            totals.append(at)
        elif figures and is_closing:
            raise UnreadableFileError(
                f"Row {row.number} looks like a total, but is not the sum of the rows above it. "
                "Remove it, or fill in its empty cells."
            )
    left_out = set(totals)
    return [row for at, row in enumerate(rows) if at not in left_out]


def _is_named(row: Row, *names: re.Pattern[str]) -> bool:
    texts = [cell.casefold() for cell in row.cells if type(cell) is str]
    return bool(_STEM.search(" ".join(texts))) and any(name.fullmatch(one) for one in texts for name in names)


def _is_telling(cell: Cell) -> bool:
    """A zero shows nothing, since any column of zeros adds up."""
    return bool(_amount(cell, "en") or _amount(cell, "de"))


def _usually_filled(rows: list[Row], named: set[int]) -> list[int]:
    others = [row.cells for at, row in enumerate(rows) if at not in named]
    gaps = (column.count(None) for column in zip(*others, strict=True))
    return [index for index, count in enumerate(gaps) if count * 10 <= len(others)]


class _Reading:
    """A column's running sums."""

    def __init__(self, amounts: list[Number], summed: list[Number]) -> None:
        self._amounts, self._sums = amounts, list(accumulate(summed, initial=0))
        self._in_totals: list[Number] = [0]  # what the first so many totals put into the sums

    def adds_up(self, at: int, totals: list[int]) -> bool:
        """The rows since the last total, or all of them. A file may have rounded each to cents."""
        sums, total = self._sums, self._amounts[at]
        for one in totals[len(self._in_totals) - 1 :]:
            self._in_totals.append(self._in_totals[-1] + sums[one + 1] - sums[one])
        slack = min(_HALF_A_CENT * (at + 1), _MOST_SLACK) if isinstance(total, Decimal) else Decimal(0)
        before = (sums[totals[-1] + 1] if totals else 0, self._in_totals[-1])
        return bool(total) and any(-slack <= sums[at] - one - total <= slack for one in before)


def _readings(cells: list[Cell], locale: str | None) -> list[_Reading]:
    """Cell by cell, so that one “TBC” among the amounts hides no total."""
    readings = []
    for one in [locale] if locale else ["en", "de"]:
        amounts = [_amount(cell, one) for cell in cells]
        # A spreadsheet's own sum passes over amounts that were typed as text.
        bare = [amount if _is_bare(cell) else 0 for cell, amount in zip(cells, amounts, strict=True)]
        if any(bare):
            readings.append(_Reading(amounts, bare))
        readings.append(_Reading(amounts, amounts))
    return readings


def _amount(cell: Cell, locale: str) -> Number:
    (value,) = typed([cell], numbers=locale, dates=None) if is_figure(cell) else [0]
    return value if is_number(value) else 0


def _is_bare(cell: Cell) -> bool:
    return type(cell) is not str or re.fullmatch(r"-?[\d.,]+", cell) is not None
