"""An agent step and a team step, as frames inside the step.

    step ─ agent ─ call, call …              a batch of tool calls, side by side
    step ─ team ─ agent, agent …             sequential members, or just the manager
    … call ─ agent                           a delegation

So a model call is a repeatable effect and a budgeted step, and stopping and retrying need no rules of
their own. `turns.py` moves an agent's frame, `errands.py` a call's, and `teams.py` a team's.
"""

from hashlib import sha256

from flowstudio.engine import (
    calls,
    currencies,
    errands,
    nesting,
    reviews,
    teams,
    transcript,
    transitions,
    turns,
)
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import AgentCall, TeamCall
from flowstudio.engine.execution import Ending, Failure, Frame, Nest, Wait
from flowstudio.engine.outcomes import Failed, Succeeded
from flowstudio.engine.talk import Talk
from flowstudio.language import codec
from flowstudio.language.steps import AgentStep, TeamStep
from flowstudio.language.values import Json, measure


def begin(draft: Draft, frame: Frame, step: AgentStep | TeamStep) -> None:
    """A further attempt goes on with the same conversation, so no tool call is made twice."""
    call: AgentCall | TeamCall
    if isinstance(step, AgentStep):
        call = calls.agent_call(draft, frame, step)
        known = call.agent_id in draft.top.agents
    else:
        call = calls.team_call(draft, frame, step)
        known = call.team_id in draft.top.teams
    if draft.head.whole_agents or not known:
        calls.send(draft, frame, call)
        return
    if isinstance(call, AgentCall):
        draft.bulk += measure(call.reads)

    def start(_index: int) -> None:
        if isinstance(call, AgentCall) and isinstance(step, AgentStep):
            teams.start_agent(draft, frame, 0, _talk(draft, frame, step, call))
        else:
            task = call.prompt + currencies.section(draft, frame, [step.prompt])
            teams.start_team(draft, frame, Talk(task=task, attachments=call.attachments))

    nest = frame.nest = frame.nest or nesting.new_nest(draft, 1)
    draft.tell(frame, "step-started", attempt=frame.attempt, prompt=call.prompt)
    nesting.enter(draft, frame, step, nest)
    nesting.fill_with(draft, nest, 1, start)
    if isinstance(step, AgentStep):
        transcript.talk_of(draft.frame(nest.first)).paid = True  # its first call is the step's own


def _talk(draft: Draft, frame: Frame, step: AgentStep, call: AgentCall) -> Talk:
    sections = [call.prompt]
    for path, value in call.reads.items():
        sections.append(f"## {path}\n\n{value if type(value) is str else codec.dumps(value)}")
    if call.remarks:
        own = {frame.step: " (raised by you)"}
        lines = (f"- {remark['text']}{own.get(remark['step'], '')}" for remark in call.remarks)
        sections.append("## Open review remarks\n\n" + "\n".join(lines))
    money = currencies.section(draft, frame, [step.prompt, step.instructions], call.reads)
    talk = Talk(task="\n\n".join(sections) + money, attachments=call.attachments, agent_id=call.agent_id)
    talk.instructions, talk.tools = call.instructions, tuple(draft.top.agents[call.agent_id].tools)
    if call.memory:
        talk.conversation = "m" + sha256(f"{call.memory}/{call.agent_id}".encode()).hexdigest()[:24]
        talk.remembered = True
    return talk


def go_on(draft: Draft, frame: Frame) -> None:
    if frame.wait:  # it was stopped and resumed, and its call has yet to reply
        frame.status = "waiting"
    elif frame.ending and (frame.kind == "call" or transcript.talk_of(frame).halted):
        transitions.end_frame(draft, frame, frame.ending)
    else:
        frame.ending = None
        if frame.kind == "team":
            teams.go_on(draft, frame)
        elif frame.kind == "call":
            errands.go_on(draft, frame)
        elif frame.nest:
            errands.run_batch(draft, frame, frame.nest, [])
        else:
            turns.go_on(draft, frame)


def hear(draft: Draft, frame: Frame, wait: Wait, reply: Succeeded | Failed) -> None:
    if frame.kind == "call":
        errands.hear(draft, frame, wait, reply)
        return
    if nest := draft.frame(frame.home or 0).nest:
        nest.cost += max(reply.cost, 0)
    turns.hear(draft, frame, wait, reply)


def child_ended(draft: Draft, frame: Frame, nest: Nest, child: Frame, ending: Ending) -> None:
    if frame.kind == "agent":
        errands.call_ended(draft, frame, nest, child)
    elif frame.kind == "team" and not ending.error and nest.cursor < nest.count:
        teams.next_member(draft, frame, nest)
    elif frame.home is not None:
        transitions.end_frame(draft, frame, ending)
    else:
        cost = {"costMinorUnits": nest.cost} if nest.cost else {}
        if error := ending.error:
            # Only the team's or a member's own budget gets here, and that is the step's to handle.
            kind = "child" if error.kind.startswith("budget-") else error.kind
            transitions.fail(draft, frame, Failure(kind, frame.step, error.message), **cost)
        elif isinstance(step := draft.step_of(frame), AgentStep):
            complete(draft, frame, step, ending.output, **cost)
        else:
            transitions.complete(draft, frame, step, ending.output, **cost)


def complete(draft: Draft, frame: Frame, step: AgentStep, result: Json, **details: Json) -> None:
    if step.verdict is not None:
        result = reviews.record_verdict(draft, frame, step, result)
    transitions.complete(draft, frame, step, result, **details)
