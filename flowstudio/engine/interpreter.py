"""The interpreter's way in: `start` a run, then `advance` it by one outcome at a time.

Both are pure. They read no clock, store or network, and leave their arguments unchanged. The rules:

- A run is a tree of frames. A ready frame attempts steps until it must wait for an effect, or ends.
- A reply names one open effect of one attempt. Any other reply changes nothing.
- A time limit that has passed goes before whatever else arrives inside it, the outermost first.
- A step that fails asks its `onFailure`. A budget that is used up fails its flow without asking.
"""

from collections.abc import Callable
from typing import Any

from flowstudio.engine import (
    attempts,
    budgets,
    joins,
    replies,
    signals,
    state,
    steering,
    stopping,
    transcript,
    transitions,
)
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import Timer
from flowstudio.engine.execution import (
    EXECUTION_FORMAT,
    TOP,
    Advance,
    Ending,
    Execution,
    Failure,
    Frame,
    Head,
    Meter,
    Scope,
    StoppedCall,
)
from flowstudio.engine.outcomes import Cancel, Elapsed, Outcome, Reply, Signal, Steer, Succeeded
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject, TooLargeError

# After this many attempts or this much data in one call, the run pauses so that others are served.
STRETCH = 1_000
STRETCH_BULK = 2_000_000
_PAUSE = "pause"


def start(
    flow: CheckedFlow,
    values: JsonObject,
    now: int,
    *,
    facts: JsonObject,
    zone: str = "UTC",
    scripted: frozenset[str] | None = None,
    whole_agents: bool = False,
) -> Advance:
    """`values` is the input, past the door. `facts` is `$run`, and has at least an `id`."""
    meter = Meter(started_at=now)
    head = Head(format=EXECUTION_FORMAT, facts=facts, key_seed=facts["id"], zone=zone, meter=meter)
    head.scripted, head.whole_agents = scripted, whole_agents or scripted is not None
    draft = Draft(flow, Execution(head, {}), now)
    top = Frame(id=TOP, kind="flow", status="ready", step=flow.definition.start)
    state.open_scope(draft, TOP, Scope(values=values))
    draft.add(top)
    budgets.set_deadline(draft, top)
    return run_on(draft, paused=False)


def advance(flow: CheckedFlow, execution: Execution, outcome: Outcome, now: int) -> Advance:
    """Raises TooLargeError for a signal or a message that there is no room to keep."""
    draft = Draft(flow, execution, now)
    paused = bool(draft.ready)
    if isinstance(outcome, Signal | Cancel | Steer):
        if draft.head.ending:
            return draft.finish()
        if isinstance(outcome, Cancel):
            _cancel(draft, outcome)
        elif isinstance(outcome, Steer):
            steering.take(draft, outcome)
        else:
            _signal(draft, outcome)
    elif outcome.effect == _PAUSE and paused and not draft.head.ending:
        draft.close(_PAUSE, "elapsed")
        paused = False
    elif not _reply(draft, outcome):
        return draft.finish()
    return run_on(draft, paused=paused)


def run_on(draft: Draft, *, paused: bool) -> Advance:
    """Works until every frame waits or has ended, or the stretch is over."""
    left = STRETCH
    _hear_endings(draft)
    while draft.ready and left:
        frame = draft.find(draft.ready.popleft())
        while frame and frame.status == "ready":
            if not left:
                draft.ready.appendleft(frame.id)
                break
            guarded(draft, frame, attempts.attempt)
            left = left - 1 if draft.bulk < STRETCH_BULK else 0
        _hear_endings(draft)
    if draft.ready and not paused:
        draft.open(Timer(id=_PAUSE, frame=TOP, step=None, due_at=draft.now, purpose="pause"))
    elif paused and not draft.ready:
        draft.close(_PAUSE, "stopped")
    if top := draft.find(TOP):
        draft.head.step = top.step
        if top.status == "completed":
            draft.remove(top)
            draft.head.step = None
    return draft.finish()


def guarded(draft: Draft, frame: Frame, work: Callable[..., None], *arguments: Any) -> None:
    """Does work for a frame's step, and turns what it raises into that step's failure."""
    try:
        work(draft, frame, *arguments)
    except budgets.BudgetError as error:
        transitions.fail_flow(draft, error)
    except (StepError, TooLargeError) as error:
        stopping.stop_inside(draft, frame)
        kind = error.kind if isinstance(error, StepError) else "too-large"
        transitions.fail(draft, frame, Failure(kind, frame.step, str(error)))


def _hear_endings(draft: Draft) -> None:
    while draft.ended:
        frame = draft.ended.pop()
        ending = frame.ending or Ending()
        if frame.parent is None:
            _end_run(draft, ending)
            continue
        transcript.tell_end(draft, frame, frame.status, **ending.as_json())
        parent = draft.frame(frame.parent)
        guarded(draft, parent, joins.child_ended, parent.nest, frame, ending)


def _end_run(draft: Draft, ending: Ending, **details: str | None) -> None:
    draft.head.ending = ending
    draft.ready.clear()
    status = draft.head.status
    draft.events.append(
        {"type": "run-ended", "status": status, "message": ending.message, **ending.as_json()} | details
    )


def _cancel(draft: Draft, cancel: Cancel) -> None:
    top = draft.frame(TOP)
    stopping.stop(draft, top)
    stopping.abandon_calls(draft, top)
    budgets.clear_deadline(draft, top)
    top.status, draft.head.cancelled = "stopped", True
    _end_run(draft, Ending(), by=cancel.by)


def _signal(draft: Draft, signal: Signal) -> None:
    told = {"type": "signal-received", "name": signal.name, "payload": signal.payload, "by": signal.by}
    draft.events.append(told)
    while (frame := signals.oldest_waiting(draft, signal.name)) and frame.wait:
        if not _enforce_limits(draft, frame):
            guarded(draft, frame, replies.take, frame.wait, Succeeded(frame.wait.effect, signal.payload))
            return
    signals.keep(draft, signal.name, signal.payload)


def _reply(draft: Draft, reply: Reply) -> bool:
    """False if the reply is stale."""
    number, _, rest = reply.effect.partition(".")
    frame = draft.find(int(number)) if number.isdecimal() else None
    if frame and frame.status not in ("ready", "waiting"):
        frame = None
    if rest in ("limit", "deadline"):
        return bool(frame and isinstance(reply, Elapsed) and _enforce_limits(draft, frame))

    wait = frame.wait if frame and frame.wait and frame.wait.effect == reply.effect else None
    late = stopping.stopped_call_key(reply.effect)
    if frame and wait and not _enforce_limits(draft, frame) and draft.part(late) is None:
        guarded(draft, frame, replies.take, wait, reply)
    elif isinstance(call := draft.part(late), StoppedCall):
        replies.take_late(draft, call, reply)
    elif wait is None:
        return False
    return True


def _enforce_limits(draft: Draft, frame: Frame) -> bool:
    """Whether a time limit around the frame had passed, and has now stopped it."""
    for around in reversed(draft.chain(frame)):
        deadline, limit = budgets.deadline_of(draft, around), around.nest.limit_at if around.nest else None
        if deadline is not None and deadline <= draft.now:
            transitions.fail_flow(draft, budgets.out_of_time(around, frame))
        elif limit is not None and limit <= draft.now:
            stopping.stop_inside(draft, around)
            message = f"“{draft.step_of(around).title}” ran past its time limit."
            transitions.fail(draft, around, Failure("timeout", around.step, message))
        else:
            continue
        _hear_endings(draft)
        return True
    return False
