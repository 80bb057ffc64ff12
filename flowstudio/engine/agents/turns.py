"""One agent at work: what it is asked next, and what its reply leads to. `frame.tries` counts its turns."""

from flowstudio.engine.agents import results, steering, teams, tool_calls, transcript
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

_GO_ON = "Your reply was cut short. Go on with the task, and give your whole answer."


def resume(context: ExecutionContext, frame: AgentFrame) -> None:
    talk = frame.state
    _require_tools(context, frame)
    if talk.task_at is None and talk.attachments:
        frame.attempt += 1
        keys = calls.call_keys(context, frame, context.step_of(frame))
        calls.send(context, frame, FilesCall(**keys, agent_id=talk.agent_id, attachments=talk.attachments))
        return
    if talk.task_at is None:
        _give_task(context, frame, [], [])
    agent = context.top.agents[talk.agent_id]
    if frame.tries >= agent.max_turns:
        message = f"“{agent.name}” had not finished after {agent.max_turns:,} turns, which is its limit."
        raise StepError("unconverged", message)
    if not talk.paid:
        teams.spend_step(context, frame)
    talk.paid = False
    if talk.correction:
        transcript.say(context, frame, Message("user", [Text(talk.correction)]), source="correction")
        talk.correction = None
    steering.drain(context, frame)
    if transcript.conversation_of(context, frame).has_spoken:
        transcript.say(context, frame, Message("user", [Text(_GO_ON)]), source="correction")
    _ask(context, frame, "hand-off" if talk.switch_to else "summary" if talk.crowded else "reply")


def _require_tools(context: ExecutionContext, frame: AgentFrame) -> None:
    """A model that lacks a tool would finish without it. A manager would finish without its member."""
    tools = list(frame.state.tools)
    if team := teams.team_of(context, frame):
        for member in team.members:
            if agent := context.top.agents.get(member.agent_id):
                tools += [name for name in agent.tools if member.tools is None or name in member.tools]
    if lost := next((name for name in tools if name != DELEGATE and name not in context.top.tools), None):
        cause = "Its connection may have been deleted or changed."
        raise StepError("unavailable", f"An agent needs the tool “{lost}”, which is not there. {cause}")


def _give_task(
    context: ExecutionContext, frame: AgentFrame, files: list[JsonObject], left_out: list[JsonObject]
) -> None:
    talk = frame.state
    if left_out:
        lines = "\n".join(f"- {one['name']} ({one['reason']}): {one['message']}" for one in left_out)
        talk.task += f"\n\n## Files that could not be attached\n\n{lines}"
    blocks: list[Block] = [Text(talk.task if talk.task.strip() else "Follow your instructions.")]
    blocks += [Attachment(one["id"], one["name"], one["mediaType"]) for one in files]
    talk.task_at = transcript.conversation_of(context, frame).end
    transcript.say(context, frame, Message("user", blocks), source="task", leftOut=left_out)


def _ask(context: ExecutionContext, frame: AgentFrame, purpose: ModelPurpose) -> None:
    talk, conversation = frame.state, transcript.conversation_of(context, frame)
    replying = purpose == "reply"
    frame.attempt += 1
    # Shortening what earlier visits left must not use up this visit's only turn.
    frame.tries += replying or frame.tries > 0 or not talk.remembered or talk.shortened
    call = ModelCall(
        **calls.call_keys(context, frame, context.step_of(frame)),
        purpose=purpose,
        transcript=frame.id,
        agent_id=talk.agent_id,
        model=conversation.model,
        instructions=talk.instructions,
        tools=talk.tools,
        colleagues=teams.colleagues(context, frame),
        conversation=talk.conversation,
        start=conversation.start,
        end=conversation.end if replying else conversation.settled,
        measured=conversation.measured,
        can_shorten=replying and not talk.shortened and conversation.settled - conversation.start > 1,
    )
    context.emit({"type": "agent-asked", **frame.location, "purpose": purpose})
    speaker = transcript.speaker_of(frame, (talk.conversation, conversation.end) if replying else None)
    calls.send(context, frame, call, speaker=speaker)


def handle_reply(context: ExecutionContext, frame: AgentFrame, wait: Wait, reply: Succeeded | Failed) -> None:
    talk, report = frame.state, reply.report
    if wait.speaker and wait.speaker.reply_to is None:
        _hear_summary(context, frame, reply)
    elif report and report.crowded:
        talk.crowded = talk.paid = True  # the summary takes the place of the call that was not made
        frame.tries -= 1
    elif isinstance(reply, Failed):
        talk.shortened = False
        raise StepError(reply.kind, reply.message)
    elif report and report.said:
        _hear_reply(context, frame, report.said, sum(report.tokens or ()))
        return
    else:
        _give_task(context, frame, reply.value["files"], reply.value["leftOut"])
    context.wake(frame)


def _hear_summary(context: ExecutionContext, frame: AgentFrame, reply: Succeeded | Failed) -> None:
    talk = frame.state
    switch_to, talk.switch_to, talk.crowded, talk.shortened = talk.switch_to, None, False, True
    if isinstance(reply, Failed):
        lost = "The change of model was refused" if switch_to else "The conversation was left at full length"
        message = f"{lost}, because no summary could be made. {reply.message}"
        context.emit({"type": "notice", **frame.location, "message": message})
        return
    transcript.replace_with_summary(context, frame, reply.value, "hand-off" if switch_to else "summary")
    if switch_to:
        steering.switch(context, frame, switch_to)


def _hear_reply(context: ExecutionContext, frame: AgentFrame, said: Message, tokens: int) -> None:
    talk, uses = frame.state, said.tool_uses
    context.bulk += measure([said.text, *(use.arguments for use in uses)])
    _refuse_bad_calls(frame, said)
    transcript.say(context, frame, said)
    conversation = transcript.conversation_of(context, frame)
    transcript.change(context, frame, measured=(tokens, conversation.end))
    talk.drained = talk.shortened = False
    talk.finished = not uses
    if uses:
        tool_calls.run_batch(context, frame, nesting.new_nest(context, len(uses)), uses)
    elif conversation.queue:
        context.wake(frame)
    else:
        _finish(context, frame, said.text)


def _refuse_bad_calls(frame: AgentFrame, said: Message) -> None:
    """Such a reply is not kept, and none of its calls is made."""
    talk = frame.state
    if transcript.repeated_id(said):
        raise StepError("provider", "The model gave two tool calls the same id, so neither was made.")
    if len(said.tool_uses) > MAX_CALLS_IN_REPLY:
        raise StepError("too-many", f"The model asked for more than {MAX_CALLS_IN_REPLY} tool calls at once.")
    unreadable = next(filter(_is_unreadable, said.tool_uses), None)
    again, talk.fumbled = talk.fumbled, unreadable is not None and not talk.fumbled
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
    talk = frame.state
    try:
        transitions.end_frame(
            context, frame, Ending(output=results.read_result(context.step_of(frame), text))
        )
    except StepError as error:
        talk.correction = f"Your reply does not fit. {error.message} Reply again, with nothing but the JSON."
        talk.finished, talk.corrected = False, not talk.corrected
        if not talk.corrected or frame.tries >= context.top.agents[talk.agent_id].max_turns:
            talk.corrected = False
            message = f"The agent's reply does not fit what this step asks for. {error.message}"
            raise StepError("schema", message) from None
        context.wake(frame)
