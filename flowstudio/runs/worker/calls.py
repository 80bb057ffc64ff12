"""The calls that this process is performing, from their claim until their reply is committed.

A thread renews their leases, so that a payment does not lose its claim while the event loop is busy.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from flowstudio.runs.driving import LEASE_MS, Claim
from flowstudio.runs.worker import error_log, leases
from flowstudio.runs.worker.activations import FinishedCall
from flowstudio.runs.worker.call_guard import CallGuard
from flowstudio.runs.worker.performing import perform

_RENEW_SECONDS = LEASE_MS / 4000
_HUNG_SECONDS = 60  # if the event loop hangs for this long, leases are left to expire


class CallsInFlight:
    def __init__(self, on_reply: Callable[[FinishedCall], None], on_loss: Callable[[Claim], None]) -> None:
        self._on_reply = on_reply
        self._on_loss = on_loss
        self._loop = asyncio.get_running_loop()
        self._claims: dict[int, Claim] = {}  # shared between threads, so copied before it is iterated
        self._started: dict[int, tuple[CallGuard, asyncio.Task[None]]] = {}
        self._renew_now = threading.Event()
        self._loop_silent_since: float | None = None

    def __contains__(self, row_id: object) -> bool:
        return row_id in self._claims

    def __len__(self) -> int:
        return len(self._claims)

    def track(self, claims: Iterable[Claim]) -> None:
        """Call it from any thread as soon as the claims are committed, so that their leases are renewed."""
        self._claims.update({claim.row_id: claim for claim in claims})

    def start(self, claim: Claim, lease_until: int) -> None:
        async def work() -> None:
            reply = await perform(claim, guard)
            if not task.cancelling():  # a performer may turn being cancelled into a failure of its own
                self._on_reply(FinishedCall(claim, reply))

        guard = CallGuard(lease_until if leases.is_multiprocess() else None)
        task = asyncio.create_task(work())
        self._started[claim.row_id] = guard, task

    def forget(self, claim: Claim) -> None:
        del self._claims[claim.row_id], self._started[claim.row_id]

    def check_for_stops(self) -> None:
        """From any thread."""
        self._renew_now.set()

    async def abandon(self) -> None:
        """Cancels every call. Their leases expire, and they then count as interrupted."""
        if tasks := [task for _, task in self._started.values() if task.cancel()]:
            await asyncio.wait(tasks, timeout=1)

    @contextmanager
    def renewing_leases(self) -> Iterator[None]:
        closing = threading.Event()
        threading.Thread(target=self._renew_until, args=[closing], name="leases", daemon=True).start()
        try:
            yield
        finally:
            closing.set()
            self._renew_now.set()

    def _renew_until(self, closing: threading.Event) -> None:
        while True:
            self._renew_now.wait(_RENEW_SECONDS)
            self._renew_now.clear()
            if closing.is_set():
                return connection.close()
            try:
                self._renew()
                if leases.is_multiprocess():
                    leases.end_frozen_transactions()
            except Exception as error:
                error_log.report(error, "Leases could not be renewed.")
            connection.close_if_unusable_or_obsolete()

    def _renew(self) -> None:
        claims = list(self._claims.copy().values())
        now = time.monotonic()
        if claims and now - (self._loop_silent_since or now) < _HUNG_SECONDS:
            renewal = leases.renew(claims)
            self._loop_silent_since = self._loop_silent_since or now
            with suppress(RuntimeError):  # the loop has just closed
                self._loop.call_soon_threadsafe(self._apply_renewal, claims, renewal)

    def _apply_renewal(self, claims: list[Claim], renewal: leases.Renewal) -> None:
        self._loop_silent_since = None
        for claim in claims:
            if self._claims.get(claim.row_id) is not claim or claim.row_id not in self._started:
                continue
            guard, task = self._started[claim.row_id]
            # A finished call cannot be cancelled. The activation that takes its reply will forget it.
            if claim.row_id in renewal.lost and task.cancel():
                self.forget(claim)
                self._on_loss(claim)
            if claim.row_id in renewal.renewed:
                guard.extend(renewal.until)
            if claim.row_id in renewal.stopped:
                guard.stop()
