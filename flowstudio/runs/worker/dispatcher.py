"""Does runs' background work on one event loop: it sweeps, drives and performs.

It hears of new work from this process's commits and, in a worker, from the queue. Both only save time:
the sweep finds whatever is owed, and never puts anything on the queue.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

from django.db import DatabaseError, transaction

from flowstudio.database.threads import OwnThreads
from flowstudio.runs import clock, handlers
from flowstudio.runs.driving import LEASE_MS, Claim, claim_new_call
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun, run_committed
from flowstudio.runs.worker import error_log, sweeping
from flowstudio.runs.worker.calls import Calls
from flowstudio.runs.worker.lanes import Lane, Lanes, Slots
from flowstudio.runs.worker.leases import end_leases_of_predecessor, is_multiprocess
from flowstudio.runs.worker.turns import Replied, Turn, take_turn
from flowstudio.tools import registry

DRAIN_SECONDS = 10
_CLAIMS_A_TURN = 50
_LEAST_PAUSE_SECONDS = 0.02  # between sweeps
_RETRY_SECONDS = 1
_AWAY_MS = 3_000

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._idle_drivers = 4 if is_multiprocess() else 2  # SQLite has one writer anyway
        self._threads = OwnThreads(self._idle_drivers + 1, "driver")  # and the sweep
        self._slots = Slots()
        self._lanes = Lanes(self._slots)
        self._calls = Calls(self._keep_reply, self._release)
        self._flows: dict[int, int] = {}  # of the rows in hand
        self._replies: dict[UUID, list[Replied]] = {}
        self._driving: dict[UUID, asyncio.Task[None]] = {}
        self._sweep_at = 0
        self._sooner = asyncio.Event()
        self._draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        if not is_multiprocess():
            with suppress(DatabaseError):  # they then run out by themselves
                await self._threads.run(end_leases_of_predecessor)
        run_committed.connect(self._hear)
        handlers.on_new_calls.append(self._claim_at_once)
        sweeps = asyncio.create_task(self._sweep())
        with self._calls.keeping_leases():
            try:
                yield
            finally:
                handlers.on_new_calls.remove(self._claim_at_once)
                run_committed.disconnect(self._hear)
                sweeps.cancel()
                await self._drain()
        for close in (registry.close, *handlers.on_shutdown):
            await close()

    def offer(self, flow_id: int, run_id: UUID) -> None:
        """Says, from any thread, that this run may be owed something."""
        self._loop.call_soon_threadsafe(self._offered, flow_id, run_id)

    def look_for_stops(self) -> None:
        """Says, from any thread, that a call in flight may have been stopped."""
        self._calls.look_for_stops()

    def _hear(self, run: Run, owes_work: bool, stops_calls: bool = False, **_: object) -> None:
        if stops_calls:
            self.look_for_stops()
        if owes_work and not self._threads.include_this_one():  # a turn reports what it leaves
            self.offer(run.flow_id, run.id)

    def _claim_at_once(self, run: OpenRun) -> None:
        """In a request's transaction. Once slots could run short, every call waits for its flow's turn."""
        if self._threads.include_this_one() or not self._slots.are_plentiful(len(self._calls)):
            return
        if claims := claim_new_call(run):

            def on_commit() -> None:
                self._calls.hold(claims)
                self._loop.call_soon_threadsafe(self._start, run.row.flow_id, claims, run.now + LEASE_MS)

            transaction.on_commit(on_commit, robust=True)

    def _start(self, flow_id: int, claims: list[Claim], lease_until: int) -> None:
        for claim in claims:
            self._flows[claim.row_id] = flow_id
            self._slots.take(flow_id, 1)
            self._calls.start(claim, lease_until)

    def _offered(self, flow_id: int, run_id: UUID) -> None:
        self._lanes.offer(Lane(flow_id, for_calls=False), run_id)
        self._hand_out_turns()

    def _sweep_by(self, moment: int) -> None:
        if moment < self._sweep_at:
            self._sweep_at = moment
            self._sooner.set()

    async def _sweep(self) -> None:
        swept_at: int | None = None
        while True:
            self._sweep_at = clock.now() + sweeping.SWEEP_MS
            self._lanes.expect_refill()
            try:
                owed = await self._threads.run(sweeping.sweep)
            except Exception as error:
                error_log.report(error, "The sweep for due work failed.")
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if is_multiprocess() and swept_at and clock.now() - swept_at > _AWAY_MS:
                # If the database was away, no lease could be renewed. Their holders get the first chance.
                swept_at = None
                await asyncio.sleep(_AWAY_MS / 1000)
                continue
            swept_at = clock.now()
            self._lanes.refill(owed.lanes, owed.behind)
            self._hand_out_turns()
            self._sweep_by(owed.next_due or self._sweep_at)
            await asyncio.sleep(_LEAST_PAUSE_SECONDS)
            with suppress(TimeoutError):
                while (pause := min(self._sweep_at - clock.now(), sweeping.SWEEP_MS)) > 0:
                    self._sooner.clear()
                    async with asyncio.timeout(pause / 1000):
                        await self._sooner.wait()

    def _hand_out_turns(self) -> None:
        while self._idle_drivers and (chosen := self._lanes.next(busy=self._driving)):
            flow_id, run_id = chosen
            replies = self._replies.pop(run_id, [])
            if self._draining and not replies:
                continue
            room = 0 if self._draining else self._slots.room(flow_id, returning=len(replies))
            room = min(room, _CLAIMS_A_TURN)
            self._slots.take(flow_id, room)  # so that two turns cannot count on the same slots
            self._idle_drivers -= 1
            self._driving[run_id] = asyncio.create_task(self._drive(flow_id, run_id, replies, room))
        if self._lanes.need_refilling:
            self._sweep_by(0)

    async def _drive(self, flow_id: int, run_id: UUID, replies: list[Replied], room: int) -> None:
        lease_until, turn = clock.now() + LEASE_MS, None
        try:
            turn = await self._threads.run(self._take_turn, run_id, replies, room)
        except Exception as error:
            if not error_log.report(error, "The run %s could not be driven. It will be tried again.", run_id):
                with suppress(Exception):
                    await self._threads.run(sweeping.postpone, run_id)
        self._slots.give_back(flow_id, room)
        self._idle_drivers += 1
        if turn:
            self._follow_up(flow_id, run_id, replies, turn, lease_until)
        else:
            self._hand_out_turns()
            await asyncio.sleep(_RETRY_SECONDS)
            for replied in replies:
                self._keep_reply(replied)
        del self._driving[run_id]
        self._hand_out_turns()

    def _take_turn(self, run_id: UUID, replies: list[Replied], room: int) -> Turn:
        turn = take_turn(run_id, replies, room, self._calls)
        self._calls.hold(turn.claims)
        return turn

    def _follow_up(self, flow_id: int, run_id: UUID, replies: list[Replied], turn: Turn, until: int) -> None:
        for claim, _ in replies:
            self._calls.forget(claim)
            self._slots.give_back(self._flows.pop(claim.row_id), 1)
        self._start(flow_id, turn.claims, until)
        for for_calls, due_at in ((False, turn.timer_at), (True, turn.call_at)):
            if due_at is not None and due_at <= clock.now():
                self._lanes.offer(Lane(flow_id, for_calls), run_id)
            elif due_at is not None:
                self._sweep_by(due_at)

    def _keep_reply(self, replied: Replied) -> None:
        run_id = replied.claim.caller.run_id
        self._replies.setdefault(run_id, []).append(replied)
        self._lanes.add(Lane(self._flows[replied.claim.row_id], for_calls=False), run_id)
        self._hand_out_turns()

    def _release(self, claim: Claim) -> None:
        logger.warning("A call of the run %s was taken over after its lease ran out.", claim.caller.run_id)
        self._slots.give_back(self._flows.pop(claim.row_id), 1)
        self._hand_out_turns()

    async def _drain(self) -> None:
        """Starts nothing new, and lets calls in flight finish, so that a restart leaves none in doubt."""
        self._draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                while self._driving or self._calls:
                    await asyncio.sleep(_LEAST_PAUSE_SECONDS)
        for task in self._driving.values():
            task.cancel()
        await self._calls.abandon()
