"""The calls that this process has in hand, from their claim until their reply is committed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from django.db import connection

from flowstudio.runs import leases, troubles
from flowstudio.runs.driving import LEASE_MS, Claim
from flowstudio.runs.leash import Leash
from flowstudio.runs.own_threads import OwnThreads
from flowstudio.runs.performing import perform
from flowstudio.runs.turns import Replied

_RENEW_SECONDS = LEASE_MS / 4000


class _InHand(NamedTuple):
    claim: Claim
    leash: Leash
    task: asyncio.Task[None]


class Calls:
    def __init__(self, on_reply: Callable[[Replied], None], on_loss: Callable[[Claim], None]) -> None:
        self._on_reply, self._on_loss = on_reply, on_loss
        self._in_hand: dict[int, _InHand] = {}
        self._has_rivals = connection.vendor != "sqlite"
        self._stops = asyncio.Event()
        self._thread = OwnThreads(1, "leases")

    @property
    def rows(self) -> frozenset[int]:
        return frozenset(self._in_hand)

    def start(self, claim: Claim, lease_until: int) -> None:
        async def work() -> None:
            reply = await perform(claim, leash)
            if not task.cancelling():  # a performer may turn being cancelled into a failure of its own
                self._on_reply(Replied(claim, reply))

        leash = Leash(lease_until if self._has_rivals else None)
        task = asyncio.create_task(work())
        self._in_hand[claim.row_id] = _InHand(claim, leash, task)

    def forget(self, claim: Claim) -> None:
        del self._in_hand[claim.row_id]

    def look_for_stops(self) -> None:
        self._stops.set()

    async def abandon(self) -> None:
        """Their leases run out, and then they count as interrupted."""
        tasks = [one.task for one in self._in_hand.values() if one.task.cancel()]
        if tasks:
            await asyncio.wait(tasks, timeout=1)

    async def keep_leases(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RENEW_SECONDS):
                    await self._stops.wait()
            self._stops.clear()
            try:
                if self._in_hand:
                    await self._renew()
                if self._has_rivals:
                    await self._thread.run(leases.end_frozen_transactions)
            except Exception as error:
                troubles.report(error, "Leases could not be renewed.")

    async def _renew(self) -> None:
        asked = list(self._in_hand.values())
        renewal = await self._thread.run(leases.renew, [one.claim for one in asked])
        for claim, leash, task in asked:
            if claim.row_id in renewal.lost:
                if task.cancel():  # or else it has replied, and its turn will forget it
                    self.forget(claim)
                    self._on_loss(claim)
                continue
            if claim.row_id in renewal.renewed:
                leash.extend(renewal.until)
            if claim.row_id in renewal.stopped:
                leash.pull()
