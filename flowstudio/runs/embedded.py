"""The dispatcher inside `flowstudio serve`: one event loop that sweeps, drives and performs."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import UUID

from flowstudio.engine.outcomes import Reply
from flowstudio.runs import clock, driving, handlers, sweeping
from flowstudio.runs.performing import Leash, perform
from flowstudio.runs.runner import run_committed
from flowstudio.tools import registry
from flowstudio.web.threads import in_thread

MAX_CALLS = 500  # in flight at once; more wait their turn
_DRIVERS = 2  # leaves threads for sockets
_POLL_SECONDS = 1.0  # finds work that another process stored
_DRAIN_SECONDS = 10

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._turns = asyncio.Semaphore(_DRIVERS)
        self._tasks: set[asyncio.Task[None]] = set()
        self._driving: set[UUID] = set()
        self._stopping = asyncio.Event()
        self._performing: dict[int, Leash] = {}  # rows, from their claim until their reply is committed
        self._replies: defaultdict[UUID, dict[int, Reply]] = defaultdict(dict)
        self._draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        run_committed.connect(self._hear)
        sweeping, renewing = asyncio.create_task(self._sweep()), asyncio.create_task(self._renew())
        try:
            yield
        finally:
            run_committed.disconnect(self._hear)
            sweeping.cancel()
            await self._drain()
            renewing.cancel()
            for close in (registry.close, *handlers.on_shutdown):
                await close()

    @property
    def _room(self) -> int:
        return 0 if self._draining else MAX_CALLS - len(self._performing)

    def _hear(self, owes_work: bool, stops_calls: bool = False, **_: object) -> None:
        if stops_calls:
            self._loop.call_soon_threadsafe(self._stopping.set)
        if owes_work:
            self._loop.call_soon_threadsafe(self._woken.set)

    async def _sweep(self) -> None:
        while True:
            self._woken.clear()
            pause = _POLL_SECONDS
            try:
                if len(self._driving) < MAX_CALLS:
                    owed = await in_thread(
                        sweeping.sweep, busy=list(self._driving), with_calls=self._room > 0
                    )
                    for run_id in owed.runs:
                        self._start_driving(run_id)
                    if owed.next_due is not None:
                        pause = min(pause, (owed.next_due - clock.now()) / 1000)
            except Exception:
                logger.exception("The sweep for due work failed.")
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()

    async def _renew(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(driving.LEASE_MS / 4000):
                    await self._stopping.wait()
            self._stopping.clear()
            try:
                if self._performing:
                    for row_id in await in_thread(sweeping.renew, list(self._performing)):
                        if leash := self._performing.get(row_id):
                            leash.pull()
            except Exception:
                logger.exception("Leases could not be renewed.")

    def _start_driving(self, run_id: UUID) -> None:
        if run_id not in self._driving:
            self._driving.add(run_id)
            self._spawn(self._drive(run_id))

    async def _drive(self, run_id: UUID) -> None:
        try:
            await self._drive_once(run_id)
            while run_id in self._replies:
                await self._drive_once(run_id)
        finally:
            self._driving.discard(run_id)
            self._woken.set()

    async def _drive_once(self, run_id: UUID) -> None:
        replies: dict[int, Reply] = {}
        try:
            async with self._turns:
                replies = self._replies.pop(run_id, {})
                room, performing = (
                    self._room + len(replies) * (not self._draining),
                    frozenset(self._performing),
                )
                claims = await in_thread(
                    driving.drive, run_id, replies.values(), room=room, performing=performing
                )
        except Exception:
            logger.exception("The run %s could not be driven. It will be tried again.", run_id)
            if replies:
                self._replies[run_id].update(replies)
            with suppress(Exception):  # the database itself may be what failed
                await in_thread(sweeping.postpone, run_id)
            await asyncio.sleep(_POLL_SECONDS)
            return
        for row_id in replies:
            self._performing.pop(row_id, None)
        for claim in claims:
            leash = self._performing[claim.row_id] = Leash()
            self._spawn(self._perform(claim, leash))

    async def _perform(self, claim: driving.Claim, leash: Leash) -> None:
        reply = await perform(claim, leash)
        self._replies[claim.caller.run_id][claim.row_id] = reply
        self._start_driving(claim.caller.run_id)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _drain(self) -> None:
        """Starts nothing new, and lets calls in flight finish, so that a restart leaves none in doubt."""
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._tasks:
                    await asyncio.wait(self._tasks)
        for task in self._tasks:
            task.cancel()
