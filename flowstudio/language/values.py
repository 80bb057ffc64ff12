"""JSON values as flows see them: exact numbers, strict equality and a measured size."""

import enum
from decimal import Decimal
from typing import Any, Final, TypeAlias, TypeGuard

from flowstudio.language.limits import MAX_JSON_DEPTH, MAX_STATE_SIZE

# None, bool, int, Decimal, str, or a list or dict of these. Never a float, and never changed in place.
Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]
Number: TypeAlias = int | Decimal

_LARGE = 10_000  # characters


class Missing(enum.Enum):
    MISSING = enum.auto()


MISSING: Final = Missing.MISSING


class TooLargeError(ValueError):
    """A value is past the stated size or depth."""


def is_number(value: object) -> TypeGuard[Number]:
    return type(value) is int or type(value) is Decimal


def is_absent(value: object) -> bool:
    return value is None or value is MISSING


def json_type(value: object) -> str:
    """The value's type, in the words of a message."""
    if is_absent(value):
        return "nothing"
    if is_number(value):
        return "a number"
    return {bool: "yes or no", str: "text", list: "a list", dict: "a group of values"}[type(value)]


def same(left: Json, right: Json) -> bool:
    """JSON equality. Python's own would let `True` equal `1`."""
    if is_number(left):
        return is_number(right) and left == right
    if type(left) is not type(right):
        return False
    if type(left) is list:
        return len(left) == len(right) and all(map(same, left, right))
    if type(left) is dict:
        return left.keys() == right.keys() and all(same(item, right[key]) for key, item in left.items())
    return bool(left == right)


def measure(
    value: Json,
    room: int = MAX_STATE_SIZE,
    depth: int = MAX_JSON_DEPTH,
    known: dict[tuple[int, int], int] | None = None,
) -> int:
    """About the length of the value as JSON.

    Shared parts can make a value that is small in memory and vast as text. So it stops once `room` is passed,
    and keeps the sizes of large parts in `known`.
    """
    kind = type(value)
    if kind is str:
        size = len(value) + 3
    elif kind is not dict and kind is not list:
        size = len(text := str(value)) + 1
        if kind is Decimal and "E" in text:
            size += abs(value.adjusted())  # a template writes those zeros out
    elif known and (id(value), depth) in known:
        size = known[id(value), depth]
    else:
        if depth == 0:
            raise TooLargeError(f"The data is nested more than {MAX_JSON_DEPTH} levels deep.")
        size = 3
        known = {} if known is None else known
        # Text and whole numbers are most of a state, and a call for each is slow.
        if kind is dict:
            for key, item in value.items():
                if type(item) is str:
                    size += len(key) + len(item) + 6
                elif type(item) is int:
                    size += len(key) + len(str(item)) + 4
                else:
                    size += len(key) + 3 + measure(item, room - size, depth - 1, known)
        else:
            for item in value:
                size += measure(item, room - size, depth - 1, known)
        if size > _LARGE:
            known[id(value), depth] = size
    if size > room:
        raise too_large()
    return size


def too_large() -> TooLargeError:
    return TooLargeError(f"The data is larger than the limit of {MAX_STATE_SIZE // 1_000_000} MB.")
