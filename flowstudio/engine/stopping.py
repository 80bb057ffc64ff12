"""The one way in which work stops, and the frames that a step holds.

A stopped or failed frame stays where it was, so that a retry goes on from there and repeats nothing that
succeeded. It is dropped once the step around it is over.
"""

from collections.abc import Iterator

from flowstudio.engine import budgets, signals, transcript
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import Closing
from flowstudio.engine.execution import Frame, StoppedCall, items_key, scope_key


def children(draft: Draft, frame: Frame) -> list[Frame]:
    nest = frame.nest
    return [draft.frame(nest.first + n) for n in range(nest.started)] if nest else []


def descendants(draft: Draft, frame: Frame) -> Iterator[Frame]:
    pending = children(draft, frame)[::-1]
    while pending:
        inner = pending.pop()
        pending.extend(children(draft, inner)[::-1])
        yield inner


def stopped_call_key(effect: str) -> str:
    return f"call:{effect}"


def end_wait(draft: Draft, frame: Frame, why: Closing) -> None:
    if (wait := frame.wait) is None:
        return
    heard = draft.close(wait.effect, why)
    if wait.kind == "call" and why == "stopped" and heard:
        stopped = StoppedCall(
            frame=frame.id, step=frame.step, flow_frames=frame.flow_frames, speaker=wait.speaker
        )
        draft.changed[stopped_call_key(wait.effect)] = stopped
        return
    frame.wait = None
    draft.head.calls -= wait.kind == "call"
    if wait.signal is not None:
        signals.leave_queue(draft, wait.signal, frame)


def end_limit(draft: Draft, frame: Frame) -> None:
    if frame.nest and frame.nest.limit_at is not None:
        draft.close(f"{frame.id}.limit", "stopped")
        frame.nest.limit_at = None


def stop(draft: Draft, frame: Frame) -> None:
    """Stops the frame's own step, and all inside it."""
    stop_inside(draft, frame)
    _stop_step(draft, frame)


def stop_inside(draft: Draft, frame: Frame) -> None:
    for inner in descendants(draft, frame):
        if inner.status in ("ready", "waiting"):
            _stop_step(draft, inner)
            budgets.clear_deadline(draft, inner)
            inner.status = "stopped"
            transcript.tell_end(draft, inner, "cancelled")


def _stop_step(draft: Draft, frame: Frame) -> None:
    if frame.status == "waiting" and frame.home is None:
        draft.tell(frame, "step-stopped")
    end_wait(draft, frame, "stopped")
    end_limit(draft, frame)


def abandon_calls(draft: Draft, frame: Frame) -> None:
    """For work that nothing can resume: each tool call of an agent in it still gets its one result."""
    for inner in reversed([frame, *descendants(draft, frame)]):
        if inner.kind == "agent" and inner.nest:
            transcript.answer_calls(draft, inner, children(draft, inner))


def drop_inside(draft: Draft, frame: Frame) -> None:
    abandon_calls(draft, frame)
    for inner in list(descendants(draft, frame)):
        draft.remove(inner)
        if inner.kind == "agent":
            transcript.forget(draft, inner)
        if inner.scope == inner.id:
            draft.changed[scope_key(inner.id)] = None
        _drop_nest(draft, inner)
    _drop_nest(draft, frame)


def _drop_nest(draft: Draft, frame: Frame) -> None:
    if (nest := frame.nest) is None:
        return
    if draft.step_of(frame).kind == "map":
        draft.changed[items_key(frame.id)] = None
    if nest.scope is not None:
        draft.changed[scope_key(nest.scope)] = None
