"""A tool's way to files: it reads those that belong to its run, and what it makes joins them."""

from typing import Annotated, NamedTuple, Protocol

from pydantic import WithJsonSchema

from flowstudio.tools.declaration import ToolCall

FILE = {"type": "string", "format": "file"}
FileId = Annotated[str, WithJsonSchema(FILE)]


class Content(NamedTuple):
    name: str
    media_type: str
    data: bytes


class RunFiles(Protocol):
    async def read(self, call: ToolCall, file_id: str) -> Content:
        """Raises StepError."""

    async def keep(self, call: ToolCall, content: Content) -> str:
        """Gives the file's id, which is the same if the call is repeated."""


_registered: list[RunFiles] = []


def register(files: RunFiles) -> None:
    _registered.append(files)


def run_files() -> RunFiles:
    return _registered[-1]
