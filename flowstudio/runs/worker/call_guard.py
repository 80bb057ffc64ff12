"""Ends a call at its time limit or when it is stopped, and pauses it while its lease may have expired."""

import asyncio
import types
from collections.abc import Awaitable, Generator
from typing import Any, TypeVar

from msgspec.structs import replace

from flowstudio.engine.core.outcomes import EffectResult, Failed, Succeeded
from flowstudio.runs import clock

_MARGIN_MS = 1_000  # for clocks that differ between machines

_T = TypeVar("_T")


class CallGuard:
    def __init__(self, lease_until: int | None = None) -> None:
        """With no `lease_until`, no other process could take the call over."""
        self.is_stopped = False
        self._lease_until = lease_until
        self._extended = asyncio.Event()
        self._limit: asyncio.Timeout | None = None

    def stop(self) -> None:
        if self._limit and not self._limit.expired():
            self._limit.reschedule(0)
        self.is_stopped = True

    def extend(self, lease_until: int) -> None:
        if self._lease_until is not None:
            self._lease_until = lease_until
            self._extended.set()

    async def run(self, work: Awaitable[Succeeded | Failed], seconds: float) -> EffectResult:
        """Ends the work at its time limit, or sooner after `stop`."""
        try:
            async with asyncio.timeout(0 if self.is_stopped else seconds) as limit:
                self._limit = limit
                reply = await work
        finally:
            self._limit = None
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError  # after a shutdown or a lost claim, no reply may be stored
        if limit.expired() and not self.is_stopped and isinstance(reply, Failed):
            return replace(reply, kind="timeout", message="There was no reply in time.")
        return reply

    @types.coroutine
    def while_leased(self, work: Awaitable[_T]) -> Generator[Any, None, _T]:
        """Pauses the work at any of its awaits while the lease may have expired.

        A process can freeze while it looks an address up or connects. By the time it wakes, a person may
        have been asked about the call and have sent it again.
        """
        steps, error = work.__await__(), None
        while True:
            try:
                if error is None and self._lease_may_be_over:
                    yield from self._until_extended().__await__()
            except BaseException as raised:
                error = raised
            try:
                awaited = steps.send(None) if error is None else steps.throw(error)
            except StopIteration as end:
                result: _T = end.value
                return result
            try:
                error = None
                yield awaited
            except BaseException as raised:
                error = raised

    @property
    def _lease_may_be_over(self) -> bool:
        return self._lease_until is not None and clock.now() > self._lease_until - _MARGIN_MS

    async def _until_extended(self) -> None:
        while self._lease_may_be_over:
            self._extended.clear()
            await self._extended.wait()
