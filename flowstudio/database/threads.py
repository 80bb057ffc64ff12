"""Database work off the event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import connection

from flowstudio.database.outages import outage_behind

_TIMEOUT_SECONDS = 120
_RETRY_SECONDS = 0.5

_P = ParamSpec("_P")
_T = TypeVar("_T")


async def in_thread(work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
    return await asyncio.to_thread(_run_and_release, partial(work, *arguments, **keywords))


async def retry_on_outage(work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
    """As `in_thread`, for a call's own database work: a passing outage must not fail its step."""
    until = time.monotonic() + _TIMEOUT_SECONDS
    while True:
        try:
            return await in_thread(work, *arguments, **keywords)
        except Exception as error:
            if time.monotonic() > until or not outage_behind(error):
                raise
        await asyncio.sleep(_RETRY_SECONDS)


class ThreadPool:
    """For work that must neither hold up nor queue behind what uses `in_thread`."""

    def __init__(self, count: int, name: str) -> None:
        self._executor = ThreadPoolExecutor(count, name)

    async def run(self, work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._executor, _run_and_release, partial(work, *arguments, **keywords)
        )


def _run_and_release(work: Callable[[], _T]) -> _T:
    try:
        return work()
    finally:
        connection.close_if_unusable_or_obsolete()  # this returns a pooled connection to its pool
