"""Numbers, dates and yes or no, as people type them. Each reader raises ValueError, saying what to mend."""

import re
from datetime import UTC, date
from decimal import Decimal
from typing import TYPE_CHECKING

from flowstudio.language.codec import is_too_long
from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.moments import parse_date
from flowstudio.language.normal_forms import normalized
from flowstudio.language.values import Number

if TYPE_CHECKING:
    from babel import Locale

_YES_OR_NO = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([,.])\d{3}")
_YEAR_FIRST = re.compile(r"(\d{4})([/.-])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4})")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,})\.?"
_NAMED_MONTH = [
    re.compile(rf"{first}[ -]{second},?[ -](?P<year>\d{{4}})")
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_NO_DATE = "must be a date, such as 2026-04-30"
_SERIAL_DATE = re.compile(r"[1-9]\d{4}(?:[.,]\d+)?")


class AmbiguousError(ValueError):
    """Only a locale could settle it."""


def read_yes_or_no(text: str) -> bool:
    try:
        return _YES_OR_NO[text.strip().casefold()]
    except KeyError:
        raise ValueError("must be yes or no") from None


def read_number(text: str, locale: str | None = None, currency: str | None = None) -> Number:
    if len(text) > 2 * MAX_NUMBER_DIGITS:
        raise ValueError(f"must be a number of at most {MAX_NUMBER_DIGITS} digits")
    digits = text.translate({0x2212: "-", 0x2019: "'", 0xA0: " ", 0x202F: " ", 0x2009: " "}).strip()
    if currency:
        digits = _without_currency(digits, currency, locale)
    sign = "-" if digits.startswith("-") else ""
    digits = digits[1:].lstrip() if digits.startswith(("-", "+")) else digits

    if ambiguous := _EITHER_WAY.fullmatch(digits):
        mark = _decimal_mark(locale)
        if mark is None:
            whole, fraction = digits.split(ambiguous[1])
            decimal = f"{whole}.{fraction.rstrip('0') if fraction.endswith('0') else fraction + '0'}"
            raise AmbiguousError(f"could mean two numbers. Write {whole}{fraction} or {decimal.rstrip('.')}")
    else:
        last = max(",.", key=digits.rfind)
        mark = last if digits.count(last) == 1 else None
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    if _GROUPED.fullmatch(whole):
        whole = re.sub(r"\D", "", whole)
    if not (whole + fraction).isdecimal():
        raise ValueError(f"must be a number, in {currency}" if currency else "must be a number")
    number = Decimal(f"{sign}{whole}.{fraction}") if fraction else int(sign + whole)
    if is_too_long(number):
        raise ValueError(f"must be a number of at most {MAX_NUMBER_DIGITS} digits")
    return number


def read_date(text: str, locale: str | None = None) -> str:
    """Gives ISO 8601 text."""
    text = " ".join(normalized("NFKC", text).split())
    if parse_date(text, UTC):
        return text.replace(" ", "T")
    year, month, day = _date_parts(text, locale)
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise ValueError("is not a day in the calendar") from None


def _date_parts(text: str, locale: str | None) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.fullmatch(text):
        return int(found[1]), int(found[3]), int(found[4])
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        # Wherever dates are written with dots, the day comes first.
        if found[2] == "." or first > 12 or first == second:
            return year, second, first
        if second > 12:
            return year, first, second
        known = _locale(locale)
        pattern = known.date_formats["short"].pattern if known else ""
        # Where the year comes first, as in Sweden and Canada, nothing says what comes first when it does not.
        if pattern.find("y") <= pattern.find("d"):
            day_first, other = f"{year}-{second:02}-{first:02}", f"{year}-{first:02}-{second:02}"
            raise AmbiguousError(f"could mean two dates. Write {day_first} or {other}")
        return (year, second, first) if pattern.find("d") < pattern.find("M") else (year, first, second)
    for form in _NAMED_MONTH:
        if found := form.fullmatch(text):
            return int(found["year"]), _month(found["month"], locale), int(found["day"])
    # Not converted: spreadsheets count from 1900 or from 1904, and 30426 may be 030426 without its zero.
    if _SERIAL_DATE.fullmatch(text):
        raise ValueError(
            f"{_NO_DATE}. A spreadsheet saves such a number for a cell that has lost its date format. "
            "Format the column as dates, and save the file again"
        )
    raise ValueError(_NO_DATE)


def _month(name: str, locale: str | None) -> int:
    for known in filter(None, (_locale(locale), _locale("en"))):
        names = known.months["format"]["wide"].items()
        months = [number for number, full in names if full.casefold().startswith(name.casefold())]
        if len(months) == 1:
            return int(months[0])
    raise ValueError(_NO_DATE)


def _without_currency(text: str, currency: str, locale: str | None) -> str:
    """Only the field's own currency is dropped: "$5" is no amount of euros."""
    from babel.numbers import get_currency_symbol

    signs = {get_currency_symbol(currency, known) for known in (_locale(locale), "en") if known}
    for sign in sorted(signs | {currency}, key=len, reverse=True):
        if found := re.fullmatch(rf"(-?){re.escape(sign)}(.*)|(.*){re.escape(sign)}", text, re.IGNORECASE):
            return "".join(part.strip() for part in found.groups(""))
    return text


def _decimal_mark(locale: str | None) -> str | None:
    from babel.numbers import get_decimal_symbol

    known = _locale(locale)
    return get_decimal_symbol(known) if known else None


def _locale(tag: str | None) -> "Locale | None":
    if not tag:
        return None
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return None
