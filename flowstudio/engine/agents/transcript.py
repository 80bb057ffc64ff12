"""A conversation's messages. Each is a part, for the next model call, and an event, for the history.

Parts are replaced by a summary, and dropped with their agent. The events keep the original.
"""

from collections.abc import Sequence
from typing import Literal, Unpack

from msgspec import structs, to_builtins

from flowstudio.engine.agents.agent_state import Speaker
from flowstudio.engine.agents.messages import Attachment, Block, Message, Text, ToolResult, ToolUse
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.events import EndStatus, MessageDetails, ToolUseDetails, ToolUseStatus
from flowstudio.engine.core.execution import (
    AgentFrame,
    Conversation,
    Ending,
    Frame,
    StepFrame,
    StoredMessage,
    ToolUseFrame,
    as_part,
    message_key,
)
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.language import codec
from flowstudio.language.limits import MAX_TOOL_RESULT_LENGTH

_ABORTED = "This call was aborted, because the agent was stopped. It may or may not have taken effect."
_UNKNOWN = "This call was interrupted. Nobody knows whether it took effect, so do not simply repeat it."
_LONGEST_TASK_REPEATED = 4_000


def conversation_key(name: str) -> str:
    return f"conversation:{name}"


def conversation_of(context: ExecutionContext, frame: AgentFrame) -> Conversation:
    return as_part(Conversation, context.part(conversation_key(frame.state.conversation)))


def update_conversation(context: ExecutionContext, frame: AgentFrame, **changes: object) -> None:
    changed = structs.replace(conversation_of(context, frame), **changes)
    context.changed[conversation_key(frame.state.conversation)] = changed


def emit_start(context: ExecutionContext, frame: AgentFrame) -> None:
    agent = context.top_flow.agents[frame.state.agent_id]
    delegator = next(
        (outer.id for outer in context.ancestry(frame)[1:] if isinstance(outer, AgentFrame)), None
    )
    context.emit(
        {
            "type": "agent-started",
            **frame.location,
            "agentId": agent.id,
            "agentName": agent.name,
            "agentVersion": agent.version,
            "member": frame.state.member,
            "delegatedBy": delegator,
            "instructions": frame.state.instructions,
        }
    )


def emit_resumed(context: ExecutionContext, frame: Frame) -> None:
    if isinstance(frame, StepFrame):
        context.emit({"type": "frame-resumed", **frame.location})
    elif isinstance(frame, AgentFrame):
        emit_start(context, frame)


def emit_end(context: ExecutionContext, frame: Frame, ending: Ending | None) -> None:
    """With no `ending`, the frame was stopped."""
    status: EndStatus = "cancelled" if ending is None else "failed" if ending.error else "completed"
    if isinstance(frame, AgentFrame):
        status = "cancelled" if frame.halted else status
        error = ending.as_json()["error"] if ending else None
        context.emit({"type": "agent-ended", **frame.location, "status": status, "error": error})
    elif isinstance(frame, StepFrame) and ending:
        context.emit({"type": "frame-ended", **frame.location, "status": status, **ending.as_json()})
    elif isinstance(frame, StepFrame):
        context.emit({"type": "frame-ended", **frame.location, "status": status})


def emit_spend(context: ExecutionContext, speaker: Speaker, reply: Succeeded | Failed) -> None:
    if (report := reply.report) is None or report.tokens is None:
        return
    context.emit(
        {
            "type": "agent-spent",
            **speaker.location,
            "agentId": speaker.agent_id,
            "member": speaker.member,
            "cost": reply.cost,
            "inputTokens": report.tokens[0],
            "outputTokens": report.tokens[1],
        }
    )
    frame = None if speaker.transcript is None else context.find(speaker.transcript)
    state = frame.state if isinstance(frame, AgentFrame) else None
    if report.notice and not (state and state.last_notice == report.notice):
        context.emit({"type": "notice", **speaker.location, "message": report.notice})
        if state:
            state.last_notice = report.notice


def emit_call(
    context: ExecutionContext,
    agent: AgentFrame | Speaker,
    use: ToolUse,
    status: ToolUseStatus,
    **details: Unpack[ToolUseDetails],
) -> None:
    context.emit(
        {
            "type": "agent-tool",
            **agent.location,
            "callId": use.id,
            "tool": use.name,
            "status": status,
            **details,
        }
    )


def _emit_message(
    context: ExecutionContext,
    agent: AgentFrame | Speaker,
    message: Message,
    **details: Unpack[MessageDetails],
) -> None:
    context.emit({"type": "agent-message", **agent.location, "said": to_builtins(message), **details})


