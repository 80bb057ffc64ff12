"""An agent step and a team step, as frames inside the step.

    step ─ agent ─ call, call …              a batch of tool calls, side by side
    step ─ team ─ agent, agent …             sequential members, or just the manager
    … call ─ agent                           a delegation

So a model call is a repeatable effect and a budgeted step, and stopping and retrying need no rules of
their own. `turns.py` moves an agent's frame, `tool_calls.py` a call's, and `teams.py` a team's.
"""

from hashlib import sha256
from typing import Unpack

from flowstudio.engine.agents import currencies, reviews, teams, tool_calls, turns
from flowstudio.engine.agents.agent_state import AgentState
from flowstudio.engine.core import calls, nesting, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import AgentCall, TeamCall
from flowstudio.engine.core.events import Cost
from flowstudio.engine.core.execution import (
    AgentFrame,
    Ending,
    Failure,
    Frame,
    Nest,
    StepFrame,
    TeamFrame,
    ToolUseFrame,
    Wait,
)
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language import codec
from flowstudio.language.steps import AgentStep, TeamStep
from flowstudio.language.values import Json, measure


def begin(context: ExecutionContext, frame: Frame, step: AgentStep | TeamStep) -> None:
    """A further attempt goes on with the same conversation, so no tool call is made twice."""
    call: AgentCall | TeamCall
    if isinstance(step, AgentStep):
        call = calls.agent_call(context, frame, step)
        known = call.agent_id in context.top_flow.agents
    else:
        call = calls.team_call(context, frame, step)
        known = call.team_id in context.top_flow.teams
    if context.head.whole_agents or not known:
        calls.send(context, frame, call)
        return
    if isinstance(call, AgentCall):
        context.event_size += measure(call.reads)

    def start(_index: int) -> None:
        if isinstance(call, AgentCall) and isinstance(step, AgentStep):
            teams.start_agent(context, frame, 0, _initial_state(context, frame, step, call))
        else:
            task = call.prompt + currencies.section(context, frame, [step.prompt])
            teams.start_team(context, frame, task, call.attachments)

    nest = frame.nest = frame.nest or nesting.new_nest(context, 1)
    context.emit_started(frame, prompt=call.prompt)
    nesting.enter(context, frame, step, nest)
    nesting.fill_with(context, nest, 1, start)
    if isinstance(agent := context.frame(nest.first), AgentFrame):
        agent.state.step_counted = True  # its first call is the step's own


def _initial_state(context: ExecutionContext, frame: Frame, step: AgentStep, call: AgentCall) -> AgentState:
    sections = [call.prompt]
    for path, value in call.reads.items():
        sections.append(f"## {path}\n\n{value if type(value) is str else codec.dumps(value)}")
    if call.remarks:
        own = {frame.step: " (raised by you)"}
        lines = (f"- {remark['text']}{own.get(remark['step'], '')}" for remark in call.remarks)
        sections.append("## Open review remarks\n\n" + "\n".join(lines))
    money = currencies.section(context, frame, [step.prompt, step.instructions], call.reads)
    state = AgentState(
        task="\n\n".join(sections) + money, attachments=call.attachments, agent_id=call.agent_id
    )
    state.instructions, state.tools = call.instructions, tuple(context.top_flow.agents[call.agent_id].tools)
    if call.memory:
        state.conversation = "m" + sha256(f"{call.memory}/{call.agent_id}".encode()).hexdigest()[:24]
        state.has_memory = True
    return state


def resume(context: ExecutionContext, frame: Frame) -> None:
    assert isinstance(frame, TeamFrame | AgentFrame | ToolUseFrame)
    if frame.wait:  # it was stopped and resumed, and its call has yet to reply
        frame.status = "waiting"
    elif frame.ending and (frame.halted or isinstance(frame, ToolUseFrame)):
        transitions.end_frame(context, frame, frame.ending)
    else:
        frame.ending = None
        if isinstance(frame, TeamFrame):
            teams.resume(context, frame)
        elif isinstance(frame, ToolUseFrame):
            tool_calls.resume(context, frame)
        elif frame.nest:
            tool_calls.run_batch(context, frame, frame.nest, [])
        else:
            turns.resume(context, frame)


def handle_reply(context: ExecutionContext, frame: Frame, wait: Wait, reply: Succeeded | Failed) -> None:
    if isinstance(frame, ToolUseFrame):
        tool_calls.handle_reply(context, frame, wait, reply)
        return
    assert isinstance(frame, AgentFrame)
    if nest := context.frame(frame.home).nest:
        nest.cost += max(reply.cost, 0)
    turns.handle_reply(context, frame, wait, reply)


def child_ended(context: ExecutionContext, frame: Frame, nest: Nest, child: Frame, ending: Ending) -> None:
    if isinstance(frame, AgentFrame) and isinstance(child, ToolUseFrame):
        tool_calls.call_ended(context, frame, nest, child)
    elif isinstance(frame, TeamFrame) and not ending.error and nest.cursor < nest.count:
        teams.next_member(context, frame, nest)
    elif not isinstance(frame, StepFrame):
        transitions.end_frame(context, frame, ending)
    else:
        cost: Cost = {"costMinorUnits": nest.cost} if nest.cost else {}
        if error := ending.error:
            # Only the team's or a member's own budget gets here, and that is the step's to handle.
            kind = "child" if error.kind.startswith("budget-") else error.kind
            transitions.fail(context, frame, Failure(kind, frame.step, error.message), **cost)
        elif isinstance(step := context.step_of(frame), AgentStep):
            complete(context, frame, step, ending.output, **cost)
        else:
            transitions.complete(context, frame, step, ending.output, **cost)


def complete(
    context: ExecutionContext, frame: Frame, step: AgentStep, result: Json, **details: Unpack[Cost]
) -> None:
    if step.verdict is not None:
        result = reviews.record_verdict(context, frame, step, result)
    transitions.complete(context, frame, step, result, **details)
