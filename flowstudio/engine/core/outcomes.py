"""What can happen to a run from outside."""

from typing import Literal

from msgspec import Struct

from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.engine.agents.messages import Message
from flowstudio.engine.rules.records import Approver, Standing
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject, Number


class ModelReport(Struct, frozen=True, kw_only=True):
    """What came of asking a model, whether or not it succeeded."""

    message: Message | None = None  # of a call that was cut short, the finished blocks
    tokens: tuple[int, int] | None = None  # read and written; None if the model was not asked after all
    most_cost: Number = 0  # what a very long request to the same model would cost
    needs_summary: bool = False  # the conversation must be shortened first
    notice: str | None = None


class Succeeded(Struct, frozen=True):
    effect: str
    value: Json
    cost: Number = 0
    details: JsonObject | None = None  # for a card's `detailsTo`. This reply settles it without a vote
    report: ModelReport | None = None
    notices: tuple[str, ...] = ()  # what a tool has to say beside its result, such as rows that it left out
    answers: tuple[Approver, ...] = ()  # the people's answers that settled a card


class Failed(Struct, frozen=True):
    effect: str
    kind: ErrorKind
    message: str
    cost: Number = 0
    report: ModelReport | None = None
    held: bool = False  # see `held_calls.py`


class Elapsed(Struct, frozen=True):
    """The effect's time is up: a timer fires, or a deadline passes."""

    effect: str


class Voted(Struct, frozen=True):
    """A person answers a card. The vote of someone who may not changes nothing."""

    effect: str
    by: str
    value: Json
    comment: str | None = None
    on_behalf_of: str | None = None
    voters_left: int | None = None  # how many others can still vote, if that is known
    at: str | None = None  # when it was cast, if that was not just now
    guest: str | None = None  # see `Vote`
    account: str | None = None
    standing: Standing | None = None


class Signal(Struct, frozen=True):
    name: str
    payload: Json
    by: str | None = None
    key: str | None = None  # a repeat of it changes nothing


class Cancel(Struct, frozen=True):
    by: str | None = None
    send_back: str | None = None  # what the starter is to correct, if a reviewer sends the request back


class Steer(Struct, frozen=True):
    """A person's message to the agent at work in that frame."""

    frame: int
    mode: Literal["steer", "follow-up", "stop"]
    text: str
    by: str
    model: ModelChoice | None = None
    key: str | None = None  # a repeat of it changes nothing


EffectResult = Succeeded | Failed | Elapsed
Outcome = EffectResult | Voted | Signal | Cancel | Steer
