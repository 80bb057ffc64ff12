"""A guess at the number of tokens, for before a request and for servers that report none."""

from collections.abc import Iterable

from flowstudio.agents.providers.requests import Request
from flowstudio.engine.agents.messages import Attachment, Block, Text, Thinking, ToolResult, ToolUse
from flowstudio.language import codec

_BYTES_PER_TOKEN = 4
_TOKENS_PER_ATTACHMENT = 2_000


def estimate_tokens(request: Request) -> int:
    schemas = [[tool.name, tool.description, tool.input_schema] for tool in request.tools]
    preamble = request.instructions + codec.dumps([schemas, request.output_schema])
    return _in_text(preamble) + sum(tokens_in(message.blocks) for message in request.messages)


def tokens_in(blocks: Iterable[Block]) -> int:
    return sum(map(_in_block, blocks))


def _in_block(block: Block) -> int:
    match block:
        case Text(text) | Thinking(text) | ToolResult(content=text):
            return _in_text(text)
        case ToolUse():
            return _in_text(block.name + block.arguments)
        case Attachment():
            return _TOKENS_PER_ATTACHMENT


def _in_text(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)
