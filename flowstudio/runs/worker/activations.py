"""An activation is one transaction in which the worker gives a run its replies, timers and claims.

It runs on a thread. Other processes may want the same run, or may have taken its calls over.
"""

from collections.abc import Collection, Container, Iterator
from typing import NamedTuple
from uuid import UUID

from flowstudio.database import sql
from flowstudio.database.transactions import writing
from flowstudio.engine.core.outcomes import EffectResult
from flowstudio.runs import clock, driving
from flowstudio.runs.worker.leases import current_claims, is_multiprocess
from flowstudio.runs.worker.sweeping import SWEEP_MS

_LOCKED_PAUSE_MS = 100
_TRY_LOCK = "SELECT 1 FROM runs_run WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED"


class FinishedCall(NamedTuple):
    claim: driving.Claim
    reply: EffectResult


class Activation(NamedTuple):
    """A time is None if it is so far off that a later sweep will find it."""

    claims: list[driving.Claim]
    timer_at: int | None  # when an effect other than a call is next due
    call_at: int | None  # when one of its calls is next free to be claimed


def activate(
    run_id: UUID, replies: Collection[FinishedCall], room: int, performing: Container[int]
) -> Activation:
    """Writes nothing if nothing is due, so a repeated or late message costs little."""
    if not replies:
        idle = _with_next_times(run_id, [])
        times = (idle.timer_at, idle.call_at if room else None)
        if not any(at is not None and at <= clock.now() for at in times):
            return idle
    if replies or not is_multiprocess():
        claims = driving.drive(run_id, _fresh(replies), room=room, performing=performing)
        return _with_next_times(run_id, claims)
    with writing():
        if not sql.fetch(_TRY_LOCK, run_id):
            return Activation([], clock.now() + _LOCKED_PAUSE_MS, None)
        return _with_next_times(run_id, driving.drive(run_id, room=room, performing=performing))


def _fresh(replies: Collection[FinishedCall]) -> Iterator[EffectResult]:
    """Leaves out a stale reply, such as a frozen worker's timeout, which must not end another's attempt.

    As a generator, it looks only once `drive` holds the run's lock.
    """
    held = current_claims([claim for claim, _ in replies]) if is_multiprocess() else None
    yield from (reply for claim, reply in replies if held is None or claim.row_id in held)


def _with_next_times(run_id: UUID, claims: list[driving.Claim]) -> Activation:
    due = driving.next_due(run_id, clock.now() + SWEEP_MS)
    return Activation(claims, due.get(False), due.get(True))
