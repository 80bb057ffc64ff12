"""The interpreter's entry points: `start` a run, then `advance` it by one outcome at a time.

Both are pure. They read no clock, store or network, and leave their arguments unchanged. The rules:

- A run is a tree of frames. A ready frame attempts steps until it must wait for an effect, or ends.
- A reply names one open effect of one attempt. Any other reply changes nothing.
- A time limit that has passed is enforced before any reply inside it is handled, the outermost first.
- A step that fails follows its `onFailure`. A budget that is used up fails its whole flow regardless.
"""

from collections.abc import Callable
from typing import Any

from flowstudio.engine.agents import steering, transcript
from flowstudio.engine.core import (
    attempts,
    budgets,
    cards,
    ceilings,
    joins,
    replies,
    signals,
    state,
    stopping,
    transitions,
)
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Timer
from flowstudio.engine.core.events import RunEnded
from flowstudio.engine.core.execution import (
    EXECUTION_FORMAT,
    TOP,
    Advance,
    Ending,
    Execution,
    Failure,
    Frame,
    Head,
    Meter,
    Receipt,
    Scope,
    StepFrame,
    StoppedCall,
    receipt_key,
)
from flowstudio.engine.core.outcomes import (
    Cancel,
    EffectResult,
    Elapsed,
    Outcome,
    Signal,
    Steer,
    Succeeded,
    Voted,
)
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject, TooLargeError

# After this many attempts or this much data in one call, the run pauses so that others are served.
MAX_ATTEMPTS_AT_ONCE = 1_000
MAX_EVENT_SIZE_AT_ONCE = 2_000_000
_PAUSE = "pause"


def start(
    flow: CheckedFlow,
    values: JsonObject,
    now: int,
    *,
    facts: JsonObject,
    zone: str = "UTC",
    holidays: tuple[str, ...] = (),
    scripted: frozenset[str] | None = None,
    whole_agents: bool = False,
) -> Advance:
    """`values` is the input, already converted. `facts` is `$run`, and has at least an `id`."""
    meter = Meter(started_at=now)
    head = Head(format=EXECUTION_FORMAT, facts=facts, key_seed=facts["id"], zone=zone, meter=meter)
    head.holidays = holidays
    head.scripted, head.whole_agents = scripted, whole_agents or scripted is not None
    context = ExecutionContext(flow, Execution(head, {}), now)
    top = StepFrame(id=TOP, kind="flow", status="ready", step=flow.definition.start)
    state.open_scope(context, TOP, Scope(values=values))
    context.add(top)
    budgets.set_deadline(context, top)
    return run_until_blocked(context, paused=False)


def advance(
    flow: CheckedFlow, execution: Execution, outcome: Outcome, now: int, *, rules: RuleBook = NO_RULES
) -> Advance:
    """Raises TooLargeError for a signal or a message that there is no room to keep.

    `rules` only make agents ask. Whoever sends a call holds it to them with `rules.check.check_call`.
    """
    context = ExecutionContext(flow, execution, now, rules)
    paused = bool(context.ready)
    if isinstance(outcome, (Signal, Cancel, Steer)):
        if context.head.ending:
            return context.finish()
        if isinstance(outcome, Cancel):
            _cancel(context, outcome)
        elif isinstance(outcome, Steer):
            steering.handle(context, outcome)
        else:
            _signal(context, outcome)
    elif outcome.effect == _PAUSE and paused and not context.head.ending:
        context.close(_PAUSE, "elapsed")
        paused = False
    elif not _reply(context, outcome):
        return context.finish()
    return run_until_blocked(context, paused=paused)


def run_until_blocked(context: ExecutionContext, *, paused: bool) -> Advance:
    """Works until every frame waits or has ended, or it is time to pause."""
    left = _run_ready_frames(context, MAX_ATTEMPTS_AT_ONCE)
    while context.head.paid_calls:
        try:
            ceilings.send_queued(context)
            break
        except budgets.BudgetError as error:
            transitions.fail_flow(context, error)
            left = _run_ready_frames(context, left)
    if context.ready and not paused:
        context.open(Timer(id=_PAUSE, frame=TOP, step=None, due_at=context.now, purpose="pause"))
    elif paused and not context.ready:
        context.close(_PAUSE, "stopped")
    if top := context.find(TOP):
        context.head.step = top.step
        if top.status == "completed":
            context.remove(top)
            context.head.step = None
    return context.finish()


def _run_ready_frames(context: ExecutionContext, left: int) -> int:
    """Makes at most `left` attempts, and gives how many are still left."""
    _propagate_endings(context)
    while context.ready and left:
        frame = context.find(context.ready.popleft())
        while frame and frame.status == "ready":
            if not left:
                context.ready.appendleft(frame.id)
                break
            _catching_failures(context, frame, attempts.attempt)
            left = left - 1 if context.event_size < MAX_EVENT_SIZE_AT_ONCE else 0
        _propagate_endings(context)
    return left


