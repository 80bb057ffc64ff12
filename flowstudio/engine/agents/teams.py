"""Who works next in a team, with which tools, and on whose account."""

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
    return context.top.teams[step.team_id] if isinstance(step, TeamStep) else None


def start_agent(context: ExecutionContext, parent: Frame, index: int, talk: AgentState) -> None:
    frame = AgentFrame(**nesting.inner_keys(parent, index), state=talk)
    context.add(frame)
    talk.conversation = talk.conversation or str(frame.id)
    if context.part(key := transcript.conversation_key(talk.conversation)) is None:
        context.changed[key] = Conversation(model=ModelChoice.of(context.top.agents[talk.agent_id]))
    transcript.emit_start(context, frame)


def start_team(context: ExecutionContext, parent: Frame, task: str, attachments: list[Json]) -> None:
    meter = Meter(started_at=context.now)
    frame = TeamFrame(**nesting.inner_keys(parent, 0), task=task, attachments=attachments, meter=meter)
    frame.flow_frames = (*parent.flow_frames, frame.id)
    context.add(frame)
    budgets.set_deadline(context, frame)


def resume(context: ExecutionContext, frame: TeamFrame) -> None:
    nest = frame.nest = frame.nest or nesting.new_nest(context, len(_line_up(context, frame)))
    nesting.enter(context, frame, context.step_of(frame), nest)
    next_member(context, frame, nest)


def _line_up(context: ExecutionContext, frame: Frame) -> list[Member]:
    team = team_of(context, frame)
    assert team is not None
    return [member for member in team.members if team.manager in (None, member.name)]


def next_member(context: ExecutionContext, frame: TeamFrame, nest: Nest) -> None:
    def start(index: int) -> None:
        members = _line_up(context, frame)
        talk = _talk(context, members[index], frame.task, frame.attachments)
        if index and (previous := context.frame(nest.first + index - 1).ending):
            talk.task += f"\n\n## The result of {members[index - 1].name}\n\n{previous.output}"
        if (team := team_of(context, frame)) and team.manager and DELEGATE not in talk.tools:
            talk.tools += (DELEGATE,)
        start_agent(context, frame, index, talk)

    nesting.fill_with(context, nest, 1, start)


def _talk(context: ExecutionContext, member: Member, task: str, attachments: list[Json]) -> AgentState:
    own = context.top.agents[member.agent_id].tools
    return AgentState(
        task=task,
        attachments=attachments,
        agent_id=member.agent_id,
        instructions=member.instructions,
        member=member.name,
        tools=tuple(tool for tool in own if member.tools is None or tool in member.tools),
    )


def _at_work(context: ExecutionContext, frame: Frame) -> list[AgentState]:
    """The agent and those that wait for it, innermost first."""
    return [one.state for one in context.chain(frame) if isinstance(one, AgentFrame)]


def colleagues(context: ExecutionContext, agent: AgentFrame) -> tuple[str, ...]:
    """Whom it may give work to. Never one that waits for it, and nobody past the team's depth."""
    team = team_of(context, agent)
    if team is None or team.manager is None or DELEGATE not in agent.state.tools:
        return ()
    waiting = [talk.member for talk in _at_work(context, agent)]
    free = tuple(member.name for member in team.members if member.name not in waiting)
    return free if len(waiting) <= team.max_delegation_depth else ()


def delegated(context: ExecutionContext, agent: AgentFrame, team: Team, arguments: JsonObject) -> AgentState:
    waiting, task = _at_work(context, agent), arguments.get("task")
    if len(waiting) > team.max_delegation_depth:
        chain = " → ".join(str(talk.member) for talk in reversed(waiting))
        limit = f"Work may be passed on only {team.max_delegation_depth} deep"
        raise StepError("depth", f"{limit}, and this would be deeper: {chain}. Do it yourself.")
    member, free = team.member(arguments.get("member")), colleagues(context, agent)
    if member is None or member.name not in free:
        raise StepError(
            "unavailable", f"“member” must be one of these: {', '.join(free) or 'nobody is free'}."
        )
    if type(task) is not str or not task.strip():
        raise StepError("schema", "“task” must be text that says what to do.")
    talk = _talk(context, member, task, waiting[0].attachments)
    talk.tools = tuple(tool for tool in talk.tools if tool in waiting[0].tools)
    return talk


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
