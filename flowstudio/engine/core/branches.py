"""A branch: the first case that holds wins."""

from typing import Literal, Unpack

from flowstudio.engine.agents import currencies
from flowstudio.engine.agents.agent_state import Speaker
from flowstudio.engine.core import budgets, calls, state, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import WhenCall
from flowstudio.engine.core.events import Cost
from flowstudio.engine.core.execution import StepFrame
from flowstudio.language.failures import StepError
from flowstudio.language.steps import BranchStep
from flowstudio.language.templates import fill_text
from flowstudio.language.values import Json


def decide(
    context: ExecutionContext, frame: StepFrame, step: BranchStep, first: int = 0, **cost: Unpack[Cost]
) -> None:
    for number in range(first, len(step.cases)):
        case = step.cases[number]
        if not state.evaluate(context, frame, case):
            continue
        if case.when is None:
            _follow_case(context, frame, number, case.next, **cost)
            return
        if first:  # only a question's answer starts past the first case
            budgets.spend_step(context, frame)
        keys = calls.call_keys(context, frame, step, f".{number}")
        prompt = fill_text(case.when, state.reader(context, frame))
        money = currencies.section(context, frame, [case.when])
        call = WhenCall(**keys, agent_id=step.agent_id or "", prompt=prompt, currencies=money)
        speaker = Speaker(step=frame.step, home=frame.id, agent_id=call.agent_id)
        calls.send(context, frame, call, case=number, speaker=speaker)
        return
    if step.otherwise is None:
        raise StepError("no-branch", "None of the cases holds, and there is no “otherwise”.")
    _follow_case(context, frame, "otherwise", step.otherwise, **cost)


def handle_reply(
    context: ExecutionContext,
    frame: StepFrame,
    step: BranchStep,
    case: int,
    answer: Json,
    **cost: Unpack[Cost],
) -> None:
    if type(answer) is not bool:
        raise StepError("schema", "The agent's answer was neither yes nor no.")
    if answer:
        _follow_case(context, frame, case, step.cases[case].next, **cost)
    else:
        decide(context, frame, step, case + 1, **cost)


def _follow_case(
    context: ExecutionContext,
    frame: StepFrame,
    case: int | Literal["otherwise"],
    name: str,
    **cost: Unpack[Cost],
) -> None:
    context.emit({**transitions.completed_event(frame, None, name), "case": case, **cost})
    transitions.go_to(context, frame, name)
