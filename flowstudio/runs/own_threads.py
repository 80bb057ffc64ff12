import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import connection

_P = ParamSpec("_P")
_T = TypeVar("_T")


class OwnThreads:
    """For database work that must neither hold up nor queue behind what uses `in_thread`."""

    def __init__(self, count: int, name: str) -> None:
        self._name, self._executor = name, ThreadPoolExecutor(count, name)

    async def run(self, work: Callable[_P, _T], *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        def tidily() -> _T:
            try:
                return work(*arguments, **keywords)
            finally:
                connection.close_if_unusable_or_obsolete()  # which hands a pooled one back

        return await asyncio.get_running_loop().run_in_executor(self._executor, tidily)

    def include_this_one(self) -> bool:
        return threading.current_thread().name.startswith(self._name)
