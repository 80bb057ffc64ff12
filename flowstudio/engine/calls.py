"""Steps whose work is done outside: tools, agents and teams."""

from hashlib import sha256
from typing import Any

from flowstudio.engine import reviews, state, transitions
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import AgentCall, Call, TeamCall, ToolCall
from flowstudio.engine.execution import Frame, Wait
from flowstudio.engine.talk import Speaker
from flowstudio.language.failures import StepError
from flowstudio.language.limits import DEFAULT_MODEL_TIMEOUT_MS, DEFAULT_TOOL_TIMEOUT_MS
from flowstudio.language.paths import Reader, value_at
from flowstudio.language.steps import AgentStep, Step, TeamStep, ToolStep
from flowstudio.language.templates import fill_text, spell
from flowstudio.language.values import Json, is_absent


def call_keys(draft: Draft, frame: Frame, step: Step, part: str = "") -> dict[str, Any]:
    """What every call has. An effect's id holds its frame, visit and attempt, and so does the key."""
    origin = draft.origin(frame, part)
    key = sha256(f"{draft.head.key_seed}/{origin['id']}".encode()).hexdigest()[:32]
    default = DEFAULT_TOOL_TIMEOUT_MS if step.kind == "tool" or frame.use else DEFAULT_MODEL_TIMEOUT_MS
    return origin | {"key": key, "timeout_ms": step.timeout_ms or default}


def send(draft: Draft, frame: Frame, call: Call, *, case: int = 0, speaker: Speaker | None = None) -> None:
    if frame.home is None:
        asked = {key: getattr(call, key) for key in ("prompt", "input") if hasattr(call, key)}
        draft.tell(frame, "step-started", attempt=frame.attempt, key=call.key, **asked)
    once = call if isinstance(call, ToolCall) and not call.repeatable else None
    draft.wait_for(frame, call, Wait(effect=call.id, kind="call", case=case, once=once, speaker=speaker))
    draft.head.calls += 1


def use_tool(draft: Draft, frame: Frame, step: ToolStep) -> None:
    given = state.filled(draft, frame, step.input)
    tool, scripted = draft.flow_of(frame).tools.get(step.tool), draft.head.scripted
    if tool and tool.pure and not (scripted and step.name in scripted):
        try:
            result = tool.pure(given)
        except StepError:
            draft.tell(frame, "step-started", attempt=frame.attempt, input=given)
            raise
        transitions.complete(draft, frame, step, result, input=given)
        return
    repeatable = bool(tool and (tool.pure or tool.repeatable(given)))
    keys = call_keys(draft, frame, step)
    send(draft, frame, ToolCall(**keys, tool=step.tool, input=given, repeatable=repeatable))


def agent_call(draft: Draft, frame: Frame, step: AgentStep) -> AgentCall:
    read = state.reader(draft, frame)
    agent = step.agent_id or value_at(step.agent_from or "", read)
    if step.among is not None and agent not in step.among:
        raise StepError(
            "unavailable", f"“{spell(agent)[:80]}” is not one of the agents that this step may ask."
        )
    shown = {path: value_at(path, read) for path in step.reads or ()}
    return AgentCall(
        **call_keys(draft, frame, step),
        agent_id=agent,
        prompt=fill_text(step.prompt, read),
        instructions=step.instructions and fill_text(step.instructions, read),
        reads={path: value for path, value in shown.items() if not is_absent(value)},
        attachments=_attached(step, read),
        memory=reviews.memory_of(draft, frame, step),
        remarks=reviews.open_remarks(draft, frame),
    )


def team_call(draft: Draft, frame: Frame, step: TeamStep) -> TeamCall:
    check_depth(draft, frame, step.team_id)
    read = state.reader(draft, frame)
    keys, prompt = call_keys(draft, frame, step), fill_text(step.prompt, read)
    return TeamCall(**keys, team_id=step.team_id, prompt=prompt, attachments=_attached(step, read))


def check_depth(draft: Draft, frame: Frame, called: str) -> None:
    limit = draft.top.definition.max_depth
    if len(frame.flow_frames) > limit:
        callers = (draft.flow_of(draft.frame(owner)).definition.id for owner in frame.flow_frames)
        chain = " → ".join((*callers, called))
        raise StepError("depth", f"Flows may call each other only {limit} deep, and this is deeper: {chain}.")


def _attached(step: AgentStep | TeamStep, read: Reader) -> list[Json]:
    found = (value_at(path, read) for path in step.attachments or ())
    files = (one for value in found for one in (value if type(value) is list else [value]))
    return [one for one in files if not is_absent(one)]
