"""A conversation's messages. Each is a part, for the next model call, and an event, for the history.

Parts are replaced by a summary, and dropped with their agent. The events keep the original.
"""

from collections.abc import Sequence

from msgspec import structs, to_builtins

from flowstudio.engine.agents.agent_state import AgentState, Speaker
from flowstudio.engine.agents.messages import Attachment, Block, Message, Text, ToolResult, ToolUse
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Conversation, Frame, Said, as_part, said_key
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language import codec
from flowstudio.language.limits import MAX_TOOL_RESULT_LENGTH
from flowstudio.language.values import Json, JsonObject

_ABORTED = "This call was aborted, because the agent was stopped. It may or may not have taken effect."
_UNKNOWN = "This call was interrupted. Nobody knows whether it took effect, so do not simply repeat it."
_LONGEST_TASK_REPEATED = 4_000


def talk_of(frame: Frame) -> AgentState:
    assert frame.talk is not None, "only an agent's or a team's frame has a talk"
    return frame.talk


def conversation_key(name: str) -> str:
    return f"conversation:{name}"


def conversation_of(context: ExecutionContext, frame: Frame) -> Conversation:
    return as_part(Conversation, context.part(conversation_key(talk_of(frame).conversation)))


def change(context: ExecutionContext, frame: Frame, **changes: object) -> None:
    changed = structs.replace(conversation_of(context, frame), **changes)
    context.changed[conversation_key(talk_of(frame).conversation)] = changed


def speaker_of(frame: Frame, reply_to: tuple[str, int] | None = None) -> Speaker:
    talk = talk_of(frame)
    return Speaker(
        step=frame.step,
        home=frame.home or 0,
        agent_id=talk.agent_id,
        transcript=frame.id,
        member=talk.member,
        reply_to=reply_to,
    )


def emit(context: ExecutionContext, frame: Frame, event: str, **details: Json) -> None:
    _tell(context, speaker_of(frame), event, **details)


def _tell(context: ExecutionContext, speaker: Speaker, event: str, **details: Json) -> None:
    where = {"type": event, "step": speaker.step, "frame": speaker.home, "transcript": speaker.transcript}
    context.events.append(where | details)


def emit_start(context: ExecutionContext, frame: Frame) -> None:
    talk = talk_of(frame)
    agent = context.top.agents[talk.agent_id]
    asker = next((one.id for one in context.chain(frame)[1:] if one.kind == "agent"), None)
    who = {"agentId": agent.id, "agentName": agent.name, "agentVersion": agent.version, "member": talk.member}
    emit(context, frame, "agent-started", **who, delegatedBy=asker, instructions=talk.instructions)


def emit_resumed(context: ExecutionContext, frame: Frame) -> None:
    if frame.home is None:
        context.emit(frame, "frame-resumed")
    elif frame.kind == "agent":
        emit_start(context, frame)


def emit_end(context: ExecutionContext, frame: Frame, status: str, **ending: Json) -> None:
    if frame.home is None:
        context.emit(frame, "frame-ended", status=status, **ending)
    elif frame.kind == "agent":
        status = "cancelled" if talk_of(frame).halted else status
        emit(context, frame, "agent-ended", status=status, error=ending.get("error"))


def emit_spend(context: ExecutionContext, speaker: Speaker, reply: Succeeded | Failed) -> None:
    if (report := reply.report) is None or report.tokens is None:
        return
    spent = {"cost": reply.cost, "inputTokens": report.tokens[0], "outputTokens": report.tokens[1]}
    _tell(context, speaker, "agent-spent", agentId=speaker.agent_id, member=speaker.member, **spent)
    frame = None if speaker.transcript is None else context.find(speaker.transcript)
    if report.notice and not (frame and talk_of(frame).noticed == report.notice):
        _tell(context, speaker, "notice", message=report.notice)
        if frame:
            talk_of(frame).noticed = report.notice


def emit_call(context: ExecutionContext, agent: Frame, use: ToolUse, status: str, **details: Json) -> None:
    emit(context, agent, "agent-tool", callId=use.id, tool=use.name, status=status, **details)


def say(context: ExecutionContext, frame: Frame, message: Message, **details: Json) -> None:
    _append(context, talk_of(frame).conversation, message)
    emit(context, frame, "agent-message", said=to_builtins(message), **details)


