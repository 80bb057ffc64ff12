"""Drives a run: gives it the replies that have come, fires its due timers, and claims its due calls.

Driving a run twice, or for no reason, is harmless. The intent to call and the claim on it are committed
before anything is sent, so a claim whose lease has run out is a call that may have happened.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database import sql, writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Call, ToolCall, TransactionalCall
from flowstudio.engine.core.held_calls import HELD_MESSAGE
from flowstudio.engine.core.outcomes import EffectResult, Elapsed, Failed
from flowstudio.engine.core.storage import load_effect
from flowstudio.runs import rule_check, transactional_calls
from flowstudio.runs.effect_rows import schedule
from flowstudio.runs.handlers import Caller, wait_handlers
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.runner import OpenRun, lock_run

LEASE_MS = 5_000
MAX_CLAIMS = 10  # a call that keeps killing its worker must not do so for ever
_BATCH = 200
_NEXT_DUE = "SELECT is_call, MIN(due_at) FROM runs_openeffect WHERE run_id = %s AND due_at <= %s GROUP BY 1"
_CLAIM_NEW = (
    "UPDATE runs_openeffect SET claims = 1, due_at = %s "
    "WHERE run_id = %s AND key = %s AND claims = 0 AND NOT stopped RETURNING id"
)


class Claim(NamedTuple):
    row_id: int
    caller: Caller
    call: Call
    number: int  # the row's `claims`: a claim holds only while the row still has this number


def drive(
    run_id: UUID, replies: Iterable[EffectResult] = (), *, room: int = _BATCH, performing: Container[int] = ()
) -> list[Claim]:
    """Claims at most `room` calls. `performing` has the rows whose calls this process is performing."""
    with lock_run(run_id) as run:
        for reply in replies:
            run.send(reply)
        claims = []
        if next_due(run.row.id, run.now):
            fire_due_timers(run)
            claims = _claim_due_calls(run, room, performing)
        # The worker itself looks at what is left, so the commit need not announce it.
        run.has_new_work, run.unclaimed_calls = False, []
        return claims


def _claim_due_calls(run: OpenRun, room: int, performing: Container[int]) -> list[Claim]:
    due = []
    for row in _due(run.row.id, run.now, True)[: max(room, 0)]:
        call = load_effect(row.text)
        if row.id in performing:
            row.due_at = run.now + LEASE_MS
            writes.update(row, "due_at")
        elif isinstance(call, Call):
            due.append((row, call))
    if refusals := list(_refusals(run, due)):
        # A refusal can stop the others, so they are left for the next round.
        for refusal in refusals:
            run.send(refusal)
        return []
    for row, _ in due:
        row.claims, row.due_at = row.claims + 1, run.now + LEASE_MS
        writes.update(row, "claims", "due_at")
    return [Claim(row.id, _caller(run), call, row.claims) for row, call in due]


def _refusals(run: OpenRun, due: list[tuple[OpenEffect, Call]]) -> Iterator[Failed]:
    for row, call in due:
        if refusal := _refusal(run, row, call):
            yield refusal
            if refusal.kind == "unapproved":  # it ends the run
                return


def claim_new_call(run: OpenRun) -> Claim | None:
    """Claims the transaction's first new call. One that is refused or stopped is left to `drive`."""
    row, call = run.unclaimed_calls[0]
    if _refusal(run, row, call) is None:
        for (row_id,) in sql.fetch(_CLAIM_NEW, run.now + LEASE_MS, run.row.id, call.id):
            del run.unclaimed_calls[0]
            return Claim(row_id, _caller(run), call, 1)
    return None


def next_due(run_id: UUID, until: int) -> dict[bool, int]:
    """The earliest due time, up to `until`, of its calls (under True) and of its other effects."""
    return dict(sql.fetch(_NEXT_DUE, run_id, until))


def fire_due_timers(run: OpenRun) -> None:
    """Call it before an answer or a signal, so that neither overtakes a deadline that has passed."""
    for row in _due(run.row.id, run.now, False):
        fire_timer(run, row)


def fire_timer(run: OpenRun, row: OpenEffect) -> None:
    effect = load_effect(row.text)
    if isinstance(effect, TransactionalCall):
        if reply := transactional_calls.perform(run, effect):
            run.send(reply)
    elif effect.due_at is not None and effect.due_at <= run.now:
        run.send(Elapsed(effect.id))
    elif OpenEffect.objects.filter(id=row.id).exists():  # an earlier timer may have stopped it
        schedule(run, row, effect, wait_handlers[row.kind].wake(run, effect))
        row.save(update_fields=["due_at", "shown"])


@prepared
def _due(run_id: UUID, now: int, calls: bool) -> QuerySet[OpenEffect]:
    rows = OpenEffect.objects.filter(run_id=run_id, due_at__lte=now, is_call=calls)
    return rows.order_by("due_at", "id")[:_BATCH]


def _caller(run: OpenRun) -> Caller:
    return Caller(run.row.workspace_id, run.row.id, run.flow, run.head.zone)


def _refusal(run: OpenRun, row: OpenEffect, call: Call) -> Failed | None:
    if row.claims and (not call.repeatable or (row.stopped and isinstance(call, ToolCall))):
        message = "Flowstudio was stopped during this call, so nobody knows whether it went through."
        return Failed(call.id, "interrupted", message)
    if not row.stopped and (unapproved := rule_check.refusal(run, call)):
        return unapproved
    if run.row.doubted and isinstance(call, ToolCall) and not (call.repeatable or call.confirmed):
        return Failed(call.id, "interrupted", HELD_MESSAGE, held=True)
    if row.stopped:
        return Failed(call.id, "cancelled", "The call was stopped before it was sent.")
    if row.claims >= MAX_CLAIMS:
        return Failed(call.id, "interrupted", f"Flowstudio was stopped during this call {row.claims} times.")
    return None
