from collections.abc import Callable
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

_P = ParamSpec("_P")
_T = TypeVar("_T")


async def in_thread(work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
    """Does database work off the event loop, side by side with other such work."""
    result: _T = await DatabaseSyncToAsync(work, thread_sensitive=False)(*arguments, **keywords)
    return result
