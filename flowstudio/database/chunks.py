from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")


def chunked(items: Iterable[_Item], size: int) -> Iterator[tuple[_Item, ...]]:
    """As `itertools.batched`, which Python has only from 3.12."""
    left = iter(items)
    while chunk := tuple(islice(left, size)):
        yield chunk