def _append(context: ExecutionContext, name: str, message: Message) -> None:
    conversation = as_part(Conversation, context.part(conversation_key(name)))
    end, by_model = conversation.end + 1, message.role == "assistant"
    settled = end if by_model or isinstance(message.blocks[0], ToolResult) else conversation.settled
    context.changed[said_key(name, conversation.end)] = Said(message=message)
    context.changed[conversation_key(name)] = structs.replace(
        conversation, end=end, settled=settled, has_spoken=by_model
    )


def answer_calls(context: ExecutionContext, agent: Frame, calls: Sequence[Frame]) -> None:
    """Stores a batch's results in the order asked. A call that has not ended is answered as aborted."""
    results: list[Block] = []
    for call in calls:
        assert call.use is not None
        status, content = outcome_of(call)
        if call.status != "completed":
            emit_call(context, agent, call.use, status, result=content)
        results.append(ToolResult(call.use.id, call.use.name, content, is_error=status != "done"))
    say(context, agent, Message("user", results))


def outcome_of(call: Frame) -> tuple[str, str]:
    """A tool call's status, and what the model is told of it."""
    if (ending := call.ending) is None:
        return "aborted", _ABORTED
    if error := ending.error:
        if error.kind in ("interrupted", "timeout") and call.nest is None:
            return "interrupted", f"{_UNKNOWN} {error.message}"
        return ending.outcome or "failed", error.message
    text = ending.output if type(ending.output) is str else codec.dumps(ending.output)
    if (more := len(text) - MAX_TOOL_RESULT_LENGTH) > 0:
        text = f"{text[:MAX_TOOL_RESULT_LENGTH]}\n[Cut off here: {more:,} more characters were left out.]"
    return "done", text


def keep_finished(context: ExecutionContext, speaker: Speaker, reply: Succeeded | Failed) -> None:
    """Of a reply that was stopped. The tools that it asks for never run."""
    said = reply.report and reply.report.said
    if speaker.reply_to is None or not said or not (said.text or said.tool_uses):
        return
    messages = [said]
    if repeated_id(said):
        messages = [Message("assistant", [Text(said.text)])] if said.text else []
    elif uses := said.tool_uses:
        messages.append(Message("user", [ToolResult(use.id, use.name, _ABORTED, True) for use in uses]))
    name, end = speaker.reply_to
    conversation = context.part(conversation_key(name))
    for message in messages:
        if isinstance(conversation, Conversation) and conversation.end == end:
            _append(context, name, message)
        _tell(context, speaker, "agent-message", said=to_builtins(message))
    for use in messages[0].tool_uses if messages else ():
        _tell(context, speaker, "agent-tool", callId=use.id, tool=use.name, status="aborted", result=_ABORTED)


def repeated_id(message: Message) -> bool:
    return len({use.id for use in message.tool_uses}) < len(message.tool_uses)


def replace_with_summary(context: ExecutionContext, frame: Frame, summary: str, source: str) -> None:
    """All that has had a reply gives way to one message. What came after it stays."""
    talk, conversation = talk_of(frame), conversation_of(context, frame)
    blocks: list[Block] = [Text(f"This is a summary of the conversation so far.\n\n{summary}")]
    last = conversation.settled - 1
    if talk.task_at is not None and talk.task_at <= last:
        task = as_part(Said, context.part(said_key(talk.conversation, talk.task_at))).message
        if len(talk.task) <= _LONGEST_TASK_REPEATED:
            blocks.append(Text(f"\n\nYour task, as it was given:\n\n{talk.task}"))
        blocks += [block for block in task.blocks if isinstance(block, Attachment)]
        talk.task_at = last
    _drop(context, talk.conversation, conversation.start, last)
    context.changed[said_key(talk.conversation, last)] = Said(message=Message("user", blocks))
    change(context, frame, start=last, measured=None, has_spoken=False)
    told: JsonObject = to_builtins(Message("user", [Text(summary)]))
    emit(context, frame, "agent-message", said=told, source=source)


def forget(context: ExecutionContext, frame: Frame) -> None:
    if not (talk := talk_of(frame)).remembered:
        conversation = conversation_of(context, frame)
        _drop(context, talk.conversation, conversation.start, conversation.end)
        context.changed[conversation_key(talk.conversation)] = None


def _drop(context: ExecutionContext, name: str, start: int, end: int) -> None:
    context.changed.update(dict.fromkeys(said_key(name, position) for position in range(start, end)))
