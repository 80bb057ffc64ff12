"""One attempt at a step: the budget, `skipIf`, `requires`, then the work."""

from typing import assert_never

from flowstudio.engine import (
    agents,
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
from flowstudio.engine.draft import Draft
from flowstudio.engine.execution import Ending, Frame
from flowstudio.language.failures import StepError
from flowstudio.language.paths import value_at
from flowstudio.language.steps import DoneStep, Step
from flowstudio.language.values import TooLargeError, is_absent


def attempt(draft: Draft, frame: Frame) -> None:
    if frame.home is not None:
        agents.go_on(draft, frame)
        return
    if frame.wait or frame.late or frame.doubt:
        _pick_up_call(draft, frame)
        return
    frame.ending = None
    step = draft.step_of(frame)
    if step.kind == "done":
        _finish(draft, frame, step)
        return
    _count(draft, frame, step)
    if frame.resend:
        call, frame.resend = frame.resend, None
        calls.send(draft, frame, call)
        return
    # A nest means that an earlier attempt got past both.
    if frame.nest is None:
        # A card that failed has cleared its answer, which must not make the next attempt skip it.
        if (
            step.kind != "branch"
            and step.skip_if
            and not frame.asked
            and state.holds(draft, frame, step.skip_if)
        ):
            draft.tell(frame, "step-skipped", next=step.next)
            transitions.go_to(draft, frame, step.next)
            return
        if step.requires:
            _require(draft, frame, step.requires)
    match step.kind:
        case "tool":
            calls.use_tool(draft, frame, step)
        case "branch":
            branches.decide(draft, frame, step)
        case "checkpoint":
            cards.ask(draft, frame, step)
        case "wait":
            waits.begin(draft, frame, step)
        case "agent" | "team":
            agents.begin(draft, frame, step)
            nesting.hear_again_if_idle(draft, frame)
        case "subflow" | "loop":
            nesting.begin(draft, frame, step)
            nesting.hear_again_if_idle(draft, frame)
        case "map" | "parallel":
            nesting.begin(draft, frame, step)
            joins.join_if_idle(draft, frame, step)
        case _:
            assert_never(step)


def _pick_up_call(draft: Draft, frame: Frame) -> None:
    """A resumed frame never sends a call anew while the earlier one may have happened."""
    if frame.wait:
        frame.status = "waiting"
    elif frame.late:
        frame.tries += 1
        # Cleared only once it is taken: a result that is too large must not make room for a second call.
        replies.succeed(draft, frame, frame.late[0])
    elif frame.ending:
        transitions.end_frame(draft, frame, frame.ending)


def _count(draft: Draft, frame: Frame, step: Step) -> None:
    budgets.spend_step(draft, frame)
    frame.attempt += 1
    frame.tries += 1
    draft.trail.append(step.label or step.name)


def _require(draft: Draft, frame: Frame, paths: list[str]) -> None:
    read = state.reader(draft, frame)
    for path in paths:
        if is_absent(value_at(path, read)):
            raise StepError(
                "missing-value", f"This step needs “{path.removeprefix('$.')}”, which has no value."
            )


def _finish(draft: Draft, frame: Frame, step: DoneStep) -> None:
    try:
        _require(draft, frame, step.requires or [])
        output = state.filled(draft, frame, step.output)
        message = step.message and state.for_people(draft, frame, step.message)
    except (StepError, TooLargeError):
        # Only ending is free: otherwise a failure route could go round for ever.
        if step.on_failure and step.on_failure.action in ("retry", "skip"):
            _count(draft, frame, step)
        raise
    draft.tell(frame, "step-completed", attempt=frame.attempt + 1, result=None, next=None)
    transitions.end_frame(draft, frame, Ending(outcome=step.outcome, output=output, message=message))
