"""One attempt at a step: the budget, `skipIf`, `requires`, then the work."""

from typing import assert_never

from flowstudio.engine.agents import steps
from flowstudio.engine.core import (
    branches,
    budgets,
    calls,
    cards,
    joins,
    nesting,
    replies,
    state,
    transitions,
    waits,
)
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Ending, Frame, StepFrame
from flowstudio.language.failures import StepError
from flowstudio.language.paths import value_at
from flowstudio.language.steps import DoneStep, Step
from flowstudio.language.values import TooLargeError, is_absent


def attempt(context: ExecutionContext, frame: Frame) -> None:
    if not isinstance(frame, StepFrame):
        steps.resume(context, frame)
        return
    if frame.wait or frame.late or frame.doubt:
        _resume_call(context, frame)
        return
    frame.ending = None
    step = context.step_of(frame)
    if step.kind == "done":
        _finish(context, frame, step)
        return
    _count_attempt(context, frame, step)
    if frame.resend:
        call, frame.resend = frame.resend, None
        calls.send(context, frame, call)
        return
    # With a nest, an earlier attempt has passed `skipIf` and `requires` already.
    if frame.nest is None:
        # A card that failed has cleared its answer, which must not make the next attempt skip it.
        if (
            step.kind != "branch"
            and step.skip_if
            and not frame.asked
            and state.evaluate(context, frame, step.skip_if)
        ):
            context.emit({"type": "step-skipped", **frame.location, "next": step.next})
            transitions.go_to(context, frame, step.next)
            return
        if step.requires:
            _require(context, frame, step.requires)
    match step.kind:
        case "tool":
            calls.use_tool(context, frame, step)
        case "branch":
            branches.decide(context, frame, step)
        case "checkpoint":
            cards.ask(context, frame, step)
        case "wait":
            waits.begin(context, frame, step)
        case "agent" | "team":
            steps.begin(context, frame, step)
            nesting.rejoin_if_idle(context, frame)
        case "subflow" | "loop":
            nesting.begin(context, frame, step)
            nesting.rejoin_if_idle(context, frame)
        case "map" | "parallel":
            nesting.begin(context, frame, step)
            joins.join_if_idle(context, frame, step)
        case _:
            assert_never(step)


def _resume_call(context: ExecutionContext, frame: StepFrame) -> None:
    """A resumed frame never sends a call anew while the earlier one may have happened."""
    if frame.wait:
        frame.status = "waiting"
    elif frame.late:
        frame.tries += 1
        # Cleared only once it is taken: a result that is too large must not make room for a second call.
        replies.succeed(context, frame, frame.late[0])
    elif frame.ending:
        transitions.end_frame(context, frame, frame.ending)


def _count_attempt(context: ExecutionContext, frame: StepFrame, step: Step) -> None:
    budgets.spend_step(context, frame)
    frame.attempt += 1
    frame.tries += 1
    context.trail.append(step.screen_title)


def _require(context: ExecutionContext, frame: StepFrame, paths: list[str]) -> None:
    read = state.reader(context, frame)
    for path in paths:
        if is_absent(value_at(path, read)):
            needed = state.title_of(context, frame, path)
            raise StepError("missing-value", f"This step needs {needed}, which has no value.")


def _finish(context: ExecutionContext, frame: StepFrame, step: DoneStep) -> None:
    try:
        _require(context, frame, step.requires or [])
        output = state.fill_value(context, frame, step.output)
        message = step.message and state.fill_for_display(context, frame, step.message)
    except (StepError, TooLargeError):
        # A `done` step is normally free. A failing one is counted, or its failure route could loop for ever.
        if step.on_failure and step.on_failure.action in ("retry", "skip"):
            _count_attempt(context, frame, step)
        raise
    context.emit({**transitions.completed_event(frame, None, None), "attempt": frame.attempt + 1})
    transitions.end_frame(context, frame, Ending(outcome=step.outcome, output=output, message=message))
