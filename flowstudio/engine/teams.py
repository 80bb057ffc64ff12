"""Who works next in a team, with which tools, and on whose account."""

from flowstudio.engine import budgets, nesting, transcript
from flowstudio.engine.draft import Draft
from flowstudio.engine.execution import Conversation, Frame, Meter, Nest
from flowstudio.engine.talk import ModelChoice, Talk
from flowstudio.language.agents import DELEGATE, Member, Team
from flowstudio.language.failures import StepError
from flowstudio.language.steps import TeamStep
from flowstudio.language.values import JsonObject


def team_of(draft: Draft, frame: Frame) -> Team | None:
    step = draft.step_of(frame)
    return draft.top.teams[step.team_id] if isinstance(step, TeamStep) else None


def start_agent(draft: Draft, parent: Frame, index: int, talk: Talk) -> None:
    frame, agent = nesting.add_inner(draft, parent, "agent", index), draft.top.agents[talk.agent_id]
    frame.talk, talk.conversation = talk, talk.conversation or str(frame.id)
    if draft.part(key := transcript.conversation_key(talk.conversation)) is None:
        draft.changed[key] = Conversation(model=ModelChoice.of(agent))
    transcript.tell_start(draft, frame)


def start_team(draft: Draft, parent: Frame, brief: Talk) -> None:
    frame = nesting.add_inner(draft, parent, "team", 0)
    frame.talk, frame.meter = brief, Meter(started_at=draft.now)
    frame.flow_frames = (*parent.flow_frames, frame.id)
    budgets.set_deadline(draft, frame)


def go_on(draft: Draft, frame: Frame) -> None:
    nest = frame.nest = frame.nest or nesting.new_nest(draft, len(_line_up(draft, frame)))
    nesting.enter(draft, frame, draft.step_of(frame), nest)
    next_member(draft, frame, nest)


def _line_up(draft: Draft, frame: Frame) -> list[Member]:
    team = team_of(draft, frame)
    assert team is not None
    return [member for member in team.members if team.manager in (None, member.name)]


def next_member(draft: Draft, frame: Frame, nest: Nest) -> None:
    def start(index: int) -> None:
        members, brief = _line_up(draft, frame), transcript.talk_of(frame)
        talk = _talk(draft, members[index], brief.task, brief)
        if index and (previous := draft.frame(nest.first + index - 1).ending):
            talk.task += f"\n\n## The result of {members[index - 1].name}\n\n{previous.output}"
        if (team := team_of(draft, frame)) and team.manager and DELEGATE not in talk.tools:
            talk.tools += (DELEGATE,)
        start_agent(draft, frame, index, talk)

    nesting.fill_with(draft, nest, 1, start)


def _talk(draft: Draft, member: Member, task: str, brief: Talk) -> Talk:
    own = draft.top.agents[member.agent_id].tools
    return Talk(
        task=task,
        attachments=brief.attachments,
        agent_id=member.agent_id,
        instructions=member.instructions,
        member=member.name,
        tools=tuple(tool for tool in own if member.tools is None or tool in member.tools),
    )


def _at_work(draft: Draft, frame: Frame) -> list[Talk]:
    """The agent and those that wait for it, innermost first."""
    return [transcript.talk_of(one) for one in draft.chain(frame) if one.kind == "agent"]


def colleagues(draft: Draft, agent: Frame) -> tuple[str, ...]:
    """Whom it may give work to. Never one that waits for it, and nobody past the team's depth."""
    team = team_of(draft, agent)
    if team is None or team.manager is None or DELEGATE not in transcript.talk_of(agent).tools:
        return ()
    waiting = [talk.member for talk in _at_work(draft, agent)]
    free = tuple(member.name for member in team.members if member.name not in waiting)
    return free if len(waiting) <= team.max_delegation_depth else ()


def delegated(draft: Draft, agent: Frame, team: Team, arguments: JsonObject) -> Talk:
    waiting, task = _at_work(draft, agent), arguments.get("task")
    if len(waiting) > team.max_delegation_depth:
        chain = " → ".join(str(talk.member) for talk in reversed(waiting))
        limit = f"Work may be passed on only {team.max_delegation_depth} deep"
        raise StepError("depth", f"{limit}, and this would be deeper: {chain}. Do it yourself.")
    member, free = team.member(arguments.get("member")), colleagues(draft, agent)
    if member is None or member.name not in free:
        raise StepError(
            "unavailable", f"“member” must be one of these: {', '.join(free) or 'nobody is free'}."
        )
    if type(task) is not str or not task.strip():
        raise StepError("schema", "“task” must be text that says what to do.")
    talk = _talk(draft, member, task, waiting[0])
    talk.tools = tuple(tool for tool in talk.tools if tool in waiting[0].tools)
    return talk


def spend_step(draft: Draft, agent: Frame) -> None:
    """A member's `maxSteps` counts its model calls over all the work that it is given."""
    name, team = transcript.talk_of(agent).member, team_of(draft, agent)
    member, meter = team and team.member(name), draft.frame(agent.flow_frames[-1]).meter
    if member and meter and member.max_steps and meter.members.get(member.name, 0) >= member.max_steps:
        raise StepError("budget-steps", f"“{member.name}” used all {member.max_steps:,} of its steps.")
    budgets.spend_step(draft, agent)
    draft.trail.append(name or draft.step_of(agent).title)
    if member and meter:
        meter.members = meter.members | {member.name: meter.members.get(member.name, 0) + 1}
