"""People's messages to a running agent. Each is in the queue or in the conversation, never both."""

from typing import TypeGuard

from msgspec import to_builtins

from flowstudio.engine.agents import transcript
from flowstudio.engine.agents.agent_state import ModelChoice, Queued
from flowstudio.engine.agents.messages import Message, Text
from flowstudio.engine.core import stopping, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import (
    TOP,
    AgentFrame,
    Ending,
    Execution,
    Failure,
    Frame,
    InnerFrame,
    Receipt,
    ToolUseFrame,
    receipt_key,
)
from flowstudio.engine.core.outcomes import Steer
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.limits import MAX_QUEUED_MESSAGES
from flowstudio.language.values import TooLargeError


def agents_at_work(flow: CheckedFlow, execution: Execution, step: str) -> list[tuple[AgentFrame, bool]]:
    """Each with whether it was given its work by another agent."""
    context = ExecutionContext(flow, execution, 0)
    frames = [] if context.head.ending else stopping.descendants(context, context.frame(TOP))
    working = (frame for frame in frames if _is_at_work(frame) and frame.step == step)
    return [(frame, isinstance(context.frame(frame.parent or TOP), ToolUseFrame)) for frame in working]


def queued_around(flow: CheckedFlow, execution: Execution, frame_id: int) -> list[Queued]:
    """The messages that wait for the agent of a tool call, or for one that delegated to it."""
    context = ExecutionContext(flow, execution, 0)
    frames = context.ancestry(call) if (call := context.find(frame_id)) else []
    agents = (frame for frame in frames if isinstance(frame, AgentFrame))
    return [message for agent in agents for message in transcript.conversation_of(context, agent).queue]


def _is_at_work(frame: Frame | None) -> TypeGuard[AgentFrame]:
    return isinstance(frame, AgentFrame) and frame.status in ("ready", "waiting")


def handle(context: ExecutionContext, steer: Steer) -> None:
    frame = context.find(steer.frame)
    if not _is_at_work(frame) or (steer.key and context.part(receipt_key(steer.key))):
        return
    if steer.key:
        context.changed[receipt_key(steer.key)] = Receipt()
    if steer.mode == "stop":
        _halt(context, frame, steer.by)
        return
    conversation = transcript.conversation_of(context, frame)
    if len(conversation.queue) >= MAX_QUEUED_MESSAGES:
        raise TooLargeError(f"{MAX_QUEUED_MESSAGES} messages are waiting for this agent, which is the limit.")
    number = conversation.accepted + 1
    queued = Queued(
        id=f"{frame.id}.{number}", mode=steer.mode, text=steer.text, by=steer.by, model=steer.model
    )
    transcript.update_conversation(context, frame, queue=(*conversation.queue, queued), accepted=number)
    context.emit(
        {
            "type": "agent-queued",
            **frame.location,
            "messageId": queued.id,
            "mode": queued.mode,
            "text": queued.text,
            "by": queued.by,
            "model": to_builtins(queued.model),
        }
    )


def _halt(context: ExecutionContext, frame: AgentFrame, by: str) -> None:
    """Stops the whole step. A manager that was told of a stopped member would give the work out again."""
    context.emit({"type": "agent-halted", **frame.location, "by": by})
    stopping.stop(context, frame)
    stopping.drop_inside(context, frame)
    frame.nest = None
    outermost = [outer for outer in context.ancestry(frame) if isinstance(outer, InnerFrame)][-1]
    stopping.stop(context, outermost)
    outermost.halted = True
    failure = Failure("cancelled", frame.step, f"{by} stopped the agent.")
    transitions.end_frame(context, outermost, Ending(error=failure))


def deliver_queued(context: ExecutionContext, frame: AgentFrame) -> None:
    """Once for each reply. Steering goes first; a follow-up waits until the agent would stop."""
    state, conversation = frame.state, transcript.conversation_of(context, frame)
    if state.queue_delivered:
        return
    steers = [queued for queued in conversation.queue if queued.mode == "steer"]
    due = steers or (list(conversation.queue) if state.finished else [])
    if context.top_flow.agents[state.agent_id].queue_mode != "all":
        due = due[:1]
    state.queue_delivered, state.finished = bool(due), False
    if not due:
        return
    transcript.update_conversation(
        context, frame, queue=tuple(queued for queued in conversation.queue if queued not in due)
    )
    context.head.steered_by = tuple(sorted({*context.head.steered_by, *(queued.by for queued in due)}))
    model = conversation.model
    for queued in due:
        transcript.append_message(
            context,
            frame,
            Message("user", [Text(queued.text)]),
            source=queued.mode,
            messageId=queued.id,
            by=queued.by,
        )
        model = model.changed_by(queued.model)
    # Another provider is given a summary, not the conversation.
    if model.connection != conversation.model.connection and conversation.settled > conversation.start:
        state.switch_to = model
    elif model != conversation.model:
        switch_model(context, frame, model)


def switch_model(context: ExecutionContext, frame: AgentFrame, model: ModelChoice) -> None:
    transcript.update_conversation(context, frame, model=model)
    context.emit({"type": "agent-model", **frame.location, "model": to_builtins(model)})
