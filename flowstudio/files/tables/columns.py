"""What a column holds. It is numbers, dates or yes and no only if every filled cell is; else it is text."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from flowstudio.files.tables.grid import Cell
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import AmbiguousError, read_date, read_number
from flowstudio.language.values import Json, is_number

CURRENCY_SIGNS = "$€£¥₹"
_SIGN = f"[{CURRENCY_SIGNS}]?"
_AMOUNT = re.compile(rf"\(?[-−]?{_SIGN}\s?[-−]?(?P<digits>[.,]?\d[\d.,'’\s]*?)\s?{_SIGN}[-)]?")
# Only with a sign in the exponent, since 12E3 is more often a code.
_SCIENTIFIC = re.compile(r"-?\d(?:[.,](?P<fraction>\d{1,20}))?E(?P<exponent>[+-]\d\d)", re.IGNORECASE)
# A leading zero, or groups with no decimals, as in a phone number or a network address.
_CODE = re.compile(r"0\d.*|\d+(\s\d+){2,}|\d+(\.\d+){3,}")
_POINT = re.compile(r".*(\.\d{1,2}|\.\d{4,}|,\d{3}[.,]\d+)|(0|\d{4,})\.\d+")
_COMMA = re.compile(r".*(,\d{1,2}|,\d{4,}|\.\d{3}[.,]\d+)|(0|\d{4,}),\d+")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/-] ?(\d\d?)[/-] ?\d{4}")


def number_locale(cells: Iterable[Cell]) -> str | None:
    """A locale that writes numbers as those cells do whose meaning is plain."""
    digits = [found for cell in cells if type(cell) is str and (found := _digits(cell))]
    seen = {locale for locale, form in (("en", _POINT), ("de", _COMMA)) if any(map(form.fullmatch, digits))}
    return seen.pop() if len(seen) == 1 else None


def date_locale(cells: Iterable[Cell]) -> str | None:
    """A locale that orders day and month as those cells do whose meaning is plain."""
    pairs = [found for cell in cells if type(cell) is str and (found := _DAY_AND_MONTH.fullmatch(cell))]
    seen = {
        locale for locale, day in (("en-GB", 1), ("en-US", 2)) if any(int(one[day]) > 12 for one in pairs)
    }
    return seen.pop() if len(seen) == 1 else None


def is_figure(cell: Cell) -> bool:
    return is_number(cell) or (type(cell) is str and _AMOUNT.fullmatch(cell) is not None)


def typed(cells: list[Cell], *, numbers: str | None, dates: str | None) -> list[Json | AmbiguousError]:
    """`numbers` and `dates` are locales. A cell that could mean two things gives its error in its place."""
    readers: list[Callable[[Cell], Json]] = [
        lambda cell: _number(cell, numbers),
        lambda cell: read_date(spell(cell), dates),
        _yes_or_no,
    ]
    if len({sign for cell in cells if type(cell) is str for sign in CURRENCY_SIGNS if sign in cell}) > 1:
        readers = []  # amounts in several currencies are not one kind of number
    for read in readers:
        try:
            return [None if cell is None else _or_doubt(read, cell) for cell in cells]
        except ValueError:
            continue
    return [None if cell is None else spell(cell) for cell in cells]


def _or_doubt(read: Callable[[Cell], Json], cell: Cell) -> Json:
    try:
        return read(cell)
    except AmbiguousError as error:
        return error


def _digits(text: str) -> str | None:
    found = _AMOUNT.fullmatch(text) if len(text) < 100 else None
    if not found or _CODE.fullmatch(text) or text.startswith("(") != text.endswith(")"):
        return None
    return found["digits"] if found["digits"][-1].isdecimal() and not _is_date(text) else None


def _is_date(text: str) -> bool:
    return re.fullmatch(r"\d\d?\.\d\d?\.\d+", text) is not None


def _number(cell: Cell, locale: str | None) -> Json:
    if is_number(cell):
        return cell
    if type(cell) is str:
        cell = normalized("NFKC", cell) if re.search("[０-９]", cell) else cell
        # Excel saves a long id as 1.23457E+15, and those digits are gone.
        if (found := _SCIENTIFIC.fullmatch(cell)) and int(found["exponent"]) <= max(
            len(found["fraction"] or ""), 10
        ):
            number = Decimal(cell.replace(",", "."))
            return int(number) if number == int(number) else number
    if type(cell) is not str or (digits := _digits(cell)) is None:
        raise ValueError
    return read_number(("-" if re.search("[-−(]", cell) else "") + digits, locale)


def _yes_or_no(cell: Cell) -> bool:
    if spell(cell).casefold() not in ("true", "false"):
        raise ValueError
    return spell(cell).casefold() == "true"
