"""The requests that a model is sent: a turn of its conversation, a summary of it, or a branch's question."""

from dataclasses import replace

from flowstudio.agents.attachments import UNREADABLE
from flowstudio.agents.providers.requests import Request, ToolOffer
from flowstudio.engine.agents import results
from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.engine.agents.messages import (
    Attachment,
    Block,
    Message,
    Text,
    ToolResult,
    ToolUse,
    strip_code_fence,
)
from flowstudio.engine.core.effects import ModelCall, step_of
from flowstudio.language import codec
from flowstudio.language.agents import DELEGATE, Agent
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import TeamStep
from flowstudio.language.values import Json

_SUMMARISE = (
    "You are given the record of an AI agent's conversation. Write a summary from which the agent can go on "
    "without that record. Keep the task, what people asked for, every name, number and decision, each tool "
    "call that has been made with its result, and what is left to do. Do not do the task yourself."
)
_YES_OR_NO = {
    "type": "object",
    "properties": {"answer": {"type": "boolean", "description": "true for yes, false for no"}},
    "required": ["answer"],
    "additionalProperties": False,
}


def blank_request(agent: Agent, choice: ModelChoice) -> Request:
    # The agent's prices are those of its own model.
    prices = agent.prices if (choice.connection, choice.model) == (agent.connection, agent.model) else None
    return Request(
        model=choice.model or agent.model,
        messages=(),
        effort=choice.effort,
        service_tier=choice.service_tier,
        prices=prices,
    )


def turn(flow: CheckedFlow, call: ModelCall, messages: list[Message], files: dict[str, bytes]) -> Request:
    agent = flow.agents[call.agent_id]
    known = (flow.tools[name] for name in dict.fromkeys(call.tools) if name in flow.tools)
    tools = [ToolOffer(tool.name, tool.description, tool.input_schema) for tool in known]
    return replace(
        blank_request(agent, call.model),
        messages=[
            Message(message.role, [_present(block, files) for block in message.blocks])
            for message in messages
        ],
        instructions="\n\n".join(filter(None, (agent.instructions, call.instructions))),
        tools=[*tools, _delegation(flow, call)] if call.colleagues else tools,
        output_schema=results.schema_of(step_of(flow, call)),
        files=files,
    )


def _present(block: Block, files: dict[str, bytes]) -> Block:
    if isinstance(block, Attachment) and block.file_id not in files:
        return Text(f"\n[The file {block.name} is left out (unreadable): {UNREADABLE}]")
    return block


def _delegation(flow: CheckedFlow, call: ModelCall) -> ToolOffer:
    step = step_of(flow, call)
    assert isinstance(step, TeamStep)
    lines = ["Gives a task to a member of your team, who sees only that task, and returns their answer."]
    for member in flow.teams[step.team_id].members:
        if member.name in call.colleagues:
            agent = flow.agents[member.agent_id]
            role = agent.description or member.instructions or agent.instructions or agent.name
            lines.append(f"- {member.name}: {' '.join(role.split())[:300]}")
    properties = {"member": {"type": "string", "enum": list(call.colleagues)}, "task": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["member", "task"]}
    return ToolOffer(DELEGATE, "\n".join(lines), schema)


def record_of(messages: list[Message]) -> str:
    """As one text, so that it can be cut to fit, and asks for no tool."""
    return "\n\n".join(
        filter(None, (_line(message.role, block) for message in messages for block in message.blocks))
    )


def _line(role: str, block: Block) -> str | None:
    match block:
        case Text():
            return f"{role}: {block.text}"
        case Attachment():
            return f"[attached: {block.name}]"
        case ToolUse():
            return f"[call {block.id}: {block.name} {block.arguments}]"
        case ToolResult():
            return f"[{'error' if block.is_error else 'result'} of {block.id}: {block.content}]"
    return None


def summary(agent: Agent, choice: ModelChoice, record: str, room: int) -> Request:
    """Past `room` characters, the middle of the record is left out."""
    if len(record) > room:
        record = (
            f"{record[: room // 3]}\n\n[Part of the record is left out here.]\n\n{record[-2 * room // 3 :]}"
        )
    asked = [Message("user", [Text(record)])]
    return replace(blank_request(agent, choice), messages=asked, instructions=_SUMMARISE)


def question(agent: Agent, prompt: str) -> Request:
    return replace(
        blank_request(agent, ModelChoice.of(agent)),
        messages=[Message("user", [Text(prompt if prompt.strip() else "?")])],
        instructions=f"{agent.instructions}\n\nAnswer the question with yes or no.".strip(),
        output_schema=_YES_OR_NO,
    )


def yes_or_no(text: str) -> Json:
    """A boolean, or the text if it is neither. A server may ignore the schema, so a plain word counts too."""
    try:
        given = codec.read(strip_code_fence(text))
    except codec.UnreadableJsonError:
        given = text
    if type(given) is dict:
        given = given.get("answer")
    if type(given) is str:
        word = given.replace(",", ".").replace("\n", ".").strip(" .*").partition(".")[0]
        given = {"yes": True, "true": True, "no": False, "false": False}.get(word.strip(" !*").casefold())
    return given if type(given) is bool else text
