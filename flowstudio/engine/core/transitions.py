"""How a step ends: it completes, or it fails and its `onFailure` decides."""

from collections.abc import Callable
from typing import Unpack

from flowstudio.engine.core import budgets, cards, state, stopping
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import Timer
from flowstudio.engine.core.events import CompletionDetails, Cost, FailureRoute, StepCompleted, StepFailed
from flowstudio.engine.core.execution import Ending, Failure, Frame, InnerFrame, StepFrame, Wait
from flowstudio.language.limits import MAX_DURATION_MS
from flowstudio.language.moments import iso
from flowstudio.language.steps import CheckpointStep, MapStep, OnFailure, ParallelStep, Step
from flowstudio.language.values import Json, TooLargeError, measure

MAX_MESSAGE_LENGTH = 2_000


def complete(
    context: ExecutionContext,
    frame: Frame,
    step: Step,
    result: Json,
    *,
    ending: Ending | None = None,
    **details: Unpack[CompletionDetails],
) -> None:
    if step.assign_to is None:
        measure(result)
    else:
        state.put(context, frame, {step.assign_to: result})
        details["assignTo"] = step.assign_to
    context.emit({**completed_event(frame, result, step.next), **details})
    go_to(context, frame, step.next, ending)


def completed_event(frame: Frame, result: Json, to: str | None) -> StepCompleted:
    attempt = frame.attempt
    return {"type": "step-completed", **frame.location, "attempt": attempt, "result": result, "next": to}


def failed_event(frame: Frame, failure: Failure, route: FailureRoute) -> StepFailed:
    error = failure.as_json()
    return {"type": "step-failed", **frame.location, "attempt": frame.attempt, "error": error, **route}


def go_to(context: ExecutionContext, frame: Frame, name: str | None, ending: Ending | None = None) -> None:
    """With no step to go to, the frame is complete."""
    if frame.nest:
        stopping.end_limit(context, frame)
        stopping.drop_inside(context, frame)
        frame.nest = None
    frame.doubt = frame.late = None
    if name is None:
        end_frame(context, frame, ending or Ending())
        return
    frame.step = name
    frame.attempt = 0
    frame.tries = 0
    if isinstance(frame, StepFrame):
        frame.asked = False
    frame.visit += 1
    if frame.status != "ready":
        context.wake(frame)


def end_frame(context: ExecutionContext, frame: Frame, ending: Ending) -> None:
    budgets.clear_deadline(context, frame)
    frame.status, frame.ending = "failed" if ending.error else "completed", ending
    context.ended.append(frame)


def fail_flow(context: ExecutionContext, error: budgets.BudgetError) -> None:
    stopping.stop(context, error.owner)
    end_frame(context, error.owner, Ending(error=error.failure))


def fail(
    context: ExecutionContext,
    frame: Frame,
    failure: Failure,
    *,
    assign_partial: Callable[[], None] | None = None,
    **cost: Unpack[Cost],
) -> None:
    """`assign_partial` assigns the results that the step did get, once no attempt is left."""
    failure = Failure(failure.kind, failure.step, _shorten(failure.message))
    if isinstance(frame, InnerFrame):  # it is only part of a step, and the frame around it decides
        end_frame(context, frame, Ending(error=failure))
        return
    step = context.step_of(frame)
    policy = step.on_failure or OnFailure(action="fail")
    stopping.end_limit(context, frame)
    if isinstance(step, CheckpointStep):
        cards.clear_answer(context, frame, step)

    def emit(route: FailureRoute) -> None:
        context.emit({**failed_event(frame, failure, route), **cost})

    if (
        policy.action == "retry"
        and frame.tries < policy.max_attempts
        and _retry_can_help(context, frame, step)
    ):
        due = context.now + min(policy.backoff_ms * 2 ** max(frame.tries - 1, 0), MAX_DURATION_MS)
        emit({"action": "retry", "retryAt": iso(due)})
        _try_again(context, frame, due)
        return

    if assign_partial:
        try:
            assign_partial()
        except TooLargeError as error:
            failure = Failure("too-large", step.name, str(error))
    if policy.assign_to:
        state.assign(context, frame, {policy.assign_to: failure.as_json()}, limited=False)
    if policy.action == "skip" or policy.next:
        emit({"action": "skip", "next": policy.next or step.next})
        go_to(context, frame, policy.next or step.next)
        return
    if policy.action == "escalate":
        failure = Failure("escalated", failure.step, failure.message)
    emit({"action": "escalate" if policy.action == "escalate" else "fail"})
    end_frame(context, frame, Ending(error=failure))


def _try_again(context: ExecutionContext, frame: Frame, due: int) -> None:
    if due > context.now:
        timer = Timer(**context.origin(frame, ".backoff"), due_at=due, purpose="backoff")
        context.wait_for(frame, timer, Wait(effect=timer.id, kind="backoff"))
    elif frame.status != "ready":
        context.wake(frame)


def _retry_can_help(context: ExecutionContext, frame: Frame, step: Step) -> bool:
    """An automatic retry is pointless where all the unfinished work needs a person to decide."""
    if frame.doubt:
        return False
    unfinished = [inner for inner in stopping.descendants(context, frame) if inner.status != "completed"]
    halted = {inner.home for inner in unfinished if isinstance(inner, InnerFrame) and inner.halted}

    def needs_a_person(inner: Frame) -> bool:
        """A call in doubt is never sent again unasked, nor does a step that someone stopped go on."""
        return inner.doubt is not None or (isinstance(inner, InnerFrame) and inner.home in halted)

    if not any(map(needs_a_person, unfinished)):
        return True
    if isinstance(step, MapStep | ParallelStep) and step.fail_fast:
        return False
    return any(
        not needs_a_person(inner) and (inner.nest is None or inner.nest.started < inner.nest.count)
        for inner in (frame, *unfinished)
    )


def _shorten(message: str) -> str:
    """Keeps the end too: that is where a nested failure names its cause."""
    half = MAX_MESSAGE_LENGTH // 2
    return message if len(message) <= MAX_MESSAGE_LENGTH else f"{message[: half - 3]} … {message[-half:]}"
