"""Keeps a run's OpenEffect rows in step with what the interpreter opened and closed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from flowstudio.database import sql, writes
from flowstudio.engine.core.effects import (
    Call,
    Card,
    Closing,
    Effect,
    SignalWait,
    Timer,
    TransactionalCall,
    kind_of,
    step_of,
)
from flowstudio.engine.core.outcomes import Failed
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.handlers import WaitState, wait_handlers
from flowstudio.runs.models import OpenEffect

if TYPE_CHECKING:
    from flowstudio.runs.runner import OpenRun

_STOP_CALL = (
    "UPDATE runs_openeffect SET stopped = TRUE WHERE run_id = %s AND key = %s AND is_call RETURNING id"
)
_DELETE = "DELETE FROM runs_openeffect WHERE run_id = %s AND key = %s RETURNING kind"


def close_effects(run: "OpenRun", closed: Mapping[str, Closing]) -> None:
    for key, why in closed.items():
        # A stopped call may be in flight, so its row stays until it has replied.
        if why == "stopped" and sql.fetch(_STOP_CALL, run.row.id, key):
            run.stops_calls = True
            continue
        for (kind,) in sql.fetch(_DELETE, run.row.id, key):
            if kind in wait_handlers:
                wait_handlers[kind].close(run, key, why)


def open_effects(run: "OpenRun", effects: list[Effect]) -> list[Failed | TransactionalCall]:
    """Gives what can be answered at once: the failures to open, and the calls to make in this transaction."""
    rows = []
    immediate: list[Failed | TransactionalCall] = []
    for effect in effects:
        row = OpenEffect(run_id=run.row.id, key=effect.id, kind=kind_of(effect), text=codec.dumps(effect))
        row.is_call, row.flow_id = isinstance(effect, Call), run.row.flow_id
        if isinstance(effect, TransactionalCall):
            row.is_call, row.due_at = False, run.now  # nothing claims it
            rows.append(row)
            immediate.append(effect)
            continue
        try:
            wait = wait_handlers[row.kind].open(run, effect) if row.kind in wait_handlers else WaitState(None)
        except StepError as error:
            immediate.append(Failed(effect.id, error.kind, error.message))
            continue
        schedule(run, row, effect, wait)
        rows.append(row)
    writes.insert(*rows)
    return immediate


def schedule(run: "OpenRun", row: OpenEffect, effect: Effect, wait: WaitState) -> None:
    times = (run.now if row.is_call else None, effect.due_at, wait.wake_at)
    row.due_at = min((time for time in times if time is not None), default=None)
    row.shown = _shown(run, effect, wait.reference)
    if isinstance(effect, Call) and row.is_call:
        run.unclaimed_calls.append((row, effect))
    elif row.due_at is not None:
        run.has_new_work = True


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
