"""A claim holds while its lease is renewed and no other worker has claimed the row since."""

import logging
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet

from flowstudio.database import sql
from flowstudio.database.prepared import prepared
from flowstudio.database.transactions import writing
from flowstudio.engine.core.effects import CANCELLABLE
from flowstudio.runs import clock
from flowstudio.runs.driving import LEASE_MS, Claim
from flowstudio.runs.models import OpenEffect

SERVER_NAME = "flowstudio-server"  # PostgreSQL's `application_name` for `serve` and `worker`
FROZEN_SECONDS = 10
# `idle_in_transaction_session_timeout` would miss a process that froze in the middle of a pipeline.
_END_FROZEN = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = session_user AND application_name = %s
AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < now() - %s * interval '1 second'
"""

logger = logging.getLogger(__name__)


class Renewal(NamedTuple):
    until: int
    renewed: set[int]  # ids of rows. A row that is neither renewed nor lost was locked, and is tried again.
    stopped: set[int]  # these calls should be cancelled
    lost: set[int]


@cache
def is_multiprocess() -> bool:
    """Whether other processes may drive runs too."""
    return connection.vendor != "sqlite"


def current_claims(claims: Collection[Claim]) -> dict[int, bool]:
    """For each claim that still holds, its row's id and whether the call should be cancelled."""
    numbers = {claim.row_id: claim.number for claim in claims}
    return {
        row_id: stopped and kind in CANCELLABLE
        for row_id, number, stopped, kind in _claim_states(tuple(numbers))
        if number == numbers[row_id]
    }


@prepared
def _claim_states(ids: tuple[int, ...]) -> QuerySet[OpenEffect, tuple[int, int, bool, str]]:
    return OpenEffect.objects.filter(id__in=ids).values_list("id", "claims", "stopped", "kind")


def renew(claims: Collection[Claim]) -> Renewal:
    numbers = {claim.row_id: claim.number for claim in claims}
    with writing(urgent=True):
        # Waiting for one row could deadlock with its run, and would let all the other leases run out.
        free = OpenEffect.objects.filter(id__in=numbers).select_for_update(no_key=True, skip_locked=True)
        renewed = {row_id for row_id, number in free.values_list("id", "claims") if number == numbers[row_id]}
        until = clock.now() + LEASE_MS
        OpenEffect.objects.filter(id__in=renewed).update(due_at=until)
    held = current_claims(claims)
    return Renewal(until, renewed, {row_id for row_id in held if held[row_id]}, numbers.keys() - held.keys())


def expire_leases_of_previous_process() -> None:
    """For the only process, as it starts: any lease then belongs to a process that has ended."""
    now = clock.now()
    leased = OpenEffect.objects.filter(is_call=True, due_at__range=(now, now + LEASE_MS))
    if leased.exists():
        with writing():
            leased.update(due_at=now)


def shorten_leases_after_clock_correction() -> None:
    """A call that became due, or was claimed, while the clock was ahead would otherwise wait until then."""
    now = clock.now()
    ahead = OpenEffect.objects.filter(is_call=True, due_at__gt=now + 12 * LEASE_MS)
    if ahead.exists():
        with writing():
            free = list(ahead.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True))
            OpenEffect.objects.filter(id__in=free).update(due_at=now + LEASE_MS)


def end_frozen_transactions() -> None:
    """Rolls back what a frozen or cut-off process left open, so that its locks are freed."""
    if sql.fetch(_END_FROZEN, SERVER_NAME, FROZEN_SECONDS):
        logger.warning("A process was silent for %s s in a transaction, which was ended.", FROZEN_SECONDS)
