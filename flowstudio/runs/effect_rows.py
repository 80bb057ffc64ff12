"""Keeps a run's OpenEffect rows in step with what the interpreter opened and closed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Call, Card, Closing, Effect, SignalWait, Timer, kind_of, step_of
from flowstudio.engine.core.outcomes import Failed
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.handlers import WaitState, wait_handlers
from flowstudio.runs.models import OpenEffect

if TYPE_CHECKING:
    from flowstudio.runs.runner import OpenRun

_DELETE = "DELETE FROM runs_openeffect WHERE id = %s"


def close_effects(run: "OpenRun", closed: Mapping[str, Closing]) -> None:
    for key, why in closed.items():
        for row_id, kind, is_call in _with_key(run.row.id, key):
            if kind in wait_handlers:
                wait_handlers[kind].close(run, key, why)
            # A stopped call may be in flight, so its row stays until it has replied.
            if is_call and why == "stopped":
                writes.update(OpenEffect(id=row_id, stopped=True), "stopped")
                run.stops_calls = True
            else:
                writes.execute(_DELETE, (row_id,))


@prepared
def _with_key(run_id: UUID, key: str) -> QuerySet[OpenEffect, tuple[int, str, bool]]:
    return OpenEffect.objects.filter(run_id=run_id, key=key).values_list("id", "kind", "is_call")


def open_effects(run: "OpenRun", effects: list[Effect]) -> list[Failed]:
    """Gives the failures of those that could not be opened."""
    rows, refused = [], []
    for effect in effects:
        row = OpenEffect(run=run.row, key=effect.id, kind=kind_of(effect), text=codec.dumps(effect))
        row.is_call, row.flow_id = isinstance(effect, Call), run.row.flow_id
        try:
            kept = wait_handlers[row.kind].open(run, effect) if row.kind in wait_handlers else WaitState(None)
        except StepError as error:
            refused.append(Failed(effect.id, error.kind, error.message))
            continue
        schedule(run, row, effect, kept)
        rows.append(row)
    writes.insert(*rows)
    return refused


def schedule(run: "OpenRun", row: OpenEffect, effect: Effect, kept: WaitState) -> None:
    times = (run.now if row.is_call else None, effect.due_at, kept.wake_at)
    row.due_at = min((time for time in times if time is not None), default=None)
    row.shown = _shown(run, effect, kept.reference)
    run.owes_work = run.owes_work or row.due_at is not None


def _shown(run: "OpenRun", effect: Effect, reference: str | None) -> JsonObject | None:
    match effect:
        case Card():
            shown: JsonObject = {"kind": "checkpoint", "reference": reference}
        case SignalWait():
            shown = {"kind": "signal", "signal": effect.name}
        case Timer(purpose="wait"):
            shown = {"kind": "timer"}
        case Timer(purpose="backoff"):
            shown = {"kind": "retry"}
        case _:
            return None
    due_at = None if effect.due_at is None else iso(effect.due_at)
    return shown | {"step": effect.step, "label": step_of(run.flow, effect).title, "dueAt": due_at}