def append_message(
    context: ExecutionContext, frame: AgentFrame, message: Message, **details: Unpack[MessageDetails]
) -> None:
    _append(context, frame.state.conversation, message)
    _emit_message(context, frame, message, **details)


def _append(context: ExecutionContext, name: str, message: Message) -> None:
    conversation = as_part(Conversation, context.part(conversation_key(name)))
    end, by_model = conversation.end + 1, message.role == "assistant"
    settled = end if by_model or isinstance(message.blocks[0], ToolResult) else conversation.settled
    context.changed[message_key(name, conversation.end)] = StoredMessage(message=message)
    context.changed[conversation_key(name)] = structs.replace(
        conversation, end=end, settled=settled, has_spoken=by_model
    )


def append_tool_results(context: ExecutionContext, agent: AgentFrame, calls: Sequence[Frame]) -> None:
    """Stores a batch's results in the order asked. A call that has not ended is answered as aborted."""
    results: list[Block] = []
    for call in calls:
        assert isinstance(call, ToolUseFrame)
        status, content = outcome_of(call)
        if call.status != "completed":
            emit_call(context, agent, call.use, status, result=content)
        results.append(ToolResult(call.use.id, call.use.name, content, is_error=status != "done"))
    append_message(context, agent, Message("user", results))


def outcome_of(call: ToolUseFrame) -> tuple[ToolUseStatus, str]:
    """A tool call's status, and what the model is told of it."""
    if (ending := call.ending) is None:
        return "aborted", _ABORTED
    if error := ending.error:
        if error.kind in ("interrupted", "timeout") and call.nest is None:
            return "interrupted", f"{_UNKNOWN} {error.message}"
        return "refused" if ending.outcome == "refused" else "failed", error.message
    text = ending.output if type(ending.output) is str else codec.dumps(ending.output)
    if (more := len(text) - MAX_TOOL_RESULT_LENGTH) > 0:
        text = f"{text[:MAX_TOOL_RESULT_LENGTH]}\n[Cut off here: {more:,} more characters were left out.]"
    return "done", text


def record_stopped_reply(context: ExecutionContext, speaker: Speaker, reply: Succeeded | Failed) -> None:
    """Keeps the blocks that the model had finished. The tools that it asks for never run."""
    partial = reply.report and reply.report.message
    if speaker.reply_to is None or not partial or not (partial.text or partial.tool_uses):
        return
    messages = [partial]
    if repeated_id(partial):
        messages = [Message("assistant", [Text(partial.text)])] if partial.text else []
    elif uses := partial.tool_uses:
        messages.append(Message("user", [ToolResult(use.id, use.name, _ABORTED, True) for use in uses]))
    name, end = speaker.reply_to
    conversation = context.part(conversation_key(name))
    for message in messages:
        if isinstance(conversation, Conversation) and conversation.end == end:
            _append(context, name, message)
        _emit_message(context, speaker, message)
    for use in messages[0].tool_uses if messages else ():
        emit_call(context, speaker, use, "aborted", result=_ABORTED)


def repeated_id(message: Message) -> bool:
    return len({use.id for use in message.tool_uses}) < len(message.tool_uses)


def replace_with_summary(
    context: ExecutionContext, frame: AgentFrame, summary: str, source: Literal["summary", "hand-off"]
) -> None:
    """Replaces the messages that have had a reply with one. Later messages stay."""
    state, conversation = frame.state, conversation_of(context, frame)
    blocks: list[Block] = [Text(f"This is a summary of the conversation so far.\n\n{summary}")]
    last = conversation.settled - 1
    if state.task_at is not None and state.task_at <= last:
        task = as_part(StoredMessage, context.part(message_key(state.conversation, state.task_at))).message
        if len(state.task) <= _LONGEST_TASK_REPEATED:
            blocks.append(Text(f"\n\nYour task, as it was given:\n\n{state.task}"))
        blocks += [block for block in task.blocks if isinstance(block, Attachment)]
        state.task_at = last
    _drop(context, state.conversation, conversation.start, last)
    context.changed[message_key(state.conversation, last)] = StoredMessage(message=Message("user", blocks))
    update_conversation(context, frame, start=last, measured=None, has_spoken=False)
    _emit_message(context, frame, Message("user", [Text(summary)]), source=source)


def drop_conversation(context: ExecutionContext, frame: AgentFrame) -> None:
    if not (state := frame.state).has_memory:
        conversation = conversation_of(context, frame)
        _drop(context, state.conversation, conversation.start, conversation.end)
        context.changed[conversation_key(state.conversation)] = None


def _drop(context: ExecutionContext, name: str, start: int, end: int) -> None:
    context.changed.update(dict.fromkeys(message_key(name, position) for position in range(start, end)))
