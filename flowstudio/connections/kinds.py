"""The kinds of connection. Whoever uses a kind registers it. Needs no Django set-up."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlsplit
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints
from pydantic.alias_generators import to_camel

from flowstudio.connections.scrubbing import Scrubber
from flowstudio.language.values import JsonObject

MAX_CONNECTION_NAME_LENGTH = 64
MAX_SECRET_LENGTH = 10_000
MAX_ADDRESS_LENGTH = 2_000


class Form(BaseModel):
    """A kind's settings or its secrets. The titles and descriptions of its fields label the admin's form."""

    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True
    )

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        return iter(())


def _web_address(text: str) -> str:
    try:
        address = urlsplit(text)
        usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable or not text.isprintable() or " " in text or "\\" in text:
        raise ValueError("must be a web address that starts with https:// or http://")
    if "@" in address.netloc:
        raise ValueError("must not hold a user name or a password. Enter those as secrets")
    return text


def _base_address(text: str) -> str:
    if "?" in text or "#" in text:
        raise ValueError("must end before any “?” or “#”")
    return text


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("must not hold a line break or another control character")
    return text


WebAddress = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_ADDRESS_LENGTH), AfterValidator(_web_address)
]
BaseAddress = Annotated[WebAddress, AfterValidator(_base_address)]
# A pasted key often brings a space or a line break with it.
Secret = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_SECRET_LENGTH), AfterValidator(_one_line)
]


@dataclass(frozen=True, kw_only=True)
class OpenConnection:
    """A connection with its secrets in the clear, for the length of one call."""

    id: UUID
    revision: int  # changes with its settings or secrets, so a client can be kept by (id, revision)
    workspace_id: int
    name: str
    kind: str
    settings: Any  # of the kind's own two models
    secrets: Any = field(repr=False)
    scrub: Scrubber = field(repr=False)
    grant: JsonObject = field(default_factory=dict, repr=False)  # the tokens that a sign-in gave
    stored: bool = True  # False while an admin's entries are tried before they are saved


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    title: str
    description: str = ""
    settings: type[Form]
    secrets: type[Form]
    # Says in a sentence what worked, or raises StepError. It runs on an event loop of its own.
    test: Callable[[OpenConnection], Awaitable[str]]
    # The settings, by their JSON keys, that have no say in where the secrets go.
    harmless: tuple[str, ...] = ()
    # Raises ValueError, with a sentence, where settings and secrets do not go together.
    check: Callable[[Any, Any], object] | None = None
    # The tools that it gives, perhaps from a description that the admin brought; None keeps those it has.
    discover: Callable[[OpenConnection, bytes | None], Awaitable[list[JsonObject] | None]] | None = None
    takes_description: bool = False
    takes_rules: bool = True  # False where no call through it changes anything, as with a model


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    KINDS[kind.name] = kind
