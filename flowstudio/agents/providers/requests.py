"""One request to a model, and the ways it can end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from msgspec import Struct

from flowstudio.engine.agents.messages import Block, Message
from flowstudio.language.agents import Effort, Prices, ServiceTier
from flowstudio.language.failures import ErrorKind, StepError
from flowstudio.language.values import JsonObject


@dataclass(frozen=True)
class ToolOffer:
    name: str  # any text: it is mapped to a name that providers accept, and back
    description: str
    input_schema: JsonObject


@dataclass(frozen=True, kw_only=True)
class Request:
    model: str
    messages: Sequence[Message]
    instructions: str = ""
    tools: Sequence[ToolOffer] = ()
    # The reply's text is then asked to be JSON that fits. The caller checks that it is.
    output_schema: JsonObject | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)  # by Attachment.file_id
    effort: Effort | None = None
    service_tier: ServiceTier | None = None
    prices: Prices | None = None


class Usage(Struct, frozen=True, rename="camel", omit_defaults=True):
    input_tokens: int = 0  # the cached ones included
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: Decimal = Decimal(0)  # in minor units, never rounded
    most_cost: Decimal = Decimal(0)  # of a very long request to this model, for ceilings to reserve
    price_known: bool = True
    estimated: bool = False  # the server did not report these tokens, so they were guessed from the length


@dataclass(frozen=True)
class Completion:
    message: Message
    usage: Usage


@dataclass
class Progress:
    """Filled in as a reply arrives, for a caller that may cancel the request."""

    finished: list[Block] = field(default_factory=list)  # without the one that is half streamed
    usage: Usage = field(default_factory=Usage)


class ModelError(StepError):
    """The request gave no usable reply. `usage` is what it cost all the same."""

    def __init__(self, kind: ErrorKind, message: str, usage: Usage | None = None) -> None:
        super().__init__(kind, message)
        self.usage = usage or Usage()


class ContextOverflowError(ModelError):
    """The conversation is too long for the model: a shorter one may succeed."""
