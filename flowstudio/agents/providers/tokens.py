"""A guess at the number of tokens, for before a request and for servers that report none."""

import re
from collections.abc import Iterable

from flowstudio.agents.providers.requests import Request
from flowstudio.engine.agents.messages import Attachment, Block, Text, Thinking, ToolResult, ToolUse
from flowstudio.language import codec

_BYTES_PER_TOKEN = 4
_TOKENS_PER_ATTACHMENT = 2_000
_WORD = re.compile(r"[^\W_]+")
# Ollama keeps half of its context, which is 2,048 tokens at the least. A lower count has another cause.
_FEWEST_KEPT = 1_024


def estimate_tokens(request: Request) -> int:
    schemas = [[tool.name, tool.description, tool.input_schema] for tool in request.tools]
    preamble = request.instructions + codec.dumps([schemas, request.output_schema])
    return _in_text(preamble) + sum(tokens_in(message.blocks) for message in request.messages)


def was_truncated(request: Request, tokens_read: int) -> bool:
    """Whether a server read fewer tokens than it was sent words, each of which is at least one token."""
    if tokens_read < _FEWEST_KEPT:
        return False
    blocks = [block for message in request.messages for block in message.blocks]
    texts = [request.instructions, *(block.text for block in blocks if isinstance(block, Text))]
    texts += (block.content for block in blocks if isinstance(block, ToolResult))
    return tokens_read < sum(1 for text in texts for _ in _WORD.finditer(text))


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
