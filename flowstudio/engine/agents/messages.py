"""What is said to a model and by it. `language.codec.dumps` stores these; they hold no file's bytes."""

from typing import Literal

from msgspec import Struct

from flowstudio.language import codec
from flowstudio.language.values import JsonObject


class _Block(Struct, frozen=True, tag_field="type", rename="camel", omit_defaults=True):
    pass


class Text(_Block, frozen=True, tag="text"):
    text: str


class Thinking(_Block, frozen=True, tag="thinking"):
    """Kept because a provider may demand its own reasoning back, unchanged, beside a tool's result."""

    text: str
    signature: str | None = None
    id: str | None = None
    connection: str | None = None  # no other is given it


class Attachment(_Block, frozen=True, tag="attachment"):
    file_id: str
    name: str
    media_type: str


class ToolUse(_Block, frozen=True, tag="tool-use"):
    id: str
    name: str  # as we know the tool; a name that the model made up is left as it is
    arguments: str  # as the model wrote them, which need not be JSON

    def read_arguments(self) -> JsonObject:
        """Raises `codec.UnreadableJsonError`, with a sentence to hand back to the model."""
        arguments = codec.read(self.arguments.strip() or "{}")
        if not isinstance(arguments, dict):
            raise codec.UnreadableJsonError("The arguments must be one JSON object.")
        return arguments


class ToolResult(_Block, frozen=True, tag="tool-result"):
    id: str  # of the ToolUse that it answers
    name: str
    content: str
    is_error: bool = False


Block = Text | Thinking | Attachment | ToolUse | ToolResult


class Message(Struct, frozen=True):
    """A user's holds Text, Attachment and ToolResult; an assistant's Text, Thinking and ToolUse."""

    role: Literal["user", "assistant"]
    blocks: list[Block]

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks if isinstance(block, Text))

    @property
    def tool_uses(self) -> list[ToolUse]:
        return [block for block in self.blocks if isinstance(block, ToolUse)]


def strip_code_fence(text: str) -> str:
    """The JSON in a reply that wraps it in a code block, as models often do."""
    _, _, rest = text.partition("```")
    inside = rest.rpartition("```")[0].removeprefix("json").strip()
    return inside if inside.startswith("{") and not text.lstrip().startswith("{") else text


def fix_surrogates(text: str) -> str:
    """A server may split a character between two chunks, or send half of one."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
