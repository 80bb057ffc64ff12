"""Our messages as pydantic-ai's, and back."""

import json
from collections.abc import Iterable, Iterator

from pydantic_ai import messages as ai_messages
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from flowstudio.agents.providers.requests import Request
from flowstudio.agents.providers.tool_names import wire_name
from flowstudio.connections.kinds import OpenConnection
from flowstudio.engine.agents.messages import (
    Attachment,
    Block,
    Message,
    Text,
    Thinking,
    ToolResult,
    ToolUse,
    fix_surrogates,
)
from flowstudio.language import codec
from flowstudio.language.values import JsonObject

# Where compatible servers stream their reasoning, and expect it back.
_REASONING_FIELDS = ("reasoning", "reasoning_content")


def parameters(request: Request, *, enforce_schema: bool) -> ModelRequestParameters:
    tools = [
        ToolDefinition(
            name=wire_name(tool.name),
            description=tool.description,
            parameters_json_schema={"type": "object", "properties": {}, **_plain(tool.input_schema)},
            strict=False,
        )
        for tool in request.tools
    ]
    instructions = request.instructions
    if request.output_schema:
        # Said in words as well: some servers ignore a schema, and others enforce it without showing it.
        instructions += (
            "\n\nGive your final answer as one JSON object and nothing else. It must fit this JSON Schema:\n"
            + codec.dumps(request.output_schema)
        )
    result = ModelRequestParameters(
        function_tools=tools,
        instruction_parts=[ai_messages.InstructionPart(instructions.strip())]
        if instructions.strip()
        else None,
    )
    if request.output_schema and enforce_schema:
        result.output_mode = "native"
        result.output_object = OutputObjectDefinition(_plain(request.output_schema), name="answer")
    return result


def history(request: Request, connection: str, provider: str) -> list[ai_messages.ModelMessage]:
    joined: list[Message] = []
    for message in request.messages:
        # Some chat templates refuse two turns in a row from the same side.
        if joined and joined[-1].role == message.role:
            message = Message(message.role, [*joined.pop().blocks, *message.blocks])
        joined.append(message)
    return [
        ai_messages.ModelRequest(list(_request_parts(message, request)))
        if message.role == "user"
        else ai_messages.ModelResponse(
            list(_response_parts(message, connection, provider)), provider_name=provider
        )
        for message in joined
    ]


def blocks_of(
    parts: Iterable[ai_messages.ModelResponsePart], request: Request, connection: OpenConnection
) -> list[Block]:
    def clean(text: str) -> str:
        return connection.scrub(fix_surrogates(text))

    names = {wire_name(tool.name): tool.name for tool in request.tools}
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, ai_messages.TextPart) and part.content:
            blocks.append(Text(clean(part.content)))
        elif isinstance(part, ai_messages.ThinkingPart):
            text = clean(part.content)
            wanted = part.signature if connection.kind == "anthropic" else part.id in _REASONING_FIELDS
            if wanted and text == part.content:
                blocks.append(Thinking(text, part.signature, part.id, connection.name))
        elif isinstance(part, ai_messages.ToolCallPart):
            arguments = part.args if isinstance(part.args, str) else json.dumps(part.args or {})
            name = names.get(part.tool_name, part.tool_name)
            blocks.append(ToolUse(*map(clean, (part.tool_call_id, name, arguments))))
    return blocks


def _request_parts(message: Message, request: Request) -> Iterator[ai_messages.ModelRequestPart]:
    content: list[str | ai_messages.BinaryContent] = []
    for block in message.blocks:
        if isinstance(block, ToolResult):
            yield ai_messages.ToolReturnPart(
                wire_name(block.name),
                block.content,
                block.id,
                outcome="failed" if block.is_error else "success",
            )
        elif isinstance(block, Text) and block.text.strip():
            content.append(block.text)
        elif isinstance(block, Attachment):
            content.append(f"The file “{block.name}”:")
            content.append(
                ai_messages.BinaryContent(request.files[block.file_id], media_type=block.media_type)
            )
    texts = [part for part in content if isinstance(part, str)]
    if len(texts) < len(content):
        yield ai_messages.UserPromptPart(content)
    elif texts or not any(isinstance(block, ToolResult) for block in message.blocks):
        yield ai_messages.UserPromptPart("\n\n".join(texts) or "(no message)")


def _response_parts(
    message: Message, connection: str, provider: str
) -> Iterator[ai_messages.ModelResponsePart]:
    for block in message.blocks:
        if isinstance(block, Text):
            yield ai_messages.TextPart(block.text)
        elif isinstance(block, Thinking) and block.connection == connection:
            yield ai_messages.ThinkingPart(
                block.text, id=block.id, signature=block.signature, provider_name=provider
            )
        elif isinstance(block, ToolUse):
            yield ai_messages.ToolCallPart(wire_name(block.name), _sendable(block), block.id)


def _sendable(use: ToolUse) -> str:
    """Servers refuse a whole conversation that holds one malformed call."""
    try:
        return codec.dumps(use.read_arguments())
    except codec.UnreadableJsonError:
        return codec.dumps({"malformed": use.arguments})


def _plain(schema: JsonObject) -> JsonObject:
    """A copy that the clients may change and can encode: they know no Decimal."""
    plain: JsonObject = json.loads(codec.dumps(schema))
    return plain
