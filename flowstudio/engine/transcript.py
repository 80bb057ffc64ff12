"""A conversation's messages. Each is a part, for the next model call, and an event, for the history.

Parts are replaced by a summary, and dropped with their agent. The events keep the original.
"""

from collections.abc import Sequence

from msgspec import structs, to_builtins

from flowstudio.engine.draft import Draft
from flowstudio.engine.execution import Conversation, Frame, Said, as_part, said_key
from flowstudio.engine.messages import Attachment, Block, Message, Text, ToolResult, ToolUse
from flowstudio.engine.outcomes import Failed, Succeeded
from flowstudio.engine.talk import Speaker, Talk
from flowstudio.language import codec
from flowstudio.language.limits import MAX_TOOL_RESULT_LENGTH
from flowstudio.language.values import Json, JsonObject

_ABORTED = "This call was aborted, because the agent was stopped. It may or may not have taken effect."
_UNKNOWN = "This call was interrupted. Nobody knows whether it took effect, so do not simply repeat it."
_LONGEST_TASK_REPEATED = 4_000


def talk_of(frame: Frame) -> Talk:
    assert frame.talk is not None, "only an agent's or a team's frame has a talk"
    return frame.talk


def conversation_key(name: str) -> str:
    return f"conversation:{name}"


def conversation_of(draft: Draft, frame: Frame) -> Conversation:
    return as_part(Conversation, draft.part(conversation_key(talk_of(frame).conversation)))


def change(draft: Draft, frame: Frame, **changes: object) -> None:
    changed = structs.replace(conversation_of(draft, frame), **changes)
    draft.changed[conversation_key(talk_of(frame).conversation)] = changed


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


def tell(draft: Draft, frame: Frame, event: str, **details: Json) -> None:
    _tell(draft, speaker_of(frame), event, **details)


def _tell(draft: Draft, speaker: Speaker, event: str, **details: Json) -> None:
    where = {"type": event, "step": speaker.step, "frame": speaker.home, "transcript": speaker.transcript}
    draft.events.append(where | details)


def tell_start(draft: Draft, frame: Frame) -> None:
    talk = talk_of(frame)
    agent = draft.top.agents[talk.agent_id]
    asker = next((one.id for one in draft.chain(frame)[1:] if one.kind == "agent"), None)
    who = {"agentId": agent.id, "agentName": agent.name, "agentVersion": agent.version, "member": talk.member}
    tell(draft, frame, "agent-started", **who, delegatedBy=asker, instructions=talk.instructions)


def tell_resumed(draft: Draft, frame: Frame) -> None:
    if frame.home is None:
        draft.tell(frame, "frame-resumed")
    elif frame.kind == "agent":
        tell_start(draft, frame)


def tell_end(draft: Draft, frame: Frame, status: str, **ending: Json) -> None:
    if frame.home is None:
        draft.tell(frame, "frame-ended", status=status, **ending)
    elif frame.kind == "agent":
        status = "cancelled" if talk_of(frame).halted else status
        tell(draft, frame, "agent-ended", status=status, error=ending.get("error"))


def tell_spend(draft: Draft, speaker: Speaker, reply: Succeeded | Failed) -> None:
    if (report := reply.report) is None or report.tokens is None:
        return
    spent = {"cost": reply.cost, "inputTokens": report.tokens[0], "outputTokens": report.tokens[1]}
    _tell(draft, speaker, "agent-spent", agentId=speaker.agent_id, member=speaker.member, **spent)
    frame = None if speaker.transcript is None else draft.find(speaker.transcript)
    if report.notice and not (frame and talk_of(frame).noticed == report.notice):
        _tell(draft, speaker, "notice", message=report.notice)
        if frame:
            talk_of(frame).noticed = report.notice


def tell_call(draft: Draft, agent: Frame, use: ToolUse, status: str, **details: Json) -> None:
    tell(draft, agent, "agent-tool", callId=use.id, tool=use.name, status=status, **details)


def say(draft: Draft, frame: Frame, message: Message, **details: Json) -> None:
    _append(draft, talk_of(frame).conversation, message)
    tell(draft, frame, "agent-message", said=to_builtins(message), **details)


def _append(draft: Draft, name: str, message: Message) -> None:
    conversation = as_part(Conversation, draft.part(conversation_key(name)))
    end, by_model = conversation.end + 1, message.role == "assistant"
    settled = end if by_model or isinstance(message.blocks[0], ToolResult) else conversation.settled
    draft.changed[said_key(name, conversation.end)] = Said(message=message)
    draft.changed[conversation_key(name)] = structs.replace(
        conversation, end=end, settled=settled, has_spoken=by_model
    )


def answer_calls(draft: Draft, agent: Frame, calls: Sequence[Frame]) -> None:
    """Stores a batch's results in the order asked. A call that has not ended is answered as aborted."""
    results: list[Block] = []
    for call in calls:
        assert call.use is not None
        status, content = outcome_of(call)
        if call.status != "completed":
            tell_call(draft, agent, call.use, status, result=content)
        results.append(ToolResult(call.use.id, call.use.name, content, is_error=status != "done"))
    say(draft, agent, Message("user", results))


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


def keep_finished(draft: Draft, speaker: Speaker, reply: Succeeded | Failed) -> None:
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
    conversation = draft.part(conversation_key(name))
    for message in messages:
        if isinstance(conversation, Conversation) and conversation.end == end:
            _append(draft, name, message)
        _tell(draft, speaker, "agent-message", said=to_builtins(message))
    for use in messages[0].tool_uses if messages else ():
        _tell(draft, speaker, "agent-tool", callId=use.id, tool=use.name, status="aborted", result=_ABORTED)


def repeated_id(message: Message) -> bool:
    return len({use.id for use in message.tool_uses}) < len(message.tool_uses)


def replace_with_summary(draft: Draft, frame: Frame, summary: str, source: str) -> None:
    """All that has had a reply gives way to one message. What came after it stays."""
    talk, conversation = talk_of(frame), conversation_of(draft, frame)
    blocks: list[Block] = [Text(f"This is a summary of the conversation so far.\n\n{summary}")]
    last = conversation.settled - 1
    if talk.task_at is not None and talk.task_at <= last:
        task = as_part(Said, draft.part(said_key(talk.conversation, talk.task_at))).message
        if len(talk.task) <= _LONGEST_TASK_REPEATED:
            blocks.append(Text(f"\n\nYour task, as it was given:\n\n{talk.task}"))
        blocks += [block for block in task.blocks if isinstance(block, Attachment)]
        talk.task_at = last
    _drop(draft, talk.conversation, conversation.start, last)
    draft.changed[said_key(talk.conversation, last)] = Said(message=Message("user", blocks))
    change(draft, frame, start=last, measured=None, has_spoken=False)
    told: JsonObject = to_builtins(Message("user", [Text(summary)]))
    tell(draft, frame, "agent-message", said=told, source=source)


def forget(draft: Draft, frame: Frame) -> None:
    if not (talk := talk_of(frame)).remembered:
        conversation = conversation_of(draft, frame)
        _drop(draft, talk.conversation, conversation.start, conversation.end)
        draft.changed[conversation_key(talk.conversation)] = None


def _drop(draft: Draft, name: str, start: int, end: int) -> None:
    draft.changed.update(dict.fromkeys(said_key(name, position) for position in range(start, end)))
