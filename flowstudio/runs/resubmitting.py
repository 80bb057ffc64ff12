"""Starts a request again from the top, with what its starter has corrected."""

from django.db import IntegrityError

from flowstudio.engine.core.effects import Card, Timer
from flowstudio.engine.core.events import Status
from flowstudio.engine.core.outcomes import Cancel
from flowstudio.engine.core.storage import load_effect, load_head
from flowstudio.flows import pinning
from flowstudio.flows.starters import require_start
from flowstudio.language.values import Json
from flowstudio.runs import starting
from flowstudio.runs.deduplication import digest, refuse_if_held
from flowstudio.runs.driving import fire_due_timers
from flowstudio.runs.entry import Entry
from flowstudio.runs.models import Run
from flowstudio.runs.new_runs import continue_request, emit_start, new_id
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def resubmit_run(
    old: Run,
    data: Json,
    *,
    actor: User,
    locale: str | None = None,
    idempotency_key: str | None = None,
    if_status: Status | None = None,
) -> Run:
    """The new run takes over nothing but the request's number, so earlier answers count for nothing."""
    require_starter(old, actor)
    request_key = digest([str(old.id), idempotency_key]) if idempotency_key else None
    if twin := starting.run_with_key(old.flow, request_key):
        return twin
    _require_correctable(old)  # before the input, which need not be mended in vain
    require_start(actor, old.flow)
    pinned, entry = pinning.pin(old.flow, None), Entry(actor)
    values = starting.read_input(pinned, data, entry, locale=locale, corrected=old.request_id)
    row = Run(workspace=actor.workspace, flow=old.flow, version=pinned.version, pins=pinned.pins)
    row.starter, row.request_key = actor, request_key
    try:
        with lock_run(old.id, urgent=True) as origin:
            fire_due_timers(origin)
            _require_correctable(origin.row, origin)
            if if_status not in (None, origin.head.status):
                detail = (
                    "This request was sent back while you were correcting it. Read why, then send it again."
                )
                raise Problem(409, detail)
            row.id, row.started_at, row.doubted = new_id(origin.now), origin.now, origin.row.doubted
            origin.send(Cancel(actor.name))
            continue_request(origin.row, row, "resubmission")
            advanced = starting.first_steps(row, pinned.checked, values, starting.started_by(actor))
            refuse_if_held(row, pinned.checked.definition)
            run = OpenRun(row, pinned.checked, origin.now)
            emit_start(run, values, actor=actor, resubmissionOf=str(old.id))
            entry.attach(row)
            run.apply(advanced)
            run.save()
            origin.emit({"type": "run-resubmitted", "by": actor.name, "runId": str(row.id)})
            origin.audit("run.resubmitted", actor=actor, continuedAs=str(row.id))
    except (IntegrityError, Problem) as error:
        # A twin of this request, or another with the same `uniqueBy` values, may have got there first.
        if twin := starting.run_with_key(old.flow, request_key):
            return twin
        if isinstance(error, IntegrityError):
            refuse_if_held(row, pinned.checked.definition)
        raise
    return row


def require_starter(run: Run, actor: User) -> None:
    if run.starter_id != actor.id:
        raise Problem(403, "Only the person who made a request can correct it.")


def why_not_correctable(row: Run, locked: OpenRun | None = None) -> str | None:
    """None if it was sent back, or waits only at cards that could send it back."""
    head = locked.head if locked else load_head(row.head)
    if row.continued_as:
        return "This request has been sent again already."
    if row.erased_at:
        return "This request's data has been erased, so it cannot be corrected."
    if head.ending:
        return None if head.sent_back else "This request has ended, so it can no longer be corrected."
    effects = map(load_effect, row.effects.values_list("text", flat=True).iterator())
    waits = (effect for effect in effects if not (isinstance(effect, Timer) and effect.purpose == "limit"))
    if head.status == "waiting" and all(isinstance(wait, Card) and wait.send_back for wait in waits):
        return None
    return "This request is at a step where it cannot be corrected."


def _require_correctable(row: Run, locked: OpenRun | None = None) -> None:
    if reason := why_not_correctable(row, locked):
        if row.continued_as:
            raise Problem(409, reason, run_id=str(row.continued_as))
        raise Problem(409, reason)
