from collections.abc import Callable
from typing import TypeVar

_MAX_SIZE = 8_000_000  # characters
_OVERHEAD = 100  # what an entry weighs besides its text

_Parsed = TypeVar("_Parsed")


class ParseCache(dict[str, _Parsed]):
    """Results by their text. `lru_cache` counts entries, and so could keep gigabytes of long texts."""

    def __init__(self, parse: Callable[[str], _Parsed]) -> None:
        self._parse = parse
        self._size = 0

    def __missing__(self, text: str) -> _Parsed:
        if self._size > _MAX_SIZE:
            self.clear()
        self._size += len(text) + _OVERHEAD
        parsed = self[text] = self._parse(text)
        return parsed

    def clear(self) -> None:
        super().clear()
        self._size = 0
