"""The files of a run, as its tools see them. The runner, which lies above the tools, keeps them."""

from typing import TYPE_CHECKING, Annotated, NamedTuple, Protocol

from pydantic import WithJsonSchema

if TYPE_CHECKING:
    from flowstudio.tools.declaration import ToolCall

FILE = {"type": "string", "format": "file"}
FileId = Annotated[str, WithJsonSchema(FILE)]


class FileContent(NamedTuple):
    name: str
    media_type: str
    data: bytes


class RunFiles(Protocol):
    async def read(self, call: "ToolCall", file_id: str) -> FileContent:
        """Raises StepError."""

    async def keep(self, call: "ToolCall", content: FileContent) -> str:
        """Gives the file's id, which the call's key decides."""


_registered: list[RunFiles] = []


def register(files: RunFiles) -> None:
    _registered.append(files)


def run_files() -> RunFiles:
    return _registered[-1]
