"""Reads the one value of a field that is no list and no group."""

import re
from collections.abc import Callable
from typing import TypeAlias, assert_never

from flowstudio.language.fields import ItemField
from flowstudio.language.money import decimals_in, places_of
from flowstudio.language.templates import spell
from flowstudio.language.text_formats import read_text
from flowstudio.language.typed_text import read_date, read_number, read_yes_or_no
from flowstudio.language.values import Json, Number, is_number, same

# Given the type ("file" or "person") and the text, gives the value to keep, or raises ValueError.
Confirm: TypeAlias = Callable[[str, str], str]


def read_value(field: ItemField, value: Json, locale: str | None, confirm: Confirm | None) -> Json:
    """Raises ValueError, whose message completes a sentence that starts with the field's label."""
    # Anything but text and numbers is no spelling of a value, and reads as none.
    text = value if type(value) is str else str(value) if is_number(value) else ""
    match field.type:
        case "number":
            return value if is_number(value) else read_number(text, locale, field.currency)
        case "boolean":
            return value if type(value) is bool else read_yes_or_no(text)
        case "date":
            return read_date(text, locale)
        case "choice":
            return (_choose_several if field.several else choose)(field.options or [], value)
        case "text" if text:
            return read_text(text, field.format) if field.format else text
        case "file" | "person" if text:
            return confirm(field.type, text.strip()) if confirm else text.strip()
        case "text":
            raise ValueError("must be text")
        case "file" | "person" | "list":
            raise ValueError(f"must be a {field.type}")
        case "object":
            raise ValueError("must be a group of values")
        case other:
            assert_never(other)


def choose(options: list[Json], value: Json) -> Json:
    """The option that the value names, whatever its letter case; else ValueError."""
    for option in options:
        if same(option, value):
            return option
    if type(value) is str or is_number(value):
        wanted = spell(value).strip().casefold()
        close = [option for option in options if spell(option).strip().casefold() == wanted]
        if len(close) == 1:
            return close[0]
    offered = ", ".join(f"“{spell(option)}”" for option in options[:20])
    raise ValueError(f"must be one of {offered}{' …' if len(options) > 20 else ''}")


def _choose_several(options: list[Json], value: Json) -> list[Json]:
    """In the order of the options. One text, such as a spreadsheet's cell, may list several."""
    if type(value) is not list:
        try:
            return [choose(options, value)]
        except ValueError:
            if type(value) is not str:
                raise
        value = [part for part in re.split("[;\n]" if ";" in value else "[,\n]", value) if part.strip()]
    chosen = {choose(options, item) for item in value}
    return [option for option in options if option in chosen]


def check_number(field: ItemField, number: Number, *, as_money: bool) -> None:
    """Checks the decimals, and the sign of money. `field_limits` has the limits that a field states."""
    currency = field.currency if as_money else None
    # A limit that is another field may be left empty, and must not then let a negative amount in.
    if currency and number < 0 and not is_number(field.min):
        raise ValueError("must not be negative")
    if decimals := decimals_in(number):
        places = places_of(currency) if field.places is None and currency else field.places
        if places is not None and decimals > places:
            most = f"have at most {places} decimal{'s' if places > 1 else ''}"
            raise ValueError(f"must {most if places else 'be a whole number'}")
