"""A wait: for a length of time, a date or a signal."""

from flowstudio.engine.core import signals, state, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import SignalWait, Timer
from flowstudio.engine.core.execution import StepFrame, Wait
from flowstudio.language.failures import StepError
from flowstudio.language.moments import LAST_MOMENT, iso, parse_date, to_ms
from flowstudio.language.paths import value_at
from flowstudio.language.steps import WaitStep
from flowstudio.language.templates import fill_text
from flowstudio.language.values import MISSING


def begin(context: ExecutionContext, frame: StepFrame, step: WaitStep) -> None:
    limit = step.timeout_ms and context.now + step.timeout_ms
    if step.for_signal is not None:
        _for_signal(context, frame, step, fill_text(step.for_signal, state.reader(context, frame)), limit)
        return
    due = _due(context, frame, step)
    context.emit_started(frame, until=iso(due))
    if due == context.now:
        transitions.complete(context, frame, step, None)
        return
    timer = Timer(**context.origin(frame), due_at=min(due, limit or due), purpose="wait")
    context.wait_for(frame, timer, Wait(effect=timer.id, kind="timer" if timer.due_at == due else "timeout"))


def _due(context: ExecutionContext, frame: StepFrame, step: WaitStep) -> int:
    if step.until is None:
        return context.now + (step.for_ms or 0)
    moment = parse_date(value_at(step.until, state.reader(context, frame)), context.zone)
    if moment is None:
        name = state.title_of(context, frame, step.until)
        raise StepError("missing-value", f"{name} holds no date to wait for.")
    return min(max(to_ms(moment), context.now), LAST_MOMENT)


def _for_signal(
    context: ExecutionContext, frame: StepFrame, step: WaitStep, name: str, limit: int | None
) -> None:
    context.emit_started(frame, signal=name)
    if (payload := signals.take_kept(context, name)) is not MISSING:
        transitions.complete(context, frame, step, payload)
        return
    effect = SignalWait(**context.origin(frame), due_at=limit, name=name)
    signals.join_queue(context, name, frame)
    context.wait_for(frame, effect, Wait(effect=effect.id, kind="signal", signal=name))
