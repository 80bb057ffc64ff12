"""Sets of values, each as the bits of one integer.

The lowest bits are the values without order. Then come the numbers: each cut, and each gap around the cuts.
Every higher bit is a text, given out on first use, so a set with endlessly many texts is a negative integer.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import NamedTuple

from flowstudio.language.values import Json, Number, is_absent, is_number

ABSENT, TRUE, FALSE, LIST, OBJECT = (1 << bit for bit in range(5))
BOOLEANS = TRUE | FALSE
EVERYTHING = -1
_FIRST_NUMBER = 5


class Range(NamedTuple):
    """None is no end."""

    low: Number | None
    has_low: bool
    high: Number | None
    has_high: bool


class Cells:
    def __init__(self, cuts: Iterable[Number]) -> None:
        self._cuts = sorted({0, *cuts})
        self._bits = {cut: _FIRST_NUMBER + 2 * place + 1 for place, cut in enumerate(self._cuts)}
        self._first_text = _FIRST_NUMBER + 2 * len(self._cuts) + 1
        self._texts: dict[str, int] = {}
        self._by_places: dict[int, int] = {}
        self.numbers = (1 << self._first_text) - (1 << _FIRST_NUMBER)
        self.texts = -1 << self._first_text

    def of(self, value: Json) -> int:
        """The cell that holds the value."""
        if is_number(value):
            return 1 << (self._bits.get(value) or _FIRST_NUMBER + 2 * bisect_left(self._cuts, value))
        if type(value) is str:
            return 1 << self._texts.setdefault(value, self._first_text + len(self._texts))
        if type(value) is bool:
            return TRUE if value else FALSE
        return ABSENT if is_absent(value) else LIST if type(value) is list else OBJECT

    def is_cut(self, number: Number) -> bool:
        return number in self._bits

    def below(self, number: Number) -> int:
        return (self.of(number) - 1) & self.numbers

    def above(self, number: Number) -> int:
        return -(self.of(number) << 1) & self.numbers

    def same_type_as(self, value: Json) -> int:
        return self.numbers if is_number(value) else self.texts if type(value) is str else BOOLEANS

    def with_places(self, places: int) -> int:
        """The cells that hold a number with no more decimals than this."""
        if places not in self._by_places:
            scaled = [Fraction(cut) * 10**places for cut in self._cuts]
            cells = self.numbers
            for place, cut in enumerate(scaled):
                bit = _FIRST_NUMBER + 2 * place
                if cut.denominator != 1:
                    cells &= ~(2 << bit)
                if place and floor(scaled[place - 1]) + 1 >= cut:
                    cells &= ~(1 << bit)
            self._by_places[places] = cells
        return self._by_places[places]

    def ranges(self, cells: int) -> Iterator[Range]:
        """The numbers of a set, lowest first."""
        bits = (cells & self.numbers) >> _FIRST_NUMBER
        while bits:
            lowest = bits & -bits
            rest = (bits + lowest) & bits
            first, last = lowest.bit_length() - 1, (bits ^ rest).bit_length() - 1
            low = self._cuts[(first - 1) // 2] if first else None
            high = self._cuts[last // 2] if last < 2 * len(self._cuts) else None
            yield Range(low, first % 2 == 1, high, last % 2 == 1)
            bits = rest

    def named_texts(self, cells: int) -> list[str]:
        """Those of a set that the flow mentions."""
        return [text for text, bit in self._texts.items() if cells >> bit & 1]

    def a_number(self, cells: int, places: int | None) -> Number | None:
        """One of the set's: above zero and whole, if it can be."""
        step = Decimal(1).scaleb(-(2 if places is None else places))
        found: list[Number] = []
        for low, _, high, _ in self.ranges(cells):
            if low is not None:
                found += [floor(low) + 1, low, low + step]
            if high is not None:
                found += [floor(high), floor(high) - 1, high]
            if low is not None and high is not None:
                found.append(Decimal(low + high) / 2)
        fitting = [number for number in (100, *found) if self.of(number) & cells]
        return min(fitting, key=lambda number: (number <= 0, number != floor(number)), default=None)
