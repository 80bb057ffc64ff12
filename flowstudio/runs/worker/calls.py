"""The calls that this process has in hand, from their claim until their reply is committed.

A thread renews their leases, so that a busy event loop, or a slow import on it, costs no payment its claim.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from flowstudio.runs.driving import LEASE_MS, Claim
from flowstudio.runs.worker import error_log, leases
from flowstudio.runs.worker.call_guard import CallGuard
from flowstudio.runs.worker.performing import perform
from flowstudio.runs.worker.turns import Replied

_RENEW_SECONDS = LEASE_MS / 4000
_HUNG_SECONDS = 60  # a loop that is silent for this long gives its calls up


class Calls:
    def __init__(self, on_reply: Callable[[Replied], None], on_loss: Callable[[Claim], None]) -> None:
        self._on_reply, self._on_loss = on_reply, on_loss
        self._loop = asyncio.get_running_loop()
        self._claims: dict[int, Claim] = {}  # shared between threads, so copied before it is walked
        self._started: dict[int, tuple[CallGuard, asyncio.Task[None]]] = {}
        self._stops = threading.Event()
        self._unheard_since: float | None = None

    def __contains__(self, row_id: object) -> bool:
        return row_id in self._claims

    def __len__(self) -> int:
        return len(self._claims)

    def hold(self, claims: Iterable[Claim]) -> None:
        """From any thread, as soon as they are committed."""
        self._claims.update({claim.row_id: claim for claim in claims})

    def start(self, claim: Claim, lease_until: int) -> None:
        async def work() -> None:
            reply = await perform(claim, guard)
            if not task.cancelling():  # a performer may turn being cancelled into a failure of its own
                self._on_reply(Replied(claim, reply))

        guard = CallGuard(lease_until if leases.is_multiprocess() else None)
        task = asyncio.create_task(work())
        self._started[claim.row_id] = guard, task

    def forget(self, claim: Claim) -> None:
        del self._claims[claim.row_id], self._started[claim.row_id]

    def look_for_stops(self) -> None:
        """From any thread."""
        self._stops.set()

    async def abandon(self) -> None:
        """Their leases run out, and then they count as interrupted."""
        if tasks := [task for _, task in self._started.values() if task.cancel()]:
            await asyncio.wait(tasks, timeout=1)

    @contextmanager
    def keeping_leases(self) -> Iterator[None]:
        over = threading.Event()
        threading.Thread(target=self._keep_leases, args=[over], name="leases", daemon=True).start()
        try:
            yield
        finally:
            over.set()
            self._stops.set()

    def _keep_leases(self, over: threading.Event) -> None:
        while True:
            self._stops.wait(_RENEW_SECONDS)
            self._stops.clear()
            if over.is_set():
                return connection.close()
            try:
                self._renew()
                if leases.is_multiprocess():
                    leases.end_frozen_transactions()
            except Exception as error:
                error_log.report(error, "Leases could not be renewed.")
            connection.close_if_unusable_or_obsolete()

    def _renew(self) -> None:
        claims, now = list(self._claims.copy().values()), time.monotonic()
        if claims and now - (self._unheard_since or now) < _HUNG_SECONDS:
            renewal = leases.renew(claims)
            self._unheard_since = self._unheard_since or now
            with suppress(RuntimeError):  # the loop has just closed
                self._loop.call_soon_threadsafe(self._follow, claims, renewal)

    def _follow(self, claims: list[Claim], renewal: leases.Renewal) -> None:
        self._unheard_since = None
        for claim in claims:
            if self._claims.get(claim.row_id) is not claim or claim.row_id not in self._started:
                continue
            guard, task = self._started[claim.row_id]
            if claim.row_id in renewal.lost and task.cancel():  # one that has replied is its turn's to forget
                self.forget(claim)
                self._on_loss(claim)
            if claim.row_id in renewal.renewed:
                guard.extend(renewal.until)
            if claim.row_id in renewal.stopped:
                guard.pull()
