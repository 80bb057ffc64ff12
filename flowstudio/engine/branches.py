"""A branch: the first case that holds wins."""

from flowstudio.engine import budgets, calls, currencies, state, transitions
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import WhenCall
from flowstudio.engine.execution import Frame
from flowstudio.engine.talk import Speaker
from flowstudio.language.failures import StepError
from flowstudio.language.steps import BranchStep
from flowstudio.language.templates import fill_text
from flowstudio.language.values import Json


def decide(draft: Draft, frame: Frame, step: BranchStep, first: int = 0, **details: Json) -> None:
    for number in range(first, len(step.cases)):
        case = step.cases[number]
        if not state.holds(draft, frame, case):
            continue
        if case.when is None:
            _take(draft, frame, number, case.next, **details)
            return
        if first:  # only a question's answer starts past the first case
            budgets.spend_step(draft, frame)
        keys = calls.call_keys(draft, frame, step, f".{number}")
        prompt = fill_text(case.when, state.reader(draft, frame))
        money = currencies.section(draft, frame, [case.when])
        call = WhenCall(**keys, agent_id=step.agent_id or "", prompt=prompt, currencies=money)
        speaker = Speaker(step=frame.step, home=frame.id, agent_id=call.agent_id)
        calls.send(draft, frame, call, case=number, speaker=speaker)
        return
    if step.otherwise is None:
        raise StepError("no-branch", "None of the cases holds, and there is no “otherwise”.")
    _take(draft, frame, "otherwise", step.otherwise, **details)


def hear(draft: Draft, frame: Frame, step: BranchStep, case: int, answer: Json, **details: Json) -> None:
    if type(answer) is not bool:
        raise StepError("schema", "The agent's answer was neither yes nor no.")
    if answer:
        _take(draft, frame, case, step.cases[case].next, **details)
    else:
        decide(draft, frame, step, case + 1, **details)


def _take(draft: Draft, frame: Frame, case: int | str, name: str, **details: Json) -> None:
    draft.tell(frame, "step-completed", attempt=frame.attempt, result=None, next=name, case=case, **details)
    transitions.go_to(draft, frame, name)
