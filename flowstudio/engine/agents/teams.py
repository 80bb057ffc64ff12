"""Who works next in a team, with which tools, and against whose step limit."""

from flowstudio.engine.agents import transcript
from flowstudio.engine.agents.agent_state import AgentState, ModelChoice
from flowstudio.engine.core import budgets, nesting
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import AgentFrame, Conversation, Frame, Meter, Nest, TeamFrame
from flowstudio.language.agents import DELEGATE, Member, Team
from flowstudio.language.failures import StepError
from flowstudio.language.steps import TeamStep
from flowstudio.language.values import Json, JsonObject


def team_of(context: ExecutionContext, frame: Frame) -> Team | None:
    step = context.step_of(frame)
    return context.top_flow.teams[step.team_id] if isinstance(step, TeamStep) else None


def start_agent(context: ExecutionContext, parent: Frame, index: int, state: AgentState) -> None:
    frame = AgentFrame(**nesting.inner_keys(parent, index), state=state)
    context.add(frame)
    state.conversation = state.conversation or str(frame.id)
    if context.part(key := transcript.conversation_key(state.conversation)) is None:
        context.changed[key] = Conversation(model=ModelChoice.of(context.top_flow.agents[state.agent_id]))
    transcript.emit_start(context, frame)


def start_team(context: ExecutionContext, parent: Frame, task: str, attachments: list[Json]) -> None:
    meter = Meter(started_at=context.now)
    frame = TeamFrame(**nesting.inner_keys(parent, 0), task=task, attachments=attachments, meter=meter)
    frame.flow_frames = (*parent.flow_frames, frame.id)
    context.add(frame)
    budgets.set_deadline(context, frame)


def resume(context: ExecutionContext, frame: TeamFrame) -> None:
    nest = frame.nest = frame.nest or nesting.new_nest(context, len(_members_in_order(context, frame)))
    nesting.enter(context, frame, context.step_of(frame), nest)
    next_member(context, frame, nest)


def _members_in_order(context: ExecutionContext, frame: Frame) -> list[Member]:
    team = team_of(context, frame)
    assert team is not None
    return [member for member in team.members if team.manager in (None, member.name)]


def next_member(context: ExecutionContext, frame: TeamFrame, nest: Nest) -> None:
    def start(index: int) -> None:
        members = _members_in_order(context, frame)
        state = _initial_state(context, members[index], frame.task, frame.attachments)
        if index and (previous := context.frame(nest.first + index - 1).ending):
            state.task += f"\n\n## The result of {members[index - 1].name}\n\n{previous.output}"
        if (team := team_of(context, frame)) and team.manager and DELEGATE not in state.tools:
            state.tools += (DELEGATE,)
        start_agent(context, frame, index, state)

    nesting.fill_with(context, nest, 1, start)


def _initial_state(
    context: ExecutionContext, member: Member, task: str, attachments: list[Json]
) -> AgentState:
    return AgentState(
        task=task,
        attachments=attachments,
        agent_id=member.agent_id,
        instructions=member.instructions,
        member=member.name,
        tools=member.tools_from(context.top_flow.agents[member.agent_id]),
    )


def _delegation_chain(context: ExecutionContext, frame: Frame) -> list[AgentState]:
    """The agent and those that wait for it, innermost first."""
    return [outer.state for outer in context.ancestry(frame) if isinstance(outer, AgentFrame)]


def colleagues(context: ExecutionContext, agent: AgentFrame) -> tuple[str, ...]:
    """Whom it may give work to. Never one that waits for it, and nobody past the team's depth."""
    team = team_of(context, agent)
    if team is None or team.manager is None or DELEGATE not in agent.state.tools:
        return ()
    waiting = [state.member for state in _delegation_chain(context, agent)]
    free = tuple(member.name for member in team.members if member.name not in waiting)
    return free if len(waiting) <= team.max_delegation_depth else ()


def delegation_state(
    context: ExecutionContext, agent: AgentFrame, team: Team, arguments: JsonObject
) -> AgentState:
    waiting, task = _delegation_chain(context, agent), arguments.get("task")
    if len(waiting) > team.max_delegation_depth:
        chain = " → ".join(str(state.member) for state in reversed(waiting))
        limit = f"Work may be passed on only {team.max_delegation_depth} deep"
        raise StepError("depth", f"{limit}, and this would be deeper: {chain}. Do it yourself.")
    member, free = team.member(arguments.get("member")), colleagues(context, agent)
    if member is None or member.name not in free:
        raise StepError(
            "unavailable", f"“member” must be one of these: {', '.join(free) or 'nobody is free'}."
        )
    if type(task) is not str or not task.strip():
        raise StepError("schema", "“task” must be text that says what to do.")
    state = _initial_state(context, member, task, waiting[0].attachments)
    state.tools = tuple(tool for tool in state.tools if tool in waiting[0].tools)
    return state


def spend_step(context: ExecutionContext, agent: AgentFrame) -> None:
    """A member's `maxSteps` counts its model calls over all the work that it is given."""
    name, team = agent.state.member, team_of(context, agent)
    member, owner = team and team.member(name), context.frame(agent.flow_frames[-1])
    meter = owner.meter if isinstance(owner, TeamFrame) else None
    if member and meter and member.max_steps and meter.members.get(member.name, 0) >= member.max_steps:
        raise StepError("budget-steps", f"“{member.name}” used all {member.max_steps:,} of its steps.")
    budgets.spend_step(context, agent)
    context.trail.append(name or context.step_of(agent).screen_title)
    if member and meter:
        meter.members = meter.members | {member.name: meter.members.get(member.name, 0) + 1}
