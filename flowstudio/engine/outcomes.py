"""What can happen to a run from outside."""

from msgspec import Struct

from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject, Number


class Succeeded(Struct, frozen=True):
    effect: str
    value: Json
    cost: Number = 0
    # For a card: {by, comment, votes: [{by, value, comment, at}]}.
    details: JsonObject | None = None


class Failed(Struct, frozen=True):
    effect: str
    kind: ErrorKind
    message: str
    cost: Number = 0


class Elapsed(Struct, frozen=True):
    """The effect's time is up: a timer rings, or a deadline passes."""

    effect: str


class Signal(Struct, frozen=True):
    name: str
    payload: Json
    by: str | None = None


class Cancel(Struct, frozen=True):
    by: str | None = None


Reply = Succeeded | Failed | Elapsed
Outcome = Reply | Signal | Cancel
