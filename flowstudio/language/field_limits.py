"""Holds a number, a date or a list's length to a lowest or highest value."""

from datetime import tzinfo
from typing import Literal

from flowstudio.language.fields import ItemField
from flowstudio.language.moments import parse_date
from flowstudio.language.money import show_money
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_number

Side = Literal["min", "max"]

_DAY_LENGTH = len("2026-04-30")


def breach(
    field: ItemField, value: Json, side: Side, limit: Json, name: str | None, zone: tzinfo
) -> str | None:
    """Says how the value must be, if it is past the limit. `name` is what the limit is called."""
    if field.type == "date":
        sign = _compare_dates(value, limit, zone)
    elif is_number(limit):
        amount = len(value) if field.is_counted else value
        sign = (amount > limit) - (amount < limit)
    else:
        return None
    if sign != (-1 if side == "min" else 1):
        return None
    shown = show_money(limit, field.currency) if field.currency and side == "max" else spell(limit)
    most = "at least" if side == "min" else "at most"
    if field.is_counted:
        noun = ("choice" if field.several else "item") + ("" if limit == 1 else "s")
        return f"must have {most} {shown} {noun}"
    shown = f"{name} ({shown})" if name else shown
    if field.type == "date":
        return f"must not be {'before' if side == 'min' else 'after'} {shown}"
    return "must not be negative" if (side, limit, name) == ("min", 0, None) else f"must be {most} {shown}"


def _compare_dates(value: Json, limit: Json, zone: tzinfo) -> int:
    """A day without a time stands for all of that day."""
    own, other = parse_date(value, zone), parse_date(limit, zone)
    if own is None or other is None:
        return 0
    sign = (own > other) - (own < other)
    if _DAY_LENGTH not in (len(value), len(limit)):
        return sign
    try:
        return 0 if own.astimezone(zone).date() == other.astimezone(zone).date() else sign
    except OverflowError:
        return sign
