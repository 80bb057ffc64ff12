"""An agent's tool calls. Each is a frame, and however it ends, that is its result."""

from flowstudio.engine.agents import repeated_calls, teams, transcript
from flowstudio.engine.agents.messages import ToolUse
from flowstudio.engine.core import calls, cards, nesting, stopping, transitions
from flowstudio.engine.core.cards import APPROVE, REFUSE
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import (
    AgentFrame,
    Ending,
    Failure,
    Nest,
    ToolUseFrame,
    Wait,
    as_part,
)
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.engine.rules import coverage, ledger
from flowstudio.engine.rules.coverage import Cover
from flowstudio.engine.rules.records import Approval
from flowstudio.language import codec
from flowstudio.language.agents import DELEGATE
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.paths import walk
from flowstudio.language.steps import Assignees, CheckpointStep
from flowstudio.language.values import Json, JsonObject, measure


def run_batch(context: ExecutionContext, agent: AgentFrame, nest: Nest, uses: list[ToolUse]) -> None:
    """A batch that is resumed has its frames already, and needs no `uses`."""

    def start(index: int) -> None:
        context.add(ToolUseFrame(**nesting.inner_keys(agent, index), use=uses[index]))

    agent.nest = nest
    nesting.enter(context, agent, context.step_of(agent), nest)
    nesting.fill_with(context, nest, nest.count, start)
    _join_if_idle(context, agent, nest)


def call_ended(context: ExecutionContext, agent: AgentFrame, nest: Nest, call: ToolUseFrame) -> None:
    call.status = "completed"  # a failure is a result too, so no retry makes the call again
    status, result = transcript.outcome_of(call)
    repeated_calls.note_if_in_doubt(context, call)
    transcript.emit_call(context, agent, call.use, status, result=result)
    context.event_size += len(result)
    _join_if_idle(context, agent, nest)


def _join_if_idle(context: ExecutionContext, agent: AgentFrame, nest: Nest) -> None:
    if not nest.active:
        stopping.drop_inside(context, agent)  # which stores the results
        agent.nest = None
        context.wake(agent)


def resume(context: ExecutionContext, frame: ToolUseFrame) -> None:
    use, agent = frame.use, as_part(AgentFrame, context.frame(frame.parent or 0))
    if frame.late:  # a person has decided on a held call: it happened, or else is to be sent
        transitions.end_frame(context, frame, Ending(output=frame.late[0]))
        return
    if (resend := frame.resend) and not lacking_rule(context, frame, resend.input):
        frame.resend = None
        transcript.emit_call(context, agent, use, "running", key=resend.key)
        calls.send(context, frame, resend)
        return
    state = agent.state
    team = teams.team_of(context, agent)
    tool = context.top_flow.tools.get(use.name)
    managed_team = team if team and team.manager and use.name == DELEGATE else None
    if use.name not in state.tools or not (tool or managed_team):
        raise StepError("unavailable", f"You have no tool called “{use.name[:100]}”.")
    try:
        arguments = use.read_arguments()
    except codec.UnreadableJsonError as error:
        raise StepError("schema", f"The arguments cannot be read. {error}") from None
    delegation = managed_team and teams.delegation_state(context, agent, managed_team, arguments)
    frame.attempt += 1
    may_repeat = repeated_calls.check(context, frame, arguments)
    settings = context.top_flow.agents[state.agent_id]
    must_ask = (may_repeat or use.name in settings.needs_approval) and not frame.approved
    # Where the agent names its own approvers they are asked first. Otherwise the rule's card serves for both.
    lacking = (
        lacking_rule(context, frame, arguments) if tool and not (must_ask and settings.approvers) else None
    )
    if must_ask or lacking:
        frame.asks_for_rule = lacking is not None
        transcript.emit_call(context, agent, use, "approval")
        _ask_approval(context, frame, state.agent_id, tool, arguments, may_repeat, lacking)
    elif delegation:
        transcript.emit_call(context, agent, use, "running")
        nest = frame.nest = frame.nest or nesting.new_nest(context, 1)
        nesting.enter(context, frame, context.step_of(frame), nest)
        nesting.fill_with(context, nest, 1, lambda _: teams.start_agent(context, frame, 0, delegation))
    elif tool and tool.pure:
        output = tool.compute(arguments, context.zone, holidays=context.head.holidays)
        transitions.end_frame(context, frame, Ending(output=output))
    elif tool:
        call = calls.tool_call(context, frame, use.name, arguments, state.agent_id)
        transcript.emit_call(context, agent, use, "running", key=call.key)
        calls.send(context, frame, call)


