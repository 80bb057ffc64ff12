"""Converts declared values to their types, once, as they come in. What is not declared is dropped."""

from collections.abc import Callable
from typing import TypeAlias, assert_never

from flowstudio.language.faults import Fault, FaultsError, fault, pointer
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.money import decimals_in, places_of
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import read_date, read_number, read_yes_or_no
from flowstudio.language.values import (
    Json,
    JsonObject,
    Number,
    TooLargeError,
    is_number,
    json_type,
    measure,
    same,
)

_MAX_FAULTS = 100

# Given the type ("file" or "person") and the text, gives the value to keep, or raises ValueError.
Confirm: TypeAlias = Callable[[str, str], str]


def convert(
    fields: list[NamedField] | None,
    data: Json,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
    entered: bool = True,
) -> JsonObject:
    """With no `fields`, any object passes as it is.

    Money that was `entered` from outside must not be negative or finer than its currency, unless its field
    allows it. What a flow or an agent worked out is held only to the `min` and `places` that a field states.
    """
    if type(data) is not dict:
        raise FaultsError([fault("bad-input", "", f"Expected named values, but got {json_type(data)}.")])
    converter = _Converter(locale, confirm, entered)
    converted = data if fields is None else converter.group(fields, data, "", "", None)
    converter.close(converted)
    return converted


def convert_value(
    field: ItemField,
    value: Json,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
    entered: bool = True,
) -> Json:
    converter = _Converter(locale, confirm, entered)
    name = field.name if isinstance(field, NamedField) else "The value"
    converted = converter.value(field, value, "", field.label or name, None)
    converter.close(converted)
    return converted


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


class _Converter:
    def __init__(self, locale: str | None, confirm: Confirm | None, entered: bool) -> None:
        self.locale = locale
        self.confirm = confirm
        self.entered = entered
        self.faults: list[Fault] = []

    def close(self, converted: Json) -> None:
        try:
            measure(converted)
        except TooLargeError as error:
            self.refuse("", str(error))
        if self.faults:
            raise FaultsError(self.faults)

    def refuse(self, at: str, message: str) -> None:
        if len(self.faults) < _MAX_FAULTS:
            self.faults.append(fault("bad-input", at, message))

    def group(
        self, fields: list[NamedField], data: JsonObject, at: str, within: str, prefilled: Json
    ) -> JsonObject:
        converted = {}
        for field in fields:
            label = within + (field.label or field.name)
            inner = prefilled.get(field.name) if type(prefilled) is dict else None
            value = self.value(field, data.get(field.name), at + pointer(field.name), label, inner)
            if value is not None:
                converted[field.name] = value
        return converted

    def value(self, field: ItemField, value: Json, at: str, label: str, prefilled: Json) -> Json:
        """`prefilled` is this value's part of the default of a list or a group around it."""
        locale = self.locale
        prefilled = field.default if prefilled is None else prefilled
        if value is None or (_is_blank(value) and field.type != "text"):
            # The author wrote the default, so the sender's locale has no say in it.
            value, locale = field.default, None
        if value is None or _is_blank(value):
            if field.required:
                self.refuse(at, f"“{label}” is required.")
            return value if field.type == "text" else None
        if field.items and type(value) is list:
            rows = dict(enumerate(prefilled)) if type(prefilled) is list else {}
            return [
                self.value(field.items, item, at + pointer(n), f"{label}, item {n + 1}", rows.get(n))
                for n, item in enumerate(value)
            ]
        if field.fields is not None and type(value) is dict:
            return self.group(field.fields, value, at, f"{label}: ", prefilled)
        try:
            converted = self._single(field, value, locale)
            if field.type == "number":
                # Nobody entered a default, even where a form sends it back.
                is_default = same(converted, prefilled) or same(value, prefilled)
                _check_number(field, converted, as_money=self.entered and not is_default)
            return converted
        except ValueError as error:
            given = json_type(value) if type(value) in (list, dict) else f"“{spell(value)[:80]}”"
            self.refuse(at, f"“{label}” {error}. It was given as {given}.")
            return None

    def _single(self, field: ItemField, value: Json, locale: str | None) -> Json:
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
                return choose(field.options or [], value)
            case "text" if text:
                return text
            case "file" | "person" if text:
                return self.confirm(field.type, text.strip()) if self.confirm else text.strip()
            case "text":
                raise ValueError("must be text")
            case "file" | "person" | "list":
                raise ValueError(f"must be a {field.type}")
            case "object":
                raise ValueError("must be a group of values")
            case other:
                assert_never(other)


def _check_number(field: ItemField, number: Number, *, as_money: bool) -> None:
    currency = field.currency if as_money else None
    least = 0 if field.min is None and currency else field.min
    if least is not None and number < least:
        raise ValueError(f"must be at least {spell(least)}" if least else "must not be negative")
    if decimals := decimals_in(number):
        places = places_of(currency) if field.places is None and currency else field.places
        if places is not None and decimals > places:
            most = f"have at most {places} decimal{'s' if places > 1 else ''}"
            raise ValueError(f"must {most if places else 'be a whole number'}")


def _is_blank(value: Json) -> bool:
    return type(value) is str and not value.strip()
