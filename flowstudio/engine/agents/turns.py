"""One agent at work: what it is asked next, and what its reply leads to. `frame.tries` counts its turns."""

from flowstudio.engine.agents import results, steering, teams, tool_calls, transcript
from flowstudio.engine.agents.agent_state import Speaker
from flowstudio.engine.agents.messages import Attachment, Block, Message, Text, ToolUse
from flowstudio.engine.core import calls, nesting, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import FilesCall, ModelCall
from flowstudio.engine.core.events import ModelPurpose
from flowstudio.engine.core.execution import AgentFrame, Ending, Wait
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language import codec
from flowstudio.language.agents import DELEGATE
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_CALLS_IN_REPLY
from flowstudio.language.values import JsonObject, measure

_CONTINUE = "Your reply was cut short. Go on with the task, and give your whole answer."


def resume(context: ExecutionContext, frame: AgentFrame) -> None:
    state = frame.state
    _require_tools(context, frame)
    if state.task_at is None and state.attachments:
        frame.attempt += 1
        keys = calls.call_keys(context, frame, context.step_of(frame))
        calls.send(context, frame, FilesCall(**keys, agent_id=state.agent_id, attachments=state.attachments))
        return
    if state.task_at is None:
        _give_task(context, frame, [], [])
    agent = context.top_flow.agents[state.agent_id]
    if frame.tries >= agent.max_turns:
        message = f"“{agent.name}” had not finished after {agent.max_turns:,} turns, which is its limit."
        raise StepError("unconverged", message)
    if not state.step_counted:
        teams.spend_step(context, frame)
    state.step_counted = False
    if state.correction:
        transcript.append_message(
            context, frame, Message("user", [Text(state.correction)]), source="correction"
        )
        state.correction = None
    steering.deliver_queued(context, frame)
    if transcript.conversation_of(context, frame).has_spoken:
        transcript.append_message(context, frame, Message("user", [Text(_CONTINUE)]), source="correction")
    _ask(context, frame, "hand-off" if state.switch_to else "summary" if state.needs_summary else "reply")


def _require_tools(context: ExecutionContext, frame: AgentFrame) -> None:
    """A model that lacks a tool would finish without it. A manager would finish without its member."""
    tools = list(frame.state.tools)
    if team := teams.team_of(context, frame):
        for member in team.members:
            if agent := context.top_flow.agents.get(member.agent_id):
                tools += member.tools_from(agent)
    if lost := next(
        (name for name in tools if name != DELEGATE and name not in context.top_flow.tools), None
    ):
        cause = "Its connection may have been deleted or changed."
        raise StepError("unavailable", f"An agent needs the tool “{lost}”, which is not there. {cause}")


def _give_task(
    context: ExecutionContext, frame: AgentFrame, files: list[JsonObject], left_out: list[JsonObject]
) -> None:
    state = frame.state
    if left_out:
        lines = "\n".join(f"- {file['name']} ({file['reason']}): {file['message']}" for file in left_out)
        state.task += f"\n\n## Files that could not be attached\n\n{lines}"
    blocks: list[Block] = [Text(state.task if state.task.strip() else "Follow your instructions.")]
    blocks += [Attachment(file["id"], file["name"], file["mediaType"]) for file in files]
    state.task_at = transcript.conversation_of(context, frame).end
    transcript.append_message(context, frame, Message("user", blocks), source="task", leftOut=left_out)


def _ask(context: ExecutionContext, frame: AgentFrame, purpose: ModelPurpose) -> None:
    state, conversation = frame.state, transcript.conversation_of(context, frame)
    replying = purpose == "reply"
    frame.attempt += 1
    # Shortening what earlier visits left must not use up this visit's only turn.
    frame.tries += replying or frame.tries > 0 or not state.has_memory or state.shortened
    call = ModelCall(
        **calls.call_keys(context, frame, context.step_of(frame)),
        purpose=purpose,
        transcript=frame.id,
        agent_id=state.agent_id,
        model=conversation.model,
        instructions=state.instructions,
        tools=state.tools,
        colleagues=teams.colleagues(context, frame),
        conversation=state.conversation,
        start=conversation.start,
        end=conversation.end if replying else conversation.settled,
        measured=conversation.measured,
        can_shorten=replying and not state.shortened and conversation.settled - conversation.start > 1,
    )
    context.emit({"type": "agent-asked", **frame.location, "purpose": purpose})
    speaker = Speaker(
        step=frame.step,
        home=frame.home,
        agent_id=state.agent_id,
        transcript=frame.id,
        member=state.member,
        reply_to=(state.conversation, conversation.end) if replying else None,
    )
    calls.send(context, frame, call, speaker=speaker)


