"""What a reply does to the step that waits for it."""

from typing import Unpack

from msgspec.structs import replace

from flowstudio.engine.agents import steps, tool_calls, transcript
from flowstudio.engine.core import (
    branches,
    budgets,
    calls,
    cards,
    ceilings,
    held_calls,
    stopping,
    transitions,
)
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.events import Cost, LateResult, Location
from flowstudio.engine.core.execution import (
    Ending,
    Failure,
    Frame,
    StepFrame,
    StoppedCall,
    ToolUseFrame,
    Wait,
)
from flowstudio.engine.core.outcomes import EffectResult, Elapsed, Failed, Succeeded
from flowstudio.engine.rules import ledger
from flowstudio.language.failures import IN_DOUBT_KINDS
from flowstudio.language.steps import BranchStep
from flowstudio.language.values import Json, TooLargeError, measure


def handle(context: ExecutionContext, frame: Frame, wait: Wait, reply: EffectResult) -> None:
    stopping.end_wait(context, frame, "elapsed" if isinstance(reply, Elapsed) else "replied")
    step = context.step_of(frame)
    if wait.kind == "backoff":
        context.wake(frame)
        return
    if isinstance(reply, Elapsed):
        if wait.kind == "timer":
            transitions.complete(context, frame, step, None)
            return
        if step.kind == "checkpoint" and step.default is not None:
            cards.assume_default(context, frame, step)
            transitions.complete(context, frame, step, step.default, byDefault=True)
            return
        reply = _timed_out(wait.kind, reply)
    budgets.spend_money(context, frame.flow_frames, reply.cost)
    ceilings.settle(context, reply)
    if wait.speaker:
        transcript.emit_spend(context, wait.speaker, reply)
    _emit_notices(context, frame.location, reply)
    if isinstance(reply, Failed) and reply.held and wait.once:
        held_calls.hold(context, frame, wait.once, Failure(reply.kind, frame.step, reply.message))
        return
    if isinstance(reply, Failed) and reply.kind == "unapproved":
        held_calls.refuse(context, frame, wait, Failure(reply.kind, frame.step, reply.message))
    if isinstance(reply, Succeeded) and wait.on_holds:
        ledger.record_hold(context, wait.on_holds)
    if not isinstance(frame, StepFrame):
        steps.handle_reply(context, frame, wait, reply)
        return
    if isinstance(reply, Failed):
        _fail(context, frame, wait, reply)
        return
    if step.kind == "checkpoint":
        ledger.record_answer(context, frame, step, wait.effect, reply.answers)
        cards.record_answer(context, frame, step, reply.details or {})
    try:
        succeed(context, frame, reply.value, case=wait.case, **_cost(reply))
    except TooLargeError:
        frame.doubt = wait.once  # it did happen, so no retry may send it again
        frame.late = (reply.value,) if wait.kind == "transaction" else None
        raise


def succeed(
    context: ExecutionContext, frame: StepFrame, value: Json, *, case: int = 0, **details: Unpack[Cost]
) -> None:
    step = context.step_of(frame)
    if step.kind == "branch":
        branches.handle_reply(context, frame, step, case, value, **details)
    elif step.kind == "agent":
        steps.complete(context, frame, step, value, **details)
    else:
        ending = Ending(output=value) if step.kind == "subflow" else None
        transitions.complete(context, frame, step, value, ending=ending, **details)


def _fail(context: ExecutionContext, frame: Frame, wait: Wait, reply: Failed) -> None:
    failure = Failure(reply.kind, frame.step, reply.message)
    if reply.kind.startswith("budget-"):
        raise budgets.BudgetError(context.frame(frame.flow_frames[-1]), failure)
    if reply.kind in IN_DOUBT_KINDS:
        frame.doubt = wait.once
    transitions.fail(context, frame, failure, **_cost(reply))


def handle_late(context: ExecutionContext, call: StoppedCall, reply: EffectResult) -> None:
    """The reply to a call that was stopped in flight. It assigns nothing, unless a retry resumes its step."""
    reply = _timed_out("call", reply) if isinstance(reply, Elapsed) else _within_limits(reply)
    context.changed[stopping.stopped_call_key(reply.effect)] = None
    context.close(reply.effect, "replied")
    context.head.calls -= 1
    budgets.spend_money(context, call.flow_frames, reply.cost)
    ceilings.settle(context, reply)
    key = calls.idempotency_key(context.head.key_seed, reply.effect)
    event: LateResult = {
        "type": "late-result",
        "step": call.step,
        "frame": call.frame,
        "key": key,
        **_cost(reply),
    }
    failure = Failure(reply.kind, call.step, reply.message) if isinstance(reply, Failed) else None
    value = reply.value if isinstance(reply, Succeeded) else None
    if failure:
        event["error"] = failure.as_json()
    else:
        event["result"] = value
    context.emit(event)
    if call.speaker:
        transcript.emit_spend(context, call.speaker, reply)
        transcript.record_stopped_reply(context, call.speaker, reply)

    frame = context.find(call.frame)
    location: Location = frame.location if frame else {"step": call.step, "frame": call.frame}
    _emit_notices(context, location, reply)
    if frame is None or frame.wait is None or frame.wait.effect != reply.effect:
        return
    once, frame.wait = frame.wait.once, None
    if isinstance(reply, Failed) and reply.held and once:
        frame.doubt, frame.ending = replace(once, held=True), Ending(error=failure)
    elif not isinstance(frame, StepFrame):
        # A model is asked again. A tool call keeps what came of it, unless it was never sent.
        if isinstance(frame, ToolUseFrame) and not (failure and failure.kind == "cancelled"):
            output = tool_calls.output_for_model(reply) if isinstance(reply, Succeeded) else None
            frame.ending = Ending(output=output, error=failure)
    elif failure is None:
        # A branch asks again instead: its answer belongs to one case of the stopped attempt.
        frame.late = None if isinstance(context.step_of(frame), BranchStep) else (value,)
    elif once and failure.kind in IN_DOUBT_KINDS:
        frame.doubt, frame.ending = once, Ending(error=failure)
    if frame.status == "waiting":
        context.wake(frame)


def _emit_notices(context: ExecutionContext, location: Location, reply: Succeeded | Failed) -> None:
    for notice in reply.notices if isinstance(reply, Succeeded) else ():
        context.emit({"type": "notice", **location, "message": notice})


def _within_limits(reply: Succeeded | Failed) -> Succeeded | Failed:
    try:
        measure(reply.value if isinstance(reply, Succeeded) else None)
    except TooLargeError as error:
        return Failed(reply.effect, "too-large", str(error), reply.cost, reply.report)
    return reply


def _timed_out(waited_for: str, reply: Elapsed) -> Failed:
    if waited_for == "card":
        return Failed(reply.effect, "nobody", "Nobody answered in time.")
    messages = {"call": "There was no reply in time.", "signal": "The signal did not come in time."}
    return Failed(
        reply.effect, "timeout", messages.get(waited_for, "The wait is longer than its time limit.")
    )


def _cost(reply: Succeeded | Failed) -> Cost:
    return {"costMinorUnits": reply.cost} if reply.cost > 0 else {}
