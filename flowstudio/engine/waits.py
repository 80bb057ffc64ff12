"""A wait: for a length of time, a date or a signal."""

from flowstudio.engine import signals, state, transitions
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import SignalWait, Timer
from flowstudio.engine.execution import Frame, Wait
from flowstudio.language.failures import StepError
from flowstudio.language.moments import LAST_MOMENT, iso, parse_date, to_ms
from flowstudio.language.paths import value_at
from flowstudio.language.steps import WaitStep
from flowstudio.language.templates import fill_text
from flowstudio.language.values import MISSING


def begin(draft: Draft, frame: Frame, step: WaitStep) -> None:
    limit = step.timeout_ms and draft.now + step.timeout_ms
    if step.for_signal is not None:
        _for_signal(draft, frame, step, fill_text(step.for_signal, state.reader(draft, frame)), limit)
        return
    due = _due(draft, frame, step)
    draft.tell(frame, "step-started", attempt=frame.attempt, until=iso(due))
    if due == draft.now:
        transitions.complete(draft, frame, step, None)
        return
    timer = Timer(**draft.origin(frame), due_at=min(due, limit or due), purpose="wait")
    draft.wait_for(frame, timer, Wait(effect=timer.id, kind="timer" if timer.due_at == due else "timeout"))


def _due(draft: Draft, frame: Frame, step: WaitStep) -> int:
    if step.until is None:
        return draft.now + (step.for_ms or 0)
    moment = parse_date(value_at(step.until, state.reader(draft, frame)), draft.zone)
    if moment is None:
        raise StepError("missing-value", f"“{step.until.removeprefix('$.')}” holds no date to wait for.")
    return min(max(to_ms(moment), draft.now), LAST_MOMENT)


def _for_signal(draft: Draft, frame: Frame, step: WaitStep, name: str, limit: int | None) -> None:
    draft.tell(frame, "step-started", attempt=frame.attempt, signal=name)
    if (payload := signals.take_kept(draft, name)) is not MISSING:
        transitions.complete(draft, frame, step, payload)
        return
    effect = SignalWait(**draft.origin(frame), due_at=limit, name=name)
    signals.join_queue(draft, name, frame)
    draft.wait_for(frame, effect, Wait(effect=effect.id, kind="signal", signal=name))
