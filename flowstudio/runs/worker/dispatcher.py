"""Does runs' background work on one event loop: it finds due work, activates runs and performs their calls.

It learns of new work from this process's commits and, in a worker, from the queue. Both only save time:
the sweep of the database finds all due work anyway.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from uuid import UUID

from django.db import DatabaseError, connection, transaction

from flowstudio.database.threads import ThreadPool
from flowstudio.database.transactions import join_group
from flowstudio.runs import clock, handlers
from flowstudio.runs.driving import LEASE_MS, Claim, claim_new_call
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun, run_committed
from flowstudio.runs.worker import error_log, sweeping
from flowstudio.runs.worker.activations import Activation, FinishedCall, activate
from flowstudio.runs.worker.calls import CallsInFlight
from flowstudio.runs.worker.lanes import Lane, Lanes, Slots
from flowstudio.runs.worker.leases import expire_leases_of_previous_process, is_multiprocess
from flowstudio.tools import registry

DRAIN_SECONDS = 10
_DRIVERS = 4  # activations at a time
_MAX_CLAIMS_AT_ONCE = 50
_MIN_PAUSE_SECONDS = 0.02  # between sweeps
_RETRY_SECONDS = 1
_OUTAGE_MS = 3_000

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._idle_drivers = _DRIVERS
        self._threads = ThreadPool(_DRIVERS + 1, "driver")  # one more for the sweep
        self._slots = Slots()
        self._lanes = Lanes(self._slots)
        self._calls = CallsInFlight(self._on_reply, self._on_lost_claim)
        self._flows: dict[int, int] = {}  # the flow of each call in flight, by its row
        self._replies: dict[UUID, list[FinishedCall]] = {}  # not committed yet
        self._driving: dict[UUID, asyncio.Task[None]] = {}
        self._sweep_at = 0
        self._sweep_moved = asyncio.Event()
        self._draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        if not is_multiprocess():
            with suppress(DatabaseError):  # the leases then expire by themselves
                await self._threads.run(expire_leases_of_previous_process)
        run_committed.connect(self._on_commit)
        handlers.on_new_calls.append(self._claim_at_once)
        sweeps = asyncio.create_task(self._sweep())
        with self._calls.renewing_leases():
            try:
                yield
            finally:
                handlers.on_new_calls.remove(self._claim_at_once)
                run_committed.disconnect(self._on_commit)
                sweeps.cancel()
                await self._drain()
        for close in (registry.close, *handlers.on_shutdown):
            await close()

    def offer(self, flow_id: int, run_id: UUID) -> None:
        """Says, from any thread, that this run may have work that is due."""
        self._loop.call_soon_threadsafe(self._enqueue, flow_id, run_id)

    def check_for_stops(self) -> None:
        """Says, from any thread, that a call in flight may have been stopped."""
        self._calls.check_for_stops()

    def _on_commit(self, run: Run, has_new_work: bool, stops_calls: bool = False, **_: object) -> None:
        if stops_calls:
            self.check_for_stops()
        if has_new_work:
            self.offer(run.flow_id, run.id)

    def _claim_at_once(self, run: OpenRun) -> None:
        """In a request's transaction. Once slots could run short, every call queues in its flow's lane."""
        if not self._slots.are_plentiful(len(self._calls)):
            return
        if claim := claim_new_call(run):

            def on_commit() -> None:
                self._calls.track([claim])
                self._loop.call_soon_threadsafe(self._start, run.row.flow_id, [claim], run.now + LEASE_MS)

            transaction.on_commit(on_commit, robust=True)

    def _start(self, flow_id: int, claims: list[Claim], lease_until: int) -> None:
        for claim in claims:
            self._flows[claim.row_id] = flow_id
            self._slots.acquire(flow_id, 1)
            self._calls.start(claim, lease_until)

    def _enqueue(self, flow_id: int, run_id: UUID) -> None:
        self._lanes.offer(Lane(flow_id, for_calls=False), run_id)
        self._dispatch()

    def _sweep_by(self, moment: int) -> None:
        """Brings the next sweep forward to this moment."""
        if moment < self._sweep_at:
            self._sweep_at = moment
            self._sweep_moved.set()

    async def _sweep(self) -> None:
        swept_at: int | None = None
        while True:
            self._sweep_at = clock.now() + sweeping.SWEEP_MS
            self._lanes.expect_refill()
            try:
                due = await self._threads.run(sweeping.sweep)
            except Exception as error:
                error_log.report(error, "The sweep for due work failed.")
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if is_multiprocess() and swept_at and clock.now() - swept_at > _OUTAGE_MS:
                # No lease could be renewed during an outage, so their holders get time to do it now.
                swept_at = None
                await asyncio.sleep(_OUTAGE_MS / 1000)
                continue
            swept_at = clock.now()
            self._lanes.refill(due.lanes, due.backlogged)
            self._dispatch()
            self._sweep_by(due.next_due or self._sweep_at)
            await asyncio.sleep(_MIN_PAUSE_SECONDS)
            with suppress(TimeoutError):
                while (pause := min(self._sweep_at - clock.now(), sweeping.SWEEP_MS)) > 0:
                    self._sweep_moved.clear()
                    async with asyncio.timeout(pause / 1000):
                        await self._sweep_moved.wait()

    def _dispatch(self) -> None:
        while self._idle_drivers and (chosen := self._lanes.next(busy=self._driving)):
            flow_id, run_id = chosen
            replies = self._replies.pop(run_id, [])
            if self._draining and not replies:
                continue
            room = 0 if self._draining else self._slots.available(flow_id, returning=len(replies))
            room = min(room, _MAX_CLAIMS_AT_ONCE)
            self._slots.acquire(flow_id, room)  # so that two activations cannot count on the same slots
            self._idle_drivers -= 1
            self._driving[run_id] = asyncio.create_task(self._drive(flow_id, run_id, replies, room))
        if self._lanes.need_refilling:
            self._sweep_by(0)

    async def _drive(self, flow_id: int, run_id: UUID, replies: list[FinishedCall], room: int) -> None:
        lease_until = clock.now() + LEASE_MS
        work, activation = partial(self._activate, run_id, replies, room), None
        try:
            if connection.vendor == "sqlite":
                activation = await asyncio.wrap_future(join_group(work))
            else:
                activation = await self._threads.run(work)
        except Exception as error:
            if not error_log.report(error, "The run %s could not be driven. It will be tried again.", run_id):
                with suppress(Exception):
                    await self._threads.run(sweeping.postpone, run_id)
        self._slots.release(flow_id, room)
        self._idle_drivers += 1
        if activation:
            self._follow_up(flow_id, run_id, replies, activation, lease_until)
        else:
            self._dispatch()
            await asyncio.sleep(_RETRY_SECONDS)
            for finished in replies:
                self._on_reply(finished)
        del self._driving[run_id]
        self._dispatch()

    def _activate(self, run_id: UUID, replies: list[FinishedCall], room: int) -> Activation:
        activation = activate(run_id, replies, room, self._calls)
        transaction.on_commit(partial(self._calls.track, activation.claims))
        return activation

    def _follow_up(
        self, flow_id: int, run_id: UUID, replies: list[FinishedCall], activation: Activation, until: int
    ) -> None:
        for claim, _ in replies:
            self._calls.forget(claim)
            self._slots.release(self._flows.pop(claim.row_id), 1)
        self._start(flow_id, activation.claims, until)
        for for_calls, due_at in ((False, activation.timer_at), (True, activation.call_at)):
            if due_at is not None and due_at <= clock.now():
                self._lanes.offer(Lane(flow_id, for_calls), run_id)
            elif due_at is not None:
                self._sweep_by(due_at)

    def _on_reply(self, finished: FinishedCall) -> None:
        run_id = finished.claim.caller.run_id
        self._replies.setdefault(run_id, []).append(finished)
        self._lanes.add(Lane(self._flows[finished.claim.row_id], for_calls=False), run_id)
        self._dispatch()

    def _on_lost_claim(self, claim: Claim) -> None:
        logger.warning("A call of the run %s was taken over after its lease ran out.", claim.caller.run_id)
        self._slots.release(self._flows.pop(claim.row_id), 1)
        self._dispatch()

    async def _drain(self) -> None:
        """Starts nothing new, and lets calls in flight finish, so that a restart leaves none in doubt."""
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                while self._driving or self._calls:
                    await asyncio.sleep(_MIN_PAUSE_SECONDS)
        for task in self._driving.values():
            task.cancel()
        await self._calls.abandon()
