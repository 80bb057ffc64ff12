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
    Said,
    StepFrame,
    ToolUseFrame,
    as_part,
    said_key,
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


def change(context: ExecutionContext, frame: AgentFrame, **changes: object) -> None:
    changed = structs.replace(conversation_of(context, frame), **changes)
    context.changed[conversation_key(frame.state.conversation)] = changed


def speaker_of(frame: AgentFrame, reply_to: tuple[str, int] | None = None) -> Speaker:
    talk = frame.state
    return Speaker(
        step=frame.step,
        home=frame.home,
        agent_id=talk.agent_id,
        transcript=frame.id,
        member=talk.member,
        reply_to=reply_to,
    )


def emit_start(context: ExecutionContext, frame: AgentFrame) -> None:
    agent = context.top.agents[frame.state.agent_id]
    delegator = next((outer.id for outer in context.chain(frame)[1:] if isinstance(outer, AgentFrame)), None)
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
    talk = frame.state if isinstance(frame, AgentFrame) else None
    if report.notice and not (talk and talk.noticed == report.notice):
        context.emit({"type": "notice", **speaker.location, "message": report.notice})
        if talk:
            talk.noticed = report.notice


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


def say(
    context: ExecutionContext, frame: AgentFrame, message: Message, **details: Unpack[MessageDetails]
) -> None:
    _append(context, frame.state.conversation, message)
    _emit_message(context, frame, message, **details)


def _append(context: ExecutionContext, name: str, message: Message) -> None:
    conversation = as_part(Conversation, context.part(conversation_key(name)))
    end, by_model = conversation.end + 1, message.role == "assistant"
    settled = end if by_model or isinstance(message.blocks[0], ToolResult) else conversation.settled
    context.changed[said_key(name, conversation.end)] = Said(message=message)
    context.changed[conversation_key(name)] = structs.replace(
        conversation, end=end, settled=settled, has_spoken=by_model
    )


def answer_calls(context: ExecutionContext, agent: AgentFrame, calls: Sequence[Frame]) -> None:
    """Stores a batch's results in the order asked. A call that has not ended is answered as aborted."""
    results: list[Block] = []
    for call in calls:
        assert isinstance(call, ToolUseFrame)
        status, content = outcome_of(call)
        if call.status != "completed":
            emit_call(context, agent, call.use, status, result=content)
        results.append(ToolResult(call.use.id, call.use.name, content, is_error=status != "done"))
    say(context, agent, Message("user", results))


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
        _emit_message(context, speaker, message)
    for use in messages[0].tool_uses if messages else ():
        emit_call(context, speaker, use, "aborted", result=_ABORTED)


def repeated_id(message: Message) -> bool:
    return len({use.id for use in message.tool_uses}) < len(message.tool_uses)


def replace_with_summary(
    context: ExecutionContext, frame: AgentFrame, summary: str, source: Literal["summary", "hand-off"]
) -> None:
    """All that has had a reply gives way to one message. What came after it stays."""
    talk, conversation = frame.state, conversation_of(context, frame)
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
    _emit_message(context, frame, Message("user", [Text(summary)]), source=source)


def forget(context: ExecutionContext, frame: AgentFrame) -> None:
    if not (talk := frame.state).remembered:
        conversation = conversation_of(context, frame)
        _drop(context, talk.conversation, conversation.start, conversation.end)
        context.changed[conversation_key(talk.conversation)] = None


def _drop(context: ExecutionContext, name: str, start: int, end: int) -> None:
    context.changed.update(dict.fromkeys(said_key(name, position) for position in range(start, end)))
