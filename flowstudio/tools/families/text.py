"""Changing, cutting, splitting and joining text."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.templates import spell
from flowstudio.language.typed_text import read_number
from flowstudio.language.values import Json, Number, too_large
from flowstudio.tools.declaration import ToolData
from flowstudio.tools.pure import NUMBER, TEXT, Locale, Whole, choice, locale_field, pure_tool

_CHANGES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "sentence": str.capitalize,
    "trim": lambda text: " ".join(text.split()),
}


def _text() -> Any:
    return Field(title="Text", description="The text to work on.")


class Change(ToolData):
    text: str = _text()
    how: Literal["upper", "lower", "sentence", "trim"] = choice(
        "Change",
        "What to do with it.",
        {
            "upper": "ALL CAPITALS",
            "lower": "all small letters",
            "sentence": "A capital first",
            "trim": "Remove extra spaces",
        },
    )


class Replacement(ToolData):
    text: str = _text()
    find: str = Field(min_length=1, title="Find", description="Exactly as it is written.")
    replacement: str = Field("", title="Replace with", description="Leave it empty to remove what was found.")


class Part(ToolData):
    text: str = _text()
    length: Whole = Field(ge=0, title="Characters", description="How many to keep.")
    side: Literal["start", "end"] = choice(
        "From", "Where to count from.", {"start": "the start", "end": "the end"}, "start"
    )


class Split(ToolData):
    text: str = _text()
    separator: str = Field(
        "\n", min_length=1, title="Split at", description="Left empty, at each line's end."
    )


class Join(ToolData):
    items: list[Json] = Field(alias="list", title="List", description="The values to join.")
    separator: str = Field(", ", title="Between them", description="Left empty, a comma and a space.")


class Digits(ToolData):
    text: str = _text()
    locale: Locale | None = locale_field()


def _replace(given: Replacement) -> str:
    if given.text.count(given.find) * len(given.replacement) > MAX_STATE_SIZE:
        raise too_large()
    return given.text.replace(given.find, given.replacement)


def _part(given: Part) -> str:
    text = given.text
    return text[: given.length] if given.side == "start" else text[max(len(text) - given.length, 0) :]


def _join(given: Join) -> str:
    if len(given.items) * len(given.separator) > MAX_STATE_SIZE:
        raise too_large()
    return given.separator.join(spell(item) for item in given.items if item is not None)


def _to_number(given: Digits) -> Number:
    try:
        return read_number(given.text, given.locale)
    except ValueError as error:
        raise StepError("step-failed", f"The text “{given.text[:60]}” {error}.") from None


TOOLS = [
    pure_tool(
        name="text.change",
        title="Change text",
        description="Changes capitals, or removes extra spaces.",
        takes=Change,
        gives=TEXT,
        work=lambda given: _CHANGES[given.how](given.text),
    ),
    pure_tool(
        name="text.replace",
        title="Replace in text",
        description="Replaces each place where some words stand.",
        takes=Replacement,
        gives=TEXT,
        work=_replace,
    ),
    pure_tool(
        name="text.part",
        title="Take part of a text",
        description="Keeps the first or the last characters.",
        takes=Part,
        gives=TEXT,
        work=_part,
    ),
    pure_tool(
        name="text.split",
        title="Split text into a list",
        description="Splits it, trims the pieces, and drops the empty ones.",
        takes=Split,
        gives={"type": "array", "items": TEXT},
        work=lambda given: list(filter(None, map(str.strip, given.text.split(given.separator)))),
    ),
    pure_tool(
        name="text.join",
        title="Join a list into text",
        description="Writes a list's values one after another.",
        takes=Join,
        gives=TEXT,
        work=_join,
    ),
    pure_tool(
        name="text.number",
        title="Read text as a number",
        description="Turns text such as 1,200.50 into a number that can be compared.",
        takes=Digits,
        gives=NUMBER,
        work=_to_number,
    ),
]
