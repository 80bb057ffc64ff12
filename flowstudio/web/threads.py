import asyncio
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

from flowstudio.web.outages import outage_behind

_PATIENCE_SECONDS = 120
_RETRY_SECONDS = 0.5

_P = ParamSpec("_P")
_T = TypeVar("_T")


async def in_thread(work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
    """Does database work off the event loop, side by side with other such work."""
    result: _T = await DatabaseSyncToAsync(work, thread_sensitive=False)(*arguments, **keywords)
    return result


async def patiently(work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
    """As `in_thread`, for a call's own database work: a passing outage must not fail its step."""
    until = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return await in_thread(work, *arguments, **keywords)
        except Exception as error:
            if time.monotonic() > until or not outage_behind(error):
                raise
        await asyncio.sleep(_RETRY_SECONDS)
