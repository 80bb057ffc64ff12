"""How a tool is declared: its input and output once, as models, and the function that does the work."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.checker.tool_inputs import input_at
from flowstudio.language.failures import StepError
from flowstudio.language.form_schema import schema_of
from flowstudio.language.labels import PART_SEPARATOR
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.run_files import FileContent, run_files

SEPARATOR = "/"  # between a connection's name and that of a tool which it gives
ToolsetIds = tuple[tuple[str, UUID], ...]  # the name and the toolset of each connection that gives tools

_LONGEST_FILE_NAME = 255

_Value = TypeVar("_Value")


class Departure:
    """Whether a call may have reached its service. One that has not is never in doubt."""

    def __init__(self) -> None:
        self.begun = False
        self.forbidden = False  # the call is over, but a thread may still be preparing it

    def begin(self) -> None:
        """Call it just before the point of no return, from any thread."""
        self.begun = True  # set first, so that whoever forbids the call and then looks cannot miss it
        if self.forbidden:
            raise StepError("cancelled", "The call was stopped before it was sent.")


@dataclass(frozen=True)
class ToolCall:
    workspace_id: int
    run_id: str
    key: str  # the attempt's idempotency key
    timeout_ms: int
    flow_id: str | None = None  # the flow that holds the step
    agent_id: str | None = None  # the agent that asked for it, if one did
    checked: Collection[str] | None = None  # the connections whose rules it was held to; None for any
    notices: list[str] = field(default_factory=list, init=False, compare=False)  # for the run's history
    departure: Departure = field(default_factory=Departure, init=False, repr=False, compare=False)
    _opened: list[OpenConnection] = field(default_factory=list, init=False, repr=False, compare=False)
    _file_keys: list[str] = field(default_factory=list, init=False, repr=False, compare=False)

    async def open(self, name: str, *kinds: str) -> OpenConnection:
        """The connection, if it is of one of `kinds` and its limits allow this call."""
        from flowstudio.connections.opening import open_connection  # needs Django

        opened = await open_connection(
            self.workspace_id,
            name,
            kinds=kinds,
            flow_id=self.flow_id,
            agent_id=self.agent_id,
            is_checked=self.checked is None or name in self.checked,
        )
        self._opened.append(opened)
        return opened

    async def read_file(self, file_id: str) -> FileContent:
        """Fails the step unless the file belongs to this run."""
        return await run_files().read(self, file_id)

    async def keep_file(self, file: FileContent) -> str:
        """Adds a file to the run, and gives its id. A call that is repeated gets the same ids again."""
        key = f"{self.key}/{len(self._file_keys)}" if self._file_keys else self.key
        self._file_keys.append(key)
        name = re.sub(r"[\x00-\x1f/\\]", " ", file.name)[-_LONGEST_FILE_NAME:].strip() or "file"
        storable = FileContent(name, file.media_type[:_LONGEST_FILE_NAME], file.data)
        return await run_files().keep(replace(self, key=key), storable)

    def scrub(self, value: _Value) -> _Value:
        """The registry does this to results and errors. A tool need do it only before it cuts a text."""
        for connection in self._opened:
            value = connection.scrub(value)
        return value


@dataclass(frozen=True)
class Tool:
    signature: ToolSignature
    perform: Callable[[Json, ToolCall], Awaitable[Json]] | None = None  # None for a pure tool
    close: Callable[[], Awaitable[None]] | None = None
    reports_departure: bool = False  # otherwise its call counts as sent from the start


class ToolData(BaseModel):
    """A tool's input or output. The titles and descriptions of its fields label the editor's form."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        frozen=True,
        strict=True,
        defer_build=True,
    )


Input = TypeVar("Input", bound=ToolData)


def connection_field(*kinds: str, description: str, optional: bool = False) -> Any:
    """For an input `connection: str`, which the editor draws as a picker and publishing checks."""
    return Field(
        None if optional else ...,
        title="Connection",
        description=description,
        json_schema_extra={"format": "connection", "kinds": list(kinds)},
    )


def readable_field(default: Any = ..., *, multiline: bool = False, **details: Any) -> Any:
    """For a text that people read, into which money, dates and lists are written as they read them."""
    marks: JsonObject = {"readable": "text"} | ({"format": "multiline"} if multiline else {})
    return Field(default, json_schema_extra=marks, **details)


def outside_tool(
    *,
    name: str,
    title: str,
    description: str,
    takes: type[Input],
    gives: type[BaseModel],
    work: Callable[[Input, ToolCall], Awaitable[BaseModel]],
    repeatable: bool | Callable[[Json], bool] = False,
    close: Callable[[], Awaitable[None]] | None = None,
    reports_departure: bool = False,
    warnings: Callable[[JsonObject], Iterable[tuple[str, str]]] = lambda _input: (),
) -> Tool:
    """`repeatable` may be a function of the input, as the flow gave it. `close` is called at shutdown.

    With `reports_departure`, `work` calls `call.departure.begin` before it changes anything.
    """

    async def perform(given: Json, call: ToolCall) -> Json:
        result = await work(read_input(takes, given), call)
        return codec.loads(codec.dumps(result.model_dump(by_alias=True)))  # a state holds no float or date

    signature = ToolSignature(
        name=name,
        title=title,
        description=description,
        input_schema=schema_of(takes),
        output_schema=schema_of(gives),
        repeatable=repeatable if callable(repeatable) else lambda _input: repeatable,
        written_out=_marked(takes, "writtenOut"),
        addresses=_marked(takes, "holdsAddress"),
        is_read_by_people=bool(_marked(takes, "readable")),
        warnings=warnings,
    )
    return Tool(signature, perform, close, reports_departure)


def _marked(model: type[BaseModel], mark: str) -> tuple[str, ...]:
    """The keys whose JSON Schema has the mark, which the editor reads too."""
    return tuple(
        field.alias or name
        for name, field in model.model_fields.items()
        if isinstance(field.json_schema_extra, dict) and field.json_schema_extra.get(mark)
    )


def read_input(model: type[Input], given: Json) -> Input:
    if not isinstance(given, dict):
        raise StepError("step-failed", "The step's settings must be a group of named values.")
    try:
        filled = {key: value for key, value in given.items() if value is not None}
        return model.model_validate(filled, by_name=False)
    except ValidationError as error:
        sentences = (_sentence(model, detail) for detail in error.errors(include_input=False))
        raise StepError("step-failed", " ".join(dict.fromkeys(sentences))) from None


def _sentence(model: type[BaseModel], error: ErrorDetails) -> str:
    # Pydantic also puts the names of a union's members there.
    keys = tuple(key for key in error["loc"] if "[" not in str(key))
    title = f"“{PART_SEPARATOR.join(input_at(schema_of(model), keys)[0])}”" if keys else "The step"
    match error["type"]:
        case "missing":
            return f"{title} has no value."
        case "extra_forbidden":
            return f"This tool has no setting {title}."
        case "value_error":
            return f"{title} {error['ctx']['error']}."
        case "literal_error":
            return f"{title} must be {error['ctx']['expected']}."
        case "string_type":
            return f"{title} must be text."
        case "dict_type":
            return f"{title} must be a group of named values."
    return f"{title} does not fit: {error['msg']}."
