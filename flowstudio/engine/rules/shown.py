"""Whether a card showed the values of a call, and in which of its items.

Values are compared, not their origins. What stands in a list's item belongs to that item alone, so one
line's amount never goes with another line's account.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from flowstudio.engine.rules.records import Approval
from flowstudio.language.values import Json, is_absent, is_number, same

# A number that stands by itself, perhaps as money, and is no part of a date, a time or a code.
_NUMERAL = re.compile(
    r"(?<![\w.,:/-])(-?)(?:[A-Z]{0,3}[^\w\s.,:/-]|[A-Z]{3})?(\d+(?:,\d{3})*(?:\.\d+)?)(?![\w]|[.,:/-]\d)"
)


class Portion(NamedTuple):
    """What an approval can be spent on: its whole card, or one item of a list that the card showed."""

    on_list: str  # empty for the whole card
    item: str
    values: tuple[Json, ...]  # the card's own, then each item around this one, and last this one


def portions_showing(
    approval: Approval, wanted: Sequence[Json], items: Sequence[tuple[int, Json]]
) -> Iterator[Portion]:
    """The best first. `items` has the position and value of each for-each item around the call."""

    def shows(portion: Portion) -> bool:
        return all(_is_shown(value, portion.values, approval.words) for value in wanted)

    whole = Portion("", "", approval.shown)
    for position, item in items:
        for portion in _items_of(whole, approval.shown, position):
            if same(portion.values[-1], item) and shows(portion):
                yield portion
    if shows(whole):
        yield whole
    else:
        yield from filter(shows, _items_of(whole, approval.shown, items[0][0] if items else 0))


def _items_of(around: Portion, values: Sequence[Json], likely: int) -> Iterator[Portion]:
    """It begins each list at `likely`, so that a for-each finds its item without a search."""
    for number, entries in enumerate(found for found in _outside_lists(values) if type(found) is list):
        for step in range(len(entries)):
            position = (likely + step) % len(entries)
            entry = entries[position]
            portion = Portion(
                f"{around.on_list}/{number}", f"{around.item}/{number}.{position}", (*around.values, entry)
            )
            yield portion
            yield from _items_of(portion, [entry], likely)


def _outside_lists(values: Sequence[Json]) -> Iterator[Json]:
    """The values and all their members, without going into any list."""
    for value in values:
        yield value
        if type(value) is dict:
            yield from _outside_lists(list(value.values()))


def _is_shown(value: Json, values: Sequence[Json], words: str) -> bool:
    if is_absent(value):  # a group shows, too, which members it lacks
        return any(shown is None or type(shown) is dict for shown in _outside_lists(values))
    if any(same(value, shown) for shown in _outside_lists(values)):
        return True
    if type(value) is dict:
        return all(_is_shown(member, values, words) for member in value.values())
    if type(value) is list:  # a longer one could send the same value twice
        return len(value) == 1 and _is_shown(value[0], values, words)
    if is_number(value):
        return any(
            value == Decimal(sign + digits.replace(",", "")) for sign, digits in _NUMERAL.findall(words)
        )
    is_text = type(value) is str and bool(value.strip()) and value in words
    return is_text and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", words) is not None
