"""The one way in which work stops, and the frames that a step holds.

A stopped or failed frame stays where it was, so that a retry goes on from there and repeats nothing that
succeeded. It is dropped once the step around it is over.
"""

from collections.abc import Iterator

from flowstudio.engine.agents import transcript
from flowstudio.engine.core import budgets, ceilings, signals
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Closing
from flowstudio.engine.core.execution import AgentFrame, Frame, StepFrame, StoppedCall, items_key, scope_key


def children(context: ExecutionContext, frame: Frame) -> list[Frame]:
    nest = frame.nest
    return [context.frame(nest.first + n) for n in range(nest.started)] if nest else []


def descendants(context: ExecutionContext, frame: Frame) -> Iterator[Frame]:
    pending = children(context, frame)[::-1]
    while pending:
        inner = pending.pop()
        pending.extend(children(context, inner)[::-1])
        yield inner


def stopped_call_key(effect: str) -> str:
    return f"call:{effect}"


def end_wait(context: ExecutionContext, frame: Frame, why: Closing) -> None:
    if (wait := frame.wait) is None:
        return
    was_sent = wait.unsent is None and context.close(wait.effect, why)
    if wait.kind == "call" and why == "stopped" and was_sent:
        stopped = StoppedCall(
            frame=frame.id, step=frame.step, flow_frames=frame.flow_frames, speaker=wait.speaker
        )
        context.changed[stopped_call_key(wait.effect)] = stopped
        return
    frame.wait = None
    context.head.calls -= wait.kind in ("call", "transaction") and wait.unsent is None
    if why == "stopped":
        ceilings.release(context, wait.effect)
    if wait.signal is not None:
        signals.leave_queue(context, wait.signal, frame)


def end_limit(context: ExecutionContext, frame: Frame) -> None:
    if frame.nest and frame.nest.limit_at is not None:
        context.close(f"{frame.id}.limit", "stopped")
        frame.nest.limit_at = None


def stop(context: ExecutionContext, frame: Frame) -> None:
    """Stops the frame's own step, and all inside it."""
    stop_inside(context, frame)
    _stop_step(context, frame)


def stop_inside(context: ExecutionContext, frame: Frame) -> None:
    for inner in descendants(context, frame):
        if inner.status in ("ready", "waiting"):
            _stop_step(context, inner)
            budgets.clear_deadline(context, inner)
            inner.status = "stopped"
            transcript.emit_end(context, inner, None)


def _stop_step(context: ExecutionContext, frame: Frame) -> None:
    if frame.status == "waiting" and isinstance(frame, StepFrame):
        context.emit({"type": "step-stopped", **frame.location})
    end_wait(context, frame, "stopped")
    end_limit(context, frame)


def abandon_calls(context: ExecutionContext, frame: Frame) -> None:
    """For work that nothing can resume: each tool call of an agent in it still gets its one result."""
    for inner in reversed([frame, *descendants(context, frame)]):
        if isinstance(inner, AgentFrame) and inner.nest:
            transcript.append_tool_results(context, inner, children(context, inner))


def drop_inside(context: ExecutionContext, frame: Frame) -> None:
    abandon_calls(context, frame)
    for inner in list(descendants(context, frame)):
        context.remove(inner)
        if isinstance(inner, AgentFrame):
            transcript.drop_conversation(context, inner)
        if inner.scope == inner.id:
            context.changed[scope_key(inner.id)] = None
        _drop_nest(context, inner)
    _drop_nest(context, frame)


def _drop_nest(context: ExecutionContext, frame: Frame) -> None:
    if (nest := frame.nest) is None:
        return
    if context.step_of(frame).kind == "map":
        context.changed[items_key(frame.id)] = None
    if nest.scope is not None:
        context.changed[scope_key(nest.scope)] = None
