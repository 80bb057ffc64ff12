"""Removes secrets from whatever a service sends back, however it spelt them."""

import base64
import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast
from urllib.parse import parse_qsl, unquote, urlsplit

from flowstudio.language.values import Json, is_number

HIDDEN = "[secret]"
# Anything shorter also turns up inside honest data, so it is blanked only where it is a whole text.
MIN_SECRET_LENGTH = 6
_MIN_EMBEDDED_LENGTH = 4  # a file's bytes would hold a shorter one between quotes by chance
_MIN_PART_LENGTH = 12
_MARKER_LENGTH = 12
_MAX_RECENT = 1_000
_SCHEME = re.compile(r"[A-Za-z][\w-]* +(\S+)")
_JSON_ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}
_SECRET_CHARACTERS = "".join(map(chr, range(33, 127)))
_URL_SAFE = str.maketrans("+/", "-_")

_Value = TypeVar("_Value")
_recent_secrets: dict[str, None] = {}


class _Pattern(NamedTuple):
    spellings: re.Pattern[str]
    # A text that matches holds one of these, in some letter case, and they are far quicker to look for.
    markers: frozenset[str]
    hides_numbers: bool = True


class Scrubber:
    def __init__(self, secrets: Json = None) -> None:
        self._secrets: dict[str, None] = {}
        self.add(secrets)

    def add(self, secrets: Json) -> None:
        """Every text among the values of `secrets`."""
        found = dict.fromkeys(text for text in _texts(secrets) if text)
        self._secrets |= found
        for secret in found:
            _recent_secrets.pop(secret, None)
            _recent_secrets[secret] = None
        if len(_recent_secrets) > _MAX_RECENT:
            for secret in list(_recent_secrets)[:-_MAX_RECENT]:
                _recent_secrets.pop(secret, None)

    def safe_prefix(self, text: str) -> str:
        """The part of a streaming text that is safe to show: its last word may be half a secret."""
        clean = self(text)
        return clean.rstrip(_SECRET_CHARACTERS) if self._secrets else clean

    def __call__(self, value: _Value) -> _Value:
        """`value` is text or any JSON."""
        return cast(_Value, _scrub(value, _patterns(self._secrets))) if self._secrets else value


def scrub_for_log(text: str) -> str:
    """Libraries log what they were sent, and tracebacks quote it."""
    return str(_scrub(text, _patterns(list(_recent_secrets))))


def has_short_secret(secrets: Json) -> bool:
    """Whether one of them, or the token in one, is too short to be looked for inside other text."""
    tokens = (re.sub(r"(?i)^(?:bearer|token) +", "", text) for text in _texts(secrets))
    return any(0 < len(token) < MIN_SECRET_LENGTH for token in tokens)


def _patterns(secrets: Iterable[str]) -> list[_Pattern]:
    # The longest first, so that a secret which holds another goes whole.
    return [pattern for secret in sorted(secrets, key=len, reverse=True) for pattern in _patterns_of(secret)]


def _scrub(value: Json, patterns: list[_Pattern]) -> Json:
    if isinstance(value, str):
        lowered = value.lower()
        for spellings, markers, _ in patterns:
            if any(marker in lowered for marker in markers):
                value = spellings.sub(HIDDEN, value)
        return value
    if isinstance(value, dict):
        return {_scrub(key, patterns): _scrub(item, patterns) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scrub(item, patterns) for item in value]
    if is_number(value) and any(
        form.hides_numbers and form.spellings.fullmatch(str(value)) for form in patterns
    ):
        return HIDDEN
    return value


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


@lru_cache(maxsize=_MAX_RECENT)
def _patterns_of(secret: str) -> list[_Pattern]:
    parts = set(filter(None, (secret, *_parts(secret))))
    long = {part for part in parts if len(part) >= MIN_SECRET_LENGTH}
    return ([_anywhere(long)] if long else []) + [_as_whole_text(part) for part in parts - long]


def _as_whole_text(secret: str) -> _Pattern:
    """Also as a whole value in JSON, XML or a query that is itself text, such as a refusal's body."""
    spelt = "".join(map(_spellings, secret))
    places = [rf"\A\s*{spelt}\s*\Z", rf"(?<=Bearer ){spelt}(?![\w.-])"]
    if len(secret) >= _MIN_EMBEDDED_LENGTH:
        places.append(rf"""(?<=["'“]){spelt}(?=\\*["'”])""")
        if not secret.isdecimal():  # without quotes, it may be an amount
            places += [rf"(?<=>){spelt}(?=<)", rf"""(?<==){spelt}(?![^&\s"'])"""]
    return _Pattern(re.compile("|".join(places)), frozenset([_marker(secret)]), hides_numbers=False)


def _marker(text: str) -> str:
    return max(re.split(r"[^a-z0-9]", text.lower()), key=len)[:_MARKER_LENGTH]


def _anywhere(parts: set[str]) -> _Pattern:
    forms = {form for part in parts for form in (part, part.encode().hex(), *_base64_forms(part))}
    spelt = ("".join(map(_spellings, form)) for form in sorted(forms, key=len, reverse=True))
    # Header names and hosts come back in lower case.
    return _Pattern(re.compile("|".join(spelt), re.IGNORECASE), frozenset(map(_marker, forms)))


def _parts(secret: str) -> Iterator[str]:
    """What is secret by itself: the token after “Bearer”, a cookie's value, an address's password."""
    if "://" in secret:
        with suppress(ValueError):
            address = urlsplit(secret)
            yield unquote(address.password or "")
            pieces = [*address.path.split("/"), *(value for _, value in parse_qsl(address.query))]
            yield from (piece for piece in pieces if len(piece) >= _MIN_PART_LENGTH)
        return
    yield from (piece for piece in re.split(r"[\s;,=:\"]+", secret) if len(piece) >= _MIN_PART_LENGTH)
    if match := _SCHEME.fullmatch(secret):
        yield match[1]
        if secret.lower().startswith("basic "):
            with suppress(ValueError):
                name, _, password = base64.b64decode(match[1]).decode().partition(":")
                yield password or name


def _base64_forms(text: str) -> Iterator[str]:
    """Alone, and inside a longer text, where it may start at any of three places in a group."""
    data = text.encode()
    whole = base64.b64encode(data).decode()
    forms = [whole, whole.rstrip("=")]
    for before, unsure in enumerate((0, 2, 3)):
        forms.append(base64.b64encode(bytes(before) + data).decode()[unsure : (before + len(data)) * 4 // 3])
    for form in forms:
        yield from (form, form.translate(_URL_SAFE))


@lru_cache(maxsize=1024)
def _spellings(character: str) -> str:
    """As it is, or escaped for an address, JSON or a page, once or twice over."""
    if character.isascii() and character.isalnum():
        return character
    units = character.encode("utf-16-be").hex(" ", 2).split()
    ways = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        "".join(rf"\\{{1,2}}u{unit}" for unit in units),
        rf"&#0*{ord(character)};|&#x0*{ord(character):x};",
    ]
    if character in '&<>"':
        ways.append(html.escape(character))
    if character == " ":
        ways.append(r"\+")
    if character in _JSON_ESCAPES:
        ways.append(rf"\\{{1,2}}{_JSON_ESCAPES[character]}")
    ways.append(rf"\\{{0,3}}{re.escape(character)}")
    return f"(?:{'|'.join(ways)})"
