"""Steps whose work is done outside: tools, agents and teams."""

from functools import partial
from hashlib import sha256
from typing import Any, Literal

from flowstudio.engine.agents import reviews
from flowstudio.engine.agents.agent_state import Speaker
from flowstudio.engine.core import ceilings, presenting, state, transitions
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import (
    AgentCall,
    Call,
    FlowCall,
    TeamCall,
    ToolCall,
    TransactionalCall,
    WhenCall,
)
from flowstudio.engine.core.events import StartDetails
from flowstudio.engine.core.execution import Frame, StepFrame, ToolUseFrame, Wait
from flowstudio.language.addresses import fill_address
from flowstudio.language.catalog import MAKE_DOCUMENT
from flowstudio.language.failures import StepError
from flowstudio.language.limits import DEFAULT_MODEL_TIMEOUT_MS, DEFAULT_TOOL_TIMEOUT_MS
from flowstudio.language.paths import Reader, value_at, walk
from flowstudio.language.steps import AgentStep, Step, TeamStep, ToolStep
from flowstudio.language.tables import HOLD, KEEP
from flowstudio.language.templates import fill_text, spell, whole_path
from flowstudio.language.values import Json, is_absent


def idempotency_key(key_seed: str, effect_id: str) -> str:
    return sha256(f"{key_seed}/{effect_id}".encode()).hexdigest()[:32]


def call_keys(context: ExecutionContext, frame: Frame, step: Step, part: str = "") -> dict[str, Any]:
    """What every call has. An effect's id holds its frame, visit and attempt, and so does the key."""
    origin = context.origin(frame, part)
    key = idempotency_key(context.head.key_seed, origin["id"])
    is_tool = step.kind == "tool" or isinstance(frame, ToolUseFrame)
    default = DEFAULT_TOOL_TIMEOUT_MS if is_tool else DEFAULT_MODEL_TIMEOUT_MS
    return origin | {"key": key, "timeout_ms": step.timeout_ms or default}


def send(
    context: ExecutionContext, frame: Frame, call: Call, *, case: int = 0, speaker: Speaker | None = None
) -> None:
    if isinstance(frame, StepFrame):
        asked: StartDetails = {"key": call.key}
        if isinstance(call, (ToolCall, FlowCall)):
            asked["input"] = call.input
        elif isinstance(call, (AgentCall, TeamCall, WhenCall)):
            asked["prompt"] = call.prompt
        context.emit_started(frame, **asked)
    once = call if isinstance(call, ToolCall) and not call.repeatable else None
    kind: Literal["call", "transaction"] = "transaction" if isinstance(call, TransactionalCall) else "call"
    wait = Wait(effect=call.id, kind=kind, case=case, once=once, speaker=speaker)
    wait.on_holds = call if isinstance(call, ToolCall) and call.tool in (HOLD, KEEP) else None
    if not ceilings.queue(context, frame, call, wait):
        context.wait_for(frame, call, wait)
        context.head.calls += 1


def use_tool(context: ExecutionContext, frame: StepFrame, step: ToolStep) -> None:
    given = state.fill_value(context, frame, step.input)
    tool, scripted = context.flow_of(frame).tools.get(step.tool), context.head.scripted
    for key in tool.addresses if tool else ():
        if type(template := walk(step.input, (key,))) is str and not whole_path(template):
            given[key] = fill_address(template, state.reader(context, frame))
    if tool and tool.is_read_by_people and type(step.input) is dict:
        given = presenting.present(context, frame, step, tool, given)
    if tool and tool.pure and not (scripted and step.name in scripted):
        try:
            declares = partial(context.flow_of(frame).labels.declares_column, step.name)
            result = tool.compute(given, context.zone, declares, context.head.holidays)
        except StepError:
            context.emit_started(frame, input=given)
            raise
        transitions.complete(context, frame, step, result, input=given)
        return
    send(context, frame, tool_call(context, frame, step.tool, given))


def tool_call(
    context: ExecutionContext, frame: Frame, name: str, given: Json, agent_id: str | None = None
) -> ToolCall:
    tool = context.flow_of(frame).tools.get(name)
    keys = call_keys(context, frame, context.step_of(frame))
    if name == MAKE_DOCUMENT and type(given) is dict:
        given = given | {"approved": presenting.approvals(context, frame)}
    if tool and tool.transactional:
        return TransactionalCall(**keys, tool=name, input=given, agent_id=agent_id)
    repeatable = bool(tool and (tool.pure or tool.repeatable(given)))
    return ToolCall(**keys, tool=name, input=given, repeatable=repeatable, agent_id=agent_id)


def agent_call(context: ExecutionContext, frame: Frame, step: AgentStep) -> AgentCall:
    read = state.reader(context, frame)
    agent = step.agent_id or value_at(step.agent_from or "", read)
    if step.among is not None and agent not in step.among:
        raise StepError(
            "unavailable", f"“{spell(agent)[:80]}” is not one of the agents that this step may ask."
        )
    shown = {path: value_at(path, read) for path in step.reads or ()}
    return AgentCall(
        **call_keys(context, frame, step),
        agent_id=agent,
        prompt=fill_text(step.prompt, read),
        instructions=step.instructions and fill_text(step.instructions, read),
        reads={path: value for path, value in shown.items() if not is_absent(value)},
        attachments=_attached(step, read),
        memory=reviews.memory_of(context, frame, step),
        remarks=reviews.open_remarks(context, frame),
    )


def team_call(context: ExecutionContext, frame: Frame, step: TeamStep) -> TeamCall:
    check_depth(context, frame, step.team_id)
    read = state.reader(context, frame)
    keys, prompt = call_keys(context, frame, step), fill_text(step.prompt, read)
    return TeamCall(**keys, team_id=step.team_id, prompt=prompt, attachments=_attached(step, read))


def check_depth(context: ExecutionContext, frame: Frame, called: str) -> None:
    limit = context.top_flow.definition.max_depth
    if len(frame.flow_frames) > limit:
        callers = (context.flow_of(context.frame(owner)).definition.id for owner in frame.flow_frames)
        chain = " → ".join((*callers, called))
        raise StepError("depth", f"Flows may call each other only {limit} deep, and this is deeper: {chain}.")


def _attached(step: AgentStep | TeamStep, read: Reader) -> list[Json]:
    found = (value_at(path, read) for path in step.attachments or ())
    files = (file for value in found for file in (value if type(value) is list else [value]))
    return [file for file in files if not is_absent(file)]
