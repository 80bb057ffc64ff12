"""One turn of one run, on a thread. Other processes may want the same run, or have taken its calls over."""

from collections.abc import Collection, Container
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from flowstudio.database.transactions import writing
from flowstudio.engine.core.outcomes import Reply
from flowstudio.runs import clock, driving
from flowstudio.runs.worker.leases import is_multiprocess, still_held
from flowstudio.runs.worker.sweeping import SWEEP_MS

_LOCKED_PAUSE_MS = 100
_LOCK = "SELECT 1 FROM runs_run WHERE id = %s FOR NO KEY UPDATE"
_SOONEST = "SELECT is_call, MIN(due_at) FROM runs_openeffect WHERE run_id = %s AND due_at <= %s GROUP BY 1"


class Replied(NamedTuple):
    claim: driving.Claim
    reply: Reply


class Turn(NamedTuple):
    """It leaves out a time that the next sweep will find soon enough."""

    claims: list[driving.Claim]
    timer_at: int | None  # when the run is next owed something other than a call
    call_at: int | None  # when one of its calls is next free to be claimed


def take_turn(run_id: UUID, replies: Collection[Replied], room: int, performing: Container[int]) -> Turn:
    """Writes nothing if nothing is owed, so a repeated or late message costs little."""
    if not replies:
        idle, now = _with_next_times(run_id, []), clock.now()
        if not any(at is not None and at <= now for at in (idle.timer_at, idle.call_at if room else None)):
            return idle
    if not is_multiprocess():
        return _drive(run_id, replies, room, performing)
    with writing():
        if not _lock(run_id, wait=bool(replies)):
            return Turn([], clock.now() + _LOCKED_PAUSE_MS, None)
        # A stale reply, such as the timeout of a worker that was frozen, must not end another's attempt.
        held = still_held([one.claim for one in replies])
        return _drive(run_id, [one for one in replies if one.claim.row_id in held], room, performing)


def _drive(run_id: UUID, replies: Collection[Replied], room: int, performing: Container[int]) -> Turn:
    claims = driving.drive(run_id, [one.reply for one in replies], room=room, performing=performing)
    return _with_next_times(run_id, claims)


def _lock(run_id: UUID, *, wait: bool) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(_LOCK if wait else f"{_LOCK} SKIP LOCKED", [run_id.hex])
        return cursor.fetchone() is not None


def _with_next_times(run_id: UUID, claims: list[driving.Claim]) -> Turn:
    with connection.cursor() as cursor:
        cursor.execute(_SOONEST, [run_id.hex, clock.now() + SWEEP_MS])
        soonest = dict(cursor.fetchall())
    return Turn(claims, soonest.get(False), soonest.get(True))
