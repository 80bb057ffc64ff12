"""Paths such as `$.order.lines.0.price`, and the values that they reach."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from flowstudio.language import codec
from flowstudio.language.parse_cache import ParseCache
from flowstudio.language.values import MISSING, Json


class Path(NamedTuple):
    keys: tuple[str, ...]
    in_run: bool = False  # starts at `$run`, not at the state


# Gives the value at a path, or MISSING.
Reader: TypeAlias = Callable[[Path], Json]

_ROOT = re.compile(r"\$(run)?(?=$|[.\[])")
_KEY = re.compile(r'\.(?P<plain>[^.\[]+)|\.?\[(?:(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<position>[0-9]+))\]')
_POSITION = re.compile(r"0|[1-9][0-9]{0,17}")


def is_plain_key(key: str) -> bool:
    """Whether a path can hold the key without brackets."""
    if key.isalnum():
        return True
    if not key or key != key.strip():
        return False
    return all(letter in " _-" or unicodedata.category(letter)[0] in "LMN" for letter in key)


def parse_path(text: str) -> Path | None:
    """None if the text is no path."""
    return PATHS[text]


def _parse(text: str) -> Path | None:
    rest = text.strip()
    root = _ROOT.match(rest)
    if root:
        rest = rest[root.end() :]
    elif not rest.startswith("["):
        rest = "." + rest
    keys = []
    at = 0
    while at < len(rest):
        found = _KEY.match(rest, at)
        if not found or (found["plain"] and not is_plain_key(found["plain"])):
            return None
        try:
            keys.append(found["plain"] or found["position"] or codec.read(found["quoted"]))
        except ValueError:
            return None
        at = found.end()
    return Path(tuple(keys), bool(root and root[1]))


PATHS = ParseCache(_parse)


def format_path(path: Path) -> str:
    keys = (f".{key}" if is_plain_key(key) else f"[{codec.dumps(key)}]" for key in path.keys)
    return ("$run" if path.in_run else "$") + "".join(keys)


def is_position(key: str) -> bool:
    return _POSITION.fullmatch(key) is not None


def walk(value: Json, keys: tuple[str, ...]) -> Json:
    for key in keys:
        if type(value) is dict:
            value = value.get(key, MISSING)
        elif type(value) is not list:
            return MISSING
        elif key == "length":
            value = len(value)
        elif is_position(key) and int(key) < len(value):
            value = value[int(key)]
        else:
            return MISSING
    return value


def value_at(text: str, read: Reader) -> Json:
    """What is no path is missing; the checker is the one to report it."""
    path = parse_path(text)
    return MISSING if path is None else read(path)


def reader(state: Json, run: Json = MISSING) -> Reader:
    return lambda path: walk(run if path.in_run else state, path.keys)