def lacking_rule(context: ExecutionContext, frame: ToolUseFrame, arguments: Json) -> Cover | None:
    """A rule whose approvers have yet to approve this call."""
    if not context.rules.rules:
        return None
    sending = coverage.sending_of(context, frame, context.rules, frame.use.name, arguments)
    return next((cover for cover in coverage.find_cover(context, sending)[0] if cover.missing), None)


def _for_rule(approval: CheckpointStep, lacking: Cover) -> CheckpointStep:
    named = lacking.demand.rule.approvers
    assignees = named and Assignees.model_construct(
        users=named.users,
        groups=named.groups,
        from_="$run.startedBy.manager" if named.manager else None,
        any_role=not (named.users or named.groups),  # a manager need not be a reviewer
    )
    votes = {"quorum": lacking.missing, "veto": REFUSE} if lacking.missing > 1 else {}
    return approval.model_copy(update={"assignees": assignees, "exclude_starter": True, **votes})


def _ask_approval(
    context: ExecutionContext,
    frame: ToolUseFrame,
    agent_id: str,
    tool: ToolSignature | None,
    arguments: JsonObject,
    may_repeat: bool,
    lacking: Cover | None,
) -> None:
    def fact(key: str, label: Json, value: Json) -> JsonObject:
        shown = {"path": key, "label": label if type(label) is str else key, "value": value}
        return shown | dict.fromkeys(("currency", "type", "items", "fields"))

    agent, schema = context.top_flow.agents[agent_id], tool.input_schema if tool else {}
    facts = [fact(key, walk(schema, ("properties", key, "title")), value) for key, value in arguments.items()]
    action = f"use the tool “{tool.title}”" if tool else "pass this work on"
    # It stands in the question, where no argument that the model makes up can pose as it.
    if tool and type(connection := tool.connection or arguments.get("connection")) is str:
        action += f" through the connection “{connection[:MAX_NAME_LENGTH]}”"
    question = f"May the AI agent “{agent.name}” {action}, exactly as shown?"
    if may_repeat:
        question += " An earlier call of this tool may have gone through, so check that this is no repeat."
    if lacking:
        question += f" The rule “{lacking.demand.rule.name}” asks for your approval."
    approval = CheckpointStep.model_construct(
        name=frame.step,
        kind="checkpoint",
        question=question,
        options=[APPROVE, REFUSE],
        assignees=agent.approvers,
        exclude_starter=walk(context.head.facts, ("startedBy", "isTrying")) is not True,
    )
    counted = [name for _, person in lacking.approvals for name in sorted(person.names)] if lacking else []
    cards.open_card(
        context, frame, _for_rule(approval, lacking) if lacking else approval, question, facts, barred=counted
    )


def output_for_model(reply: Succeeded) -> Json:
    """The notices come first, since a long result is cut before the model reads it."""
    return {"notices": list(reply.notices), "result": reply.value} if reply.notices else reply.value


def handle_reply(
    context: ExecutionContext, frame: ToolUseFrame, wait: Wait, reply: Succeeded | Failed
) -> None:
    if isinstance(reply, Failed):
        raise StepError(reply.kind, reply.message)
    if wait.kind != "card":
        measure(reply.value)
        transitions.end_frame(context, frame, Ending(output=output_for_model(reply)))
    elif reply.value == APPROVE:
        frame.approved = True
        approvers = tuple(answer for answer in reply.answers if not answer.is_guest)
        label, call = context.step_of(frame).screen_title, coverage.agent_call_id(frame)
        approval = Approval(card=wait.effect, label=label, approvers=approvers, only_for=call)
        ledger.add(context, approval, ledger.place_of(context, frame))
        context.wake(frame)
    else:
        comment = (reply.details or {}).get("comment")
        message = "A person refused this call, so it was not made." + (
            f" They said: {comment}" if comment else ""
        )
        ending = Ending(outcome="refused", error=Failure("step-failed", frame.step, message))
        transitions.end_frame(context, frame, ending)
