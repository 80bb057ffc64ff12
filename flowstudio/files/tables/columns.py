"""What a column holds. It is numbers, dates or yes and no only if every filled cell is; else it is text."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from flowstudio.files.tables.grid import ERRORS, Cell
from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import AmbiguousError, read_date, read_number
from flowstudio.language.values import Json, Number, is_number

CURRENCY_SIGNS = "$€£¥₹"
_SIGN = f"[{CURRENCY_SIGNS}]?"
_AMOUNT = re.compile(rf"\(?[-−+]?\s?{_SIGN}\s?[-−]?(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)\s?{_SIGN}[-+)]?")
_CURRENCY_CODE = re.compile(r"^[A-Z]{3} (?=.*[.,]\d\d$)|(?<=\d) [A-Z]{3}$")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9][0-9]?)?")  # most numbers, which are read faster
# Only with a sign in the exponent, since 12E3 is more often a code.
_SCIENTIFIC = re.compile(r"-?\d(?:[.,](?P<fraction>\d{1,20}))?E(?P<exponent>[+-]\d\d)", re.IGNORECASE)
# A leading zero, a phone number, “18+”, a network address or a date.
_CODE = re.compile(r"0\d.*|\+[\d\s]{7,}|\d+\+|\d+(\s\d+){2,}|\d+(\.\d+){3,}|\d\d?\.\d\d?\.\d+")
# The spellings that show which format they are in, by a locale that has that format.
_NUMBER_FORMATS = {
    "en": re.compile(r".*(\.\d{1,2}|\.\d{4,}|,\d{3}[.,]\d+)|(0|\d{4,})\.\d+"),
    "de": re.compile(r".*(,\d{1,2}|,\d{4,}|\.\d{3}[.,]\d+)|(0|\d{4,}),\d+"),
}
_DATE_FORMATS = {
    "en-GB": re.compile(r"(1[3-9]|[23]\d)[/-] ?\d\d?[/-] ?\d{4}"),
    "en-US": re.compile(r"\d\d?[/-] ?(1[3-9]|[23]\d)[/-] ?\d{4}"),
}
_SHORT_YEAR = re.compile(r"(\d\d?/\d\d?/|\d\d\.\d\d\.|\d\d?\.?[ -][^\W\d_]{3,}\.?[ -])(\d\d)")


class OddFormatError(ValueError):
    """The cell is written in another format than the one that was chosen."""


def is_figure(cell: Cell) -> bool:
    if type(cell) is str:
        return len(cell) < 100 and bool(_AMOUNT.fullmatch(_CURRENCY_CODE.sub("", cell)))
    return is_number(cell)


def amounts(cells: list[Cell]) -> list[Number]:
    """For checking a total. What is no number counts as 0, so that one “TBC” hides no total."""
    cells = [_CURRENCY_CODE.sub("", cell[:100]) if type(cell) is str else cell for cell in cells]
    column = Column(cells, None)

    def amount(text: str) -> Number:
        try:
            return column.number(text)
        except ValueError as error:
            return amount(re.sub("[.,]", "", text)) if isinstance(error, AmbiguousError) else 0

    return [cell if is_number(cell) else amount(spell(cell)) for cell in cells]


def _digits(text: str) -> str | None:
    found = _AMOUNT.fullmatch(text) if len(text) < 100 else None
    is_amount = found and not _CODE.fullmatch(text) and text.startswith("(") == text.endswith(")")
    return found["digits"] if found and is_amount else None


def _shown(formats: dict[str, re.Pattern[str]], texts: list[str]) -> str | None:
    """The one format that the texts show, if there is one."""
    seen = [locale for locale, spelling in formats.items() if any(map(spelling.fullmatch, texts))]
    return seen[0] if len(seen) == 1 else None


def _require(chosen: str | None, formats: dict[str, re.Pattern[str]], text: str) -> None:
    if chosen and _shown(formats, [text]) not in (None, chosen):
        raise OddFormatError("is not written in the chosen format")


class Column:
    """The `chosen` locale settles 1,200 and 03/04/2026. With none, the column's other cells may."""

    def __init__(self, cells: list[Cell], chosen: str | None, separator: str | None = None) -> None:
        self._cells = cells
        self._separator = separator
        self._chosen = chosen
        self._texts = list({cell for cell in cells if type(cell) is str} - ERRORS)
        self._number_format = self._date_format = None  # of the chosen locale, if it says
        with suppress(AmbiguousError):
            self._number_format = "en" if read_number("1,200", chosen) == 1200 else "de"
            self._date_format = "en-GB" if read_date("1/2/2000", chosen) == "2000-02-01" else "en-US"

    @cached_property
    def number_locale(self) -> str | None:
        if self._number_format:
            return self._chosen
        own = list(filter(None, map(_digits, self._texts)))
        locale = _shown(_NUMBER_FORMATS, own)
        if self._separator == "," and locale != "de" and not any("," in digits for digits in own):
            return "en"  # where commas separate cells, a point is a decimal point
        # Whoever writes 12,50 does not write 1.2 as 1,200, so two people have been at this column.
        padded = re.compile(rf"[1-9]\d{{0,2}}[{'.' if locale == 'en' else ','}]\d\d0")
        is_mixed = any(map(padded.fullmatch, own)) and not all(re.search(r"[.,]\d{3}$", text) for text in own)
        return None if is_mixed else locale

    @cached_property
    def _date_locale(self) -> str | None:
        return self._chosen if self._date_format else _shown(_DATE_FORMATS, self._texts) or self._chosen

    def require_chosen_format(self, text: str) -> None:
        _require(self._number_format, _NUMBER_FORMATS, re.sub(r"[^\d.,]", "", text).strip("."))

    def number(self, text: str) -> Number:
        if not self._number_format and (plain := _PLAIN.fullmatch(text)):
            return Decimal(text) if plain[1] else int(text)
        text = normalized("NFKC", text) if re.search("[０-９]", text) else text
        # Excel saves a long id as 1.23457E+15, and those digits are gone.
        found = _SCIENTIFIC.fullmatch(text)
        if found and int(found["exponent"]) <= max(len(found["fraction"] or ""), 10):
            number = Decimal(text.replace(",", "."))
            return int(number) if number == int(number) else number
        if (digits := _digits(text)) is None:
            raise ValueError("must be a number")
        self.require_chosen_format(digits)
        signed = ("-" if re.search("[-−(]", text) else "") + digits
        return read_number(signed, self.number_locale if re.search(r"[.,]\d{3}$", digits) else None)

    def date(self, text: str) -> str:
        if self._chosen and (short := _SHORT_YEAR.fullmatch(text)):
            text = short[1] + ("20" if short[2] < "69" else "19") + short[2]  # as POSIX reads such a year
        _require(self._date_format, _DATE_FORMATS, text)
        return read_date(text, self._date_locale)

    def values(self) -> list[Json | ValueError]:
        """A cell that is an error, could mean two things or is in an odd format gives that in its place."""
        kinds = {type(cell) for cell in self._cells} - {str, type(None)}
        signs = {sign for sign in CURRENCY_SIGNS if any(sign in text for text in self._texts)}
        read = (
            (kinds <= {int, Decimal} and len(signs) < 2 and self._all(self.number))
            or (not kinds and self._all(self.date))
            or (kinds <= {bool} and self._all(_yes_or_no))
        )
        values: dict[str, Json | ValueError] = dict.fromkeys(ERRORS, ValueError("is an error, not a value"))
        values |= read or {}
        is_text = not read and bool(self._texts or (bool in kinds and len(kinds) > 1))
        cells = [spell(cell) if is_text and cell is not None else cell for cell in self._cells]
        return [values.get(cell, cell) if type(cell) is str else cell for cell in cells]

    def _all(self, read: Callable[[str], Json]) -> dict[str, Json | ValueError] | None:
        """Each text's value. None if one has none, or if two would become the same, as 4000.1 and 4000.10."""
        values: dict[str, Json | ValueError] = {}
        for text in self._texts:
            try:
                values[text] = read(text)
            except (AmbiguousError, OddFormatError) as error:
                values[text] = error
            except ValueError:
                return None
        spellings: dict[str, object] = {spell(cell): cell for cell in self._cells if is_number(cell)}
        if not spellings and all(isinstance(value, OddFormatError) for value in values.values()):
            return None  # codes such as 1.2, rather than amounts
        spellings |= {text.casefold(): value for text, value in values.items()}
        return values if len(set(spellings.values())) == len(spellings) else None


def _yes_or_no(text: str) -> bool:
    return bool(("false", "true").index(text.casefold()))
