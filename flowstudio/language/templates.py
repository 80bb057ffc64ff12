"""Text with `{{path}}` in it, and objects made of such text."""

import re
from collections.abc import Mapping
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from flowstudio.language import codec
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.money import show_money
from flowstudio.language.parse_cache import ParseCache
from flowstudio.language.paths import Path, Reader, parse_path
from flowstudio.language.values import MISSING, Json, is_absent, is_number, too_large

# A bracketed key may hold braces. The look-ahead leaves an outer brace, as in `{{{$.a}}}`, to the text.
# A slot that is never closed matches too, so that no text is scanned twice.
_SLOT = re.compile(r'\{\{(?!\{)((?:\["(?:[^"\\]|\\.){0,500}"\]|[^{}])*+)(\}\})?')

NO_CURRENCIES: Mapping[Path, str] = MappingProxyType({})


class Template(NamedTuple):
    pieces: tuple[str | Path, ...]
    not_paths: tuple[str, ...]  # what stood between braces and is no path; it stays in the text
    unclosed: bool


def parse_template(text: str) -> Template:
    return TEMPLATES[text]


def _parse(text: str) -> Template:
    pieces: list[str | Path] = []
    not_paths = []
    at = 0
    unclosed = False
    for slot in _SLOT.finditer(text):
        if not slot[2]:
            unclosed = True
            continue
        pieces.append(text[at : slot.start()])
        path = parse_path(slot[1])
        pieces.append(path or slot[0])
        if path is None:
            not_paths.append(slot[1].strip())
        at = slot.end()
    unclosed = unclosed or any(type(piece) is str and piece.endswith("{{") for piece in pieces)
    return Template(tuple(filter(None, [*pieces, text[at:]])), tuple(not_paths), unclosed)


TEMPLATES = ParseCache(_parse)


def spell(value: Json) -> str:
    """A value as a template inserts it."""
    if is_absent(value):
        return ""
    return value if type(value) is str else _compact(value)


def _compact(value: Json) -> str:
    if type(value) is Decimal:
        digits = f"{value:f}" if value else "0"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if type(value) is list:
        return "[" + ",".join(map(_compact, value)) + "]"
    if type(value) is dict:
        return "{" + ",".join(f"{codec.dumps(key)}:{_compact(item)}" for key, item in value.items()) + "}"
    return codec.dumps(value)


def fill_text(text: str, read: Reader, currencies: Mapping[Path, str] = NO_CURRENCIES) -> str:
    """Give `currencies` where a person reads the text, so that amounts show as money."""
    filled = []
    size = 0
    for piece in parse_template(text).pieces:
        if isinstance(piece, str):
            filled.append(piece)
            continue
        value = read(piece)
        shown = (
            show_money(value, currencies[piece]) if piece in currencies and is_number(value) else spell(value)
        )
        size += len(shown)
        if size > MAX_STATE_SIZE:
            raise too_large()
        filled.append(shown)
    return "".join(filled)


def whole_path(text: str) -> Path | None:
    """The path, where the text is exactly one `{{path}}`."""
    pieces = parse_template(text).pieces
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], Path) else None


def fill(template: Json, read: Reader) -> Json:
    """Fills a template object. Gives MISSING where the whole of it is one missing value."""
    room = MAX_STATE_SIZE

    def filled(part: Json) -> Json:
        nonlocal room
        if type(part) is str:
            if "{{" not in part:
                return part
            if path := whole_path(part):
                return read(path)
            text = fill_text(part, read)
            room -= len(text)
            if room < 0:
                raise too_large()
            return text
        if type(part) is dict:
            return {key: value for key, item in part.items() if (value := filled(item)) is not MISSING}
        if type(part) is list:
            return [None if (value := filled(item)) is MISSING else value for item in part]
        return part

    return filled(template)
