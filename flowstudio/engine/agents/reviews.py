"""What agents share within a loop or a map item: a conversation, and a ledger of open remarks."""

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame
from flowstudio.language.failures import StepError
from flowstudio.language.steps import AgentStep
from flowstudio.language.values import Json, JsonObject


def memory_of(context: ExecutionContext, frame: Frame, step: AgentStep) -> str | None:
    for body, holder, around in context.bodies_around(frame):
        if around.name == step.memory:
            return f"loop {holder.id}.{holder.visit}" if body.kind == "pass" else f"item {body.id}"
    return f"flow {frame.flow_frames[-1]}" if step.memory == "flow" else None


def open_remarks(context: ExecutionContext, frame: Frame) -> list[JsonObject]:
    return [
        {"step": by, "text": text} for body, _, _ in context.bodies_around(frame) for by, text in body.remarks
    ]


def remarks_in(verdict: Json) -> list[str]:
    raised = (verdict.get("remarks") or []) if type(verdict) is dict else None
    if type(raised) is not list or type(verdict.get("approved")) is not bool:
        raise StepError("schema", "The agent gave no verdict: it must approve or not, and list its remarks.")
    if not all(type(text) is str for text in raised):
        raise StepError("schema", "Each of the agent's remarks must be text.")
    return raised


def record_verdict(context: ExecutionContext, frame: Frame, step: AgentStep, verdict: Json) -> JsonObject:
    """A verdict lists the remarks that its step still holds open; those that it leaves out are closed."""
    remarks = tuple((step.name, text) for text in remarks_in(verdict))
    for body, _, around in context.bodies_around(frame):
        if around.name == step.verdict and around.ledger:
            others = (remark for remark in body.remarks if remark[0] != step.name)
            remarks = body.remarks = (*others, *remarks)
    return {"approved": verdict["approved"] and not remarks, "remarks": [text for _, text in remarks]}
