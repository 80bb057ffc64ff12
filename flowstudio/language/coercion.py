"""The door: declared values are converted here, once, and what is not declared stays outside."""

from collections.abc import Callable
from typing import TypeAlias, assert_never

from flowstudio.language.faults import Fault, FaultsError, fault, pointer
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import read_date, read_number, read_yes_or_no
from flowstudio.language.values import Json, JsonObject, TooLargeError, is_number, json_type, measure, same

_MOST_FAULTS = 100

# Given the type ("file" or "person") and the text, gives the value to keep, or raises ValueError.
Confirm: TypeAlias = Callable[[str, str], str]


def convert(
    fields: list[NamedField] | None, data: Json, *, locale: str | None = None, confirm: Confirm | None = None
) -> JsonObject:
    """With no `fields`, any object passes as it is."""
    if type(data) is not dict:
        raise FaultsError([fault("bad-input", "", f"Expected named values, but got {json_type(data)}.")])
    door = _Door(locale, confirm)
    converted = data if fields is None else door.group(fields, data, "", "")
    door.close(converted)
    return converted


def convert_value(
    field: ItemField, value: Json, *, locale: str | None = None, confirm: Confirm | None = None
) -> Json:
    door = _Door(locale, confirm)
    name = field.name if isinstance(field, NamedField) else "The value"
    converted = door.value(field, value, "", field.label or name)
    door.close(converted)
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


class _Door:
    def __init__(self, locale: str | None, confirm: Confirm | None) -> None:
        self.locale, self.confirm = locale, confirm
        self.faults: list[Fault] = []

    def close(self, converted: Json) -> None:
        try:
            measure(converted)
        except TooLargeError as error:
            self.refuse("", str(error))
        if self.faults:
            raise FaultsError(self.faults)

    def refuse(self, at: str, message: str) -> None:
        if len(self.faults) < _MOST_FAULTS:
            self.faults.append(fault("bad-input", at, message))

    def group(self, fields: list[NamedField], data: JsonObject, at: str, within: str) -> JsonObject:
        converted = {}
        for field in fields:
            label = within + (field.label or field.name)
            value = self.value(field, data.get(field.name), at + pointer(field.name), label)
            if value is not None:
                converted[field.name] = value
        return converted

    def value(self, field: ItemField, value: Json, at: str, label: str) -> Json:
        locale = self.locale
        if value is None or (_is_blank(value) and field.type != "text"):
            # The author wrote the default, so the sender's locale has no say in it.
            value, locale = field.default, None
        if value is None or _is_blank(value):
            if field.required:
                self.refuse(at, f"“{label}” is required.")
            return value if field.type == "text" else None
        if field.items and type(value) is list:
            return [
                self.value(field.items, item, at + pointer(n), f"{label}, item {n + 1}")
                for n, item in enumerate(value)
            ]
        if field.fields is not None and type(value) is dict:
            return self.group(field.fields, value, at, f"{label}: ")
        try:
            return self._single(field, value, locale)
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


def _is_blank(value: Json) -> bool:
    return type(value) is str and not value.strip()