def handle_reply(context: ExecutionContext, frame: AgentFrame, wait: Wait, reply: Succeeded | Failed) -> None:
    state, report = frame.state, reply.report
    if wait.speaker and wait.speaker.reply_to is None:
        _handle_summary(context, frame, reply)
    elif report and report.needs_summary:
        state.needs_summary = True
        state.step_counted = True  # the summary takes the place of the call that was not made
        frame.tries -= 1
    elif isinstance(reply, Failed):
        state.shortened = False
        raise StepError(reply.kind, reply.message)
    elif report and report.message:
        _handle_message(context, frame, report.message, sum(report.tokens or ()))
        return
    else:
        _give_task(context, frame, reply.value["files"], reply.value["leftOut"])
    context.wake(frame)


def _handle_summary(context: ExecutionContext, frame: AgentFrame, reply: Succeeded | Failed) -> None:
    state = frame.state
    switch_to = state.switch_to
    state.switch_to = None
    state.needs_summary = False
    state.shortened = True
    if isinstance(reply, Failed):
        lost = "The change of model was refused" if switch_to else "The conversation was left at full length"
        message = f"{lost}, because no summary could be made. {reply.message}"
        context.emit({"type": "notice", **frame.location, "message": message})
        return
    transcript.replace_with_summary(context, frame, reply.value, "hand-off" if switch_to else "summary")
    if switch_to:
        steering.switch_model(context, frame, switch_to)


def _handle_message(context: ExecutionContext, frame: AgentFrame, message: Message, tokens: int) -> None:
    state, uses = frame.state, message.tool_uses
    context.event_size += measure([message.text, *(use.arguments for use in uses)])
    _check_tool_uses(frame, message)
    transcript.append_message(context, frame, message)
    conversation = transcript.conversation_of(context, frame)
    transcript.update_conversation(context, frame, measured=(tokens, conversation.end))
    state.queue_delivered = state.shortened = False
    state.finished = not uses
    if uses:
        tool_calls.run_batch(context, frame, nesting.new_nest(context, len(uses)), uses)
    elif conversation.queue:
        context.wake(frame)
    else:
        _finish(context, frame, message.text)


def _check_tool_uses(frame: AgentFrame, message: Message) -> None:
    """Such a reply is not kept, and none of its calls is made."""
    state = frame.state
    if transcript.repeated_id(message):
        raise StepError("provider", "The model gave two tool calls the same id, so neither was made.")
    if len(message.tool_uses) > MAX_CALLS_IN_REPLY:
        raise StepError("too-many", f"The model asked for more than {MAX_CALLS_IN_REPLY} tool calls at once.")
    unreadable = next(filter(_is_unreadable, message.tool_uses), None)
    again = state.had_bad_arguments
    state.had_bad_arguments = unreadable is not None and not state.had_bad_arguments
    if again and unreadable:
        cause = f"The model twice gave the tool “{unreadable.name[:100]}” arguments that cannot be read."
        raise StepError("schema", f"{cause} Try a model that is better with tools.")


def _is_unreadable(use: ToolUse) -> bool:
    try:
        use.read_arguments()
    except codec.UnreadableJsonError:
        return True
    return False


def _finish(context: ExecutionContext, frame: AgentFrame, text: str) -> None:
    state = frame.state
    try:
        transitions.end_frame(
            context, frame, Ending(output=results.read_result(context.step_of(frame), text))
        )
    except StepError as error:
        state.correction = f"Your reply does not fit. {error.message} Reply again, with nothing but the JSON."
        state.finished, state.corrected = False, not state.corrected
        if not state.corrected or frame.tries >= context.top_flow.agents[state.agent_id].max_turns:
            state.corrected = False
            message = f"The agent's reply does not fit what this step asks for. {error.message}"
            raise StepError("schema", message) from None
        context.wake(frame)
