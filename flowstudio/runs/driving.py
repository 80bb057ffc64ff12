"""Gives a run what it is owed: timers that have rung, replies that have come, and calls to perform.

Driving a run twice, or for no reason, is harmless. The intent to call and the claim on it are committed
before anything is sent, so a claim whose lease has run out is a call that may have happened.
"""

from collections.abc import Collection, Container, Iterable
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from flowstudio.engine.effects import CANCELLABLE, Call
from flowstudio.engine.execution import load_effect
from flowstudio.engine.outcomes import Elapsed, Failed, Reply
from flowstudio.runs import clock
from flowstudio.runs.effect_rows import schedule
from flowstudio.runs.handlers import Caller, keepers
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.runner import OpenRun, opened, writing

LEASE_MS = 5_000
MAX_CLAIMS = 10  # a call that keeps killing its worker must not do so for ever
_BATCH = 200
_POSTPONE_MS = 10_000
_SOONEST = (
    "SELECT run_id, due_at FROM runs_openeffect "
    "WHERE due_at IS NOT NULL AND (%s OR NOT is_call) ORDER BY due_at LIMIT %s"
)


class Claim(NamedTuple):
    row_id: int
    caller: Caller
    call: Call


class Owed(NamedTuple):
    runs: list[UUID]
    next_due: int | None


def sweep(*, busy: Collection[UUID] = (), with_calls: bool = True) -> Owed:
    """In plain SQL, because it follows nearly every commit."""
    now, runs, passed_over = clock.now(), dict[UUID, None](), set(busy)
    with connection.cursor() as cursor:
        cursor.execute(_SOONEST, [with_calls, _BATCH + len(busy)])
        soonest = cursor.fetchall()
    for stored, due in soonest:
        if due > now:
            return Owed(list(runs), due)
        if (run_id := UUID(str(stored))) not in passed_over:
            runs[run_id] = None
    return Owed(list(runs), None)


def drive(
    run_id: UUID, replies: Iterable[Reply] = (), *, room: int = _BATCH, performing: Container[int] = ()
) -> list[Claim]:
    """Claims at most `room` calls. `performing` has the rows whose calls this process has in hand."""
    with opened(run_id) as run:
        for reply in replies:
            run.send(reply)
        catch_up(run)
        claims = []
        for row in _due(run).filter(is_call=True)[: min(max(room, 0), _BATCH)]:
            call = load_effect(row.text)
            if row.id in performing:
                OpenEffect.objects.filter(id=row.id).update(due_at=run.now + LEASE_MS)
            elif isinstance(call, Call):
                claims.append((row, call))
        return _claim(run, claims)


def catch_up(run: OpenRun) -> None:
    """Rings what is due, so that an answer or a signal never overtakes a deadline that has passed."""
    for row in _due(run).filter(is_call=False)[:_BATCH]:
        ring(run, row)


def ring(run: OpenRun, row: OpenEffect) -> None:
    effect = load_effect(row.text)
    if effect.due_at is not None and effect.due_at <= run.now:
        run.send(Elapsed(effect.id))
    elif OpenEffect.objects.filter(id=row.id).exists():  # an earlier timer may have stopped it
        schedule(run, row, effect, keepers[row.kind].wake(run, effect))
        row.save(update_fields=["due_at", "shown"])


def _due(run: OpenRun) -> QuerySet[OpenEffect]:
    return OpenEffect.objects.filter(run_id=run.row.id, due_at__lte=run.now).order_by("due_at", "id")


def _claim(run: OpenRun, due: list[tuple[OpenEffect, Call]]) -> list[Claim]:
    if refusals := [refusal for row, call in due if (refusal := _refusal(row, call))]:
        # A refusal can stop the others, so they are left for the next round.
        for refusal in refusals:
            run.send(refusal)
        run.owes_work = True
        return []
    for row, _ in due:
        OpenEffect.objects.filter(id=row.id).update(claims=row.claims + 1, due_at=run.now + LEASE_MS)
    return [Claim(row.id, Caller(run.row.workspace_id, run.row.id, run.flow), call) for row, call in due]


def _refusal(row: OpenEffect, call: Call) -> Failed | None:
    if row.claims and not call.repeatable:
        message = "Flowstudio was stopped during this call, so nobody knows whether it went through."
        return Failed(call.id, "interrupted", message)
    if row.stopped:
        return Failed(call.id, "cancelled", "The call was stopped before it was sent.")
    if row.claims >= MAX_CLAIMS:
        return Failed(call.id, "interrupted", f"Flowstudio was stopped during this call {row.claims} times.")
    return None


def renew(row_ids: Collection[int]) -> list[int]:
    """Gives those of them that were stopped and should be cancelled."""
    rows = OpenEffect.objects.filter(id__in=row_ids)
    with writing():
        rows.update(due_at=clock.now() + LEASE_MS)
    return list(rows.filter(stopped=True, kind__in=CANCELLABLE).values_list("id", flat=True))


def postpone(run_id: UUID) -> None:
    """For a run that cannot be driven, so that it does not hold up the sweep."""
    now = clock.now()
    with writing():
        OpenEffect.objects.filter(run_id=run_id, due_at__lte=now).update(due_at=now + _POSTPONE_MS)