def _catching_failures(
    context: ExecutionContext, frame: Frame, work: Callable[..., None], *arguments: Any
) -> None:
    """Does work for a frame's step, and turns what it raises into that step's failure."""
    try:
        work(context, frame, *arguments)
    except budgets.BudgetError as error:
        transitions.fail_flow(context, error)
    except (StepError, TooLargeError) as error:
        stopping.stop_inside(context, frame)
        kind = error.kind if isinstance(error, StepError) else "too-large"
        transitions.fail(context, frame, Failure(kind, frame.step, str(error)))


def _propagate_endings(context: ExecutionContext) -> None:
    while context.ended:
        frame = context.ended.pop()
        ending = frame.ending or Ending()
        if frame.parent is None:
            _end_run(context, ending)
            continue
        transcript.emit_end(context, frame, ending)
        parent = context.frame(frame.parent)
        _catching_failures(context, parent, joins.child_ended, parent.nest, frame, ending)


def _end_run(context: ExecutionContext, ending: Ending, cancel: Cancel | None = None) -> None:
    context.head.ending = ending
    context.ready.clear()
    event: RunEnded = {
        "type": "run-ended",
        "status": context.head.status,
        "message": ending.message,
        **ending.as_json(),
    }
    if cancel:
        event["by"] = cancel.by
        if cancel.send_back is not None:
            event["sentBack"] = context.head.sent_back = {"by": cancel.by, "comment": cancel.send_back}
    context.emit(event)


def _cancel(context: ExecutionContext, cancel: Cancel) -> None:
    top = context.frame(TOP)
    stopping.stop(context, top)
    stopping.abandon_calls(context, top)
    budgets.clear_deadline(context, top)
    top.status, context.head.cancelled = "stopped", True
    _end_run(context, Ending(), cancel)


def _signal(context: ExecutionContext, signal: Signal) -> None:
    if signal.key:
        if context.part(receipt_key(signal.key)):
            return
        context.changed[receipt_key(signal.key)] = Receipt()
    context.emit({"type": "signal-received", "name": signal.name, "payload": signal.payload, "by": signal.by})
    while (frame := signals.oldest_waiting(context, signal.name)) and frame.wait:
        if not _enforce_limits(context, frame):
            _catching_failures(
                context, frame, replies.handle, frame.wait, Succeeded(frame.wait.effect, signal.payload)
            )
            return
    signals.keep(context, signal.name, signal.payload)


def _reply(context: ExecutionContext, reply: EffectResult | Voted) -> bool:
    """False if the reply is stale."""
    number, _, rest = reply.effect.partition(".")
    frame = context.find(int(number)) if number.isdecimal() else None
    if frame and frame.status not in ("ready", "waiting"):
        frame = None
    if rest in ("limit", "deadline"):
        return bool(frame and isinstance(reply, Elapsed) and _enforce_limits(context, frame))

    wait = frame.wait if frame and frame.wait and frame.wait.effect == reply.effect else None
    if isinstance(reply, Voted):
        if not (frame and wait and wait.kind == "card"):
            return False
        if not _enforce_limits(context, frame) and (result := cards.count_vote(context, frame, wait, reply)):
            _catching_failures(context, frame, replies.handle, wait, result)
        return True
    if frame and wait and wait.kind == "transaction":  # its work is done, whatever the time
        _catching_failures(context, frame, replies.handle, wait, reply)
        return True
    late = stopping.stopped_call_key(reply.effect)
    if frame and wait and not _enforce_limits(context, frame) and context.part(late) is None:
        _catching_failures(context, frame, replies.handle, wait, reply)
    elif isinstance(call := context.part(late), StoppedCall):
        replies.handle_late(context, call, reply)
    elif wait is None:
        return False
    return True


def _enforce_limits(context: ExecutionContext, frame: Frame) -> bool:
    """Whether a time limit around the frame had passed, and has now stopped it."""
    for around in reversed(context.ancestry(frame)):
        deadline, limit = budgets.deadline_of(context, around), around.nest.limit_at if around.nest else None
        if deadline is not None and deadline <= context.now:
            transitions.fail_flow(context, budgets.out_of_time(around, frame))
        elif limit is not None and limit <= context.now:
            stopping.stop_inside(context, around)
            message = f"“{context.step_of(around).screen_title}” ran past its time limit."
            transitions.fail(context, around, Failure("timeout", around.step, message))
        else:
            continue
        _propagate_endings(context)
        return True
    return False
