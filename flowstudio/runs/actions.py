"""What people do to a run that is under way, or over. `starting.py` and `retrying.py` make new ones."""

from uuid import UUID

from flowstudio.engine.core.execution import receipt_key
from flowstudio.engine.core.outcomes import Cancel, Signal
from flowstudio.language.values import Json, TooLargeError
from flowstudio.runs.deduplication import digest
from flowstudio.runs.driving import fire_due_timers
from flowstudio.runs.handlers import on_release
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def cancel_run(run_id: UUID, *, actor: User) -> None:
    with lock_run(run_id) as run:
        _refuse_if_ended(run, "cancelled")
        _cancel(run, actor)


def cancel_if_waiting(run_id: UUID, *, actor: User) -> None:
    with lock_run(run_id) as run:
        if run.head.status == "waiting":
            _cancel(run, actor)


def withdraw_run(run_id: UUID, *, actor: User) -> None:
    """A starter's own cancel. It never cuts into a call, such as a payment that is being sent."""
    with lock_run(run_id) as run:
        if run.row.starter_id != actor.id:
            raise Problem(403, "Only the person who made a request can withdraw it.")
        _refuse_if_ended(run, "withdrawn")
        if run.head.status != "waiting":
            raise Problem(409, "This request is being carried out just now, so it cannot be withdrawn.")
        _cancel(run, actor, withdrawn=True)


def send_signal(
    run_id: UUID, name: str, payload: Json, *, actor: User, idempotency_key: str | None = None
) -> None:
    key = idempotency_key and digest([actor.id, name, idempotency_key])[:32]
    with lock_run(run_id) as run:
        if key and run.parts.get(receipt_key(key)):
            return
        fire_due_timers(run)
        _refuse_if_ended(run, "sent a signal")
        run.audit("run.signalled", actor=actor, name=name)
        try:
            run.send(Signal(name, payload, actor.name, key))
        except TooLargeError as error:
            raise Problem(413, str(error)) from None


def release_values(run_id: UUID, *, actor: User) -> None:
    """Lets the flow be started again with this run's `uniqueBy` values, and gives back what it set aside."""
    with lock_run(run_id) as run:
        if run.head.ending is None or run.head.calls:
            raise Problem(409, "This run is still under way. Its values can be released once it has ended.")
        freed = [release(run, actor) for release in on_release]
        if not run.row.holds_values:
            if any(freed):
                return
            raise Problem(409, "This run holds no values that would stop another from starting.")
        run.row.holds_values = False
        run.row.save(update_fields=["holds_values"])
        run.emit({"type": "values-released", "by": actor.name})
        run.audit("run.released", actor=actor)


def _cancel(run: OpenRun, actor: User, **details: Json) -> None:
    run.audit("run.cancelled", actor=actor, **details)
    run.send(Cancel(actor.name))


def _refuse_if_ended(run: OpenRun, what: str) -> None:
    if run.head.ending:
        raise Problem(409, f"This run has already ended, so it cannot be {what}.")
