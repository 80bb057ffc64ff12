"""Programs on this machine. Only the operator says which there are, and no shell ever starts them."""

import asyncio
import os
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from flowstudio.language.failures import StepError

MAX_OUTPUT_BYTES = 200_000
# The server's own environment holds passwords.
_INHERITED = ("PATH", "HOME", "LANG", "TZ", "TMPDIR", "SYSTEMROOT")


class ProgramEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


_Entry = TypeVar("_Entry", bound=ProgramEntry)


class ProgramSetting(Generic[_Entry]):
    """An environment variable that holds a JSON object of named entries."""

    def __init__(self, variable: str, entry: type[_Entry], example: str) -> None:
        self.variable = variable
        self._entry = entry
        self._example = example

    def _entries(self) -> dict[str, _Entry]:
        if not (text := os.environ.get(self.variable)):
            return {}
        try:
            named = TypeAdapter(dict[str, Any]).validate_json(text)
            return {name: self._entry.model_validate(entry) for name, entry in named.items()}
        except ValidationError:
            raise StepError(
                "unavailable", f"The setting {self.variable} must look like {self._example}."
            ) from None

    def find(self, name: str) -> _Entry:
        if (entry := self._entries().get(name)) is None:
            raise StepError(
                "unavailable", f"Whoever runs Flowstudio has not listed “{name[:100]}” in {self.variable}."
            )
        return entry

    def field(self, title: str) -> Any:
        def offer(schema: dict[str, Any]) -> None:
            with suppress(StepError):
                schema.update({"enum": list(names)} if (names := self._entries()) else {})

        description = f"Whoever runs Flowstudio lists them in {self.variable}."
        return Field(title=title, description=description, json_schema_extra=offer)


class ProgramResult(NamedTuple):
    status: int
    output: str


async def run_program(
    command: Sequence[str], *, folder: str, given: bytes = b"", variables: Mapping[str, str] = {}
) -> ProgramResult:
    """When it ends or is cancelled, all that it started is ended too."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {**variables}
    pipes: dict[str, Any] = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=environment,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
            **pipes,
        )
    except OSError as error:
        raise StepError("unavailable", f"“{command[0]}” could not be started: {error.strerror}.") from None
    assert process.stdin and process.stdout  # noqa: PT018
    try:
        with suppress(ConnectionError, RuntimeError):  # it may have ended without reading
            process.stdin.write(given)
            process.stdin.close()
        kept, left_out = b"", 0
        while chunk := await process.stdout.read(65_536):
            left_out += max(0, len(kept) + len(chunk) - MAX_OUTPUT_BYTES)
            kept = (kept + chunk)[:MAX_OUTPUT_BYTES]
        rest = f"\n… and {left_out:,} more bytes" if left_out else ""
        return ProgramResult(await process.wait(), kept.decode(errors="replace").strip() + rest)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
        await process.wait()
