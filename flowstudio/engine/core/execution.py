"""The stored state of a run.

An execution is a small head and many parts, each stored by itself. One step touches only its own frame and
those around it, so its cost does not grow with the run's history or with its siblings.

Stored runs outlive releases: read `storage.py` before changing a class here or an effect.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flowstudio.engine.agents.agent_state import AgentState, ModelChoice, Queued, Speaker
from flowstudio.engine.agents.messages import Message, ToolUse
from flowstudio.engine.core.effects import Call, Closing, Effect, ToolCall, TransactionalCall
from flowstudio.engine.core.events import (
    AgentLocation,
    BodyKind,
    EndDetails,
    Event,
    EventError,
    Location,
    SentBack,
    Status,
)
from flowstudio.engine.rules.records import RulePart, Standing
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject

EXECUTION_FORMAT = 2
TOP = 0  # the top flow's frame, and its scope


class _Stored(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    pass


class Failure(Struct, frozen=True):
    kind: ErrorKind
    step: str | None
    message: str

    def as_json(self) -> EventError:
        return {"kind": self.kind, "step": self.step, "message": self.message}


class Ending(_Stored, kw_only=True):
    """How a frame, or the whole run, ended."""

    outcome: str | None = None
    output: Json = None
    message: str | None = None
    error: Failure | None = None

    def as_json(self) -> EndDetails:
        return {
            "outcome": self.outcome,
            "output": self.output,
            "error": self.error.as_json() if self.error else None,
        }


class Meter(_Stored, kw_only=True):
    """What one flow or team has spent, all that it called included."""

    started_at: int
    steps: int = 0
    cost: Json = 0  # an exact number
    members: dict[str, int] = {}  # a team's steps, by member


class Vote(_Stored, kw_only=True):
    """One person's answer to a card."""

    by: str
    value: Json
    at: str
    comment: str | None = None
    on_behalf_of: str | None = None  # the absent person, if `by` stands in for one
    guest: str | None = None  # the address whose link was used, if no login was
    account: str | None = None  # the person who has that address, and so must not get a second say by it
    standing: Standing | None = None  # of the absent person, or else of the voter

    @property
    def voters(self) -> list[str]:
        return [name for name in (self.by, self.on_behalf_of, self.account) if name is not None]

    def as_json(self) -> JsonObject:
        vote = {"by": self.by, "value": self.value, "comment": self.comment, "at": self.at}
        optional = {"onBehalfOf": self.on_behalf_of, "guest": self.guest}
        return vote | {key: name for key, name in optional.items() if name is not None}


class Wait(_Stored, kw_only=True):
    """The open effect that a frame's step waits for."""

    effect: str
    kind: Literal["timer", "timeout", "backoff", "signal", "card", "call", "transaction"]
    signal: str | None = None
    case: int = 0  # the branch case whose question a model is answering
    once: ToolCall | None = None  # a call that must never be repeated unasked
    speaker: Speaker | None = None  # whose model was asked
    unsent: Call | None = None  # queued until a cost ceiling has room for it
    excluded: tuple[str, ...] = ()  # who was barred from a card as it opened
    votes: tuple[Vote, ...] = ()  # on a card that they have not settled yet
    quorum: int = 1  # of a card about an agent's call
    is_approved: bool = False  # the history says that the call has met its rules
    on_holds: ToolCall | TransactionalCall | None = None  # a call that makes a hold, or keeps them all


class Nest(_Stored, kw_only=True):
    """The frames inside a step. Their ids count up from `first`."""

    first: int
    count: int
    started: int = 0  # how many have a frame yet
    cursor: int = 0  # the next to start in this attempt
    active: int = 0  # started in this attempt, and not yet ended
    passes: int = 0  # that a loop has made
    size: int = 0  # of the results so far
    limit_at: int | None = None  # when the step's time is up
    cost: Json = 0  # of the model calls in this attempt
    remarks: tuple[tuple[str, str], ...] = ()  # a loop's ledger, for the pass that is to start
    scope: int | None = None  # see `state.snapshot`
    in_doubt: tuple[tuple[str, str], ...] = ()  # of its agents' calls: the tool, and the arguments' digest


class Frame(_Stored, kw_only=True, tag_field="part"):
    """A node in the run's tree of work. The kinds below say what it works on."""

    id: int
    status: Literal["ready", "waiting", "stopped", "completed", "failed"]
    step: str
    parent: int | None = None
    flow_id: str | None = None  # of the called flow that holds the step; None for the top flow
    flow_frames: tuple[int, ...] = (TOP,)  # the flows and the team around it, outermost first
    scope: int = TOP
    visit: int = 0  # how many steps it has left behind
    attempt: int = 0  # in this visit; part of the idempotency key
    tries: int = 0  # what `maxAttempts` counts; a retry from outside starts it anew
    wait: Wait | None = None
    nest: Nest | None = None
    ending: Ending | None = None
    late: tuple[Json] | None = None  # what a call returned after it was stopped
    doubt: ToolCall | None = None  # nobody knows whether this call happened
    resend: ToolCall | None = None  # a person chose to send that call again, with the same key

    @property
    def location(self) -> Location:
        """Where its events belong."""
        return {"step": self.step, "frame": self.id}

    def working_copy(self) -> Self:
        """One that can be changed in place, with all that it holds."""
        frame = replace(self, nest=self.nest and replace(self.nest))
        if isinstance(frame, AgentFrame):
            frame.state = replace(frame.state)
        elif isinstance(frame, (StepFrame, TeamFrame)) and frame.meter:
            frame.meter = replace(frame.meter)
        return frame


class StepFrame(Frame, kw_only=True, tag="frame"):
    """Goes from step to step: the top flow, a called flow, a loop's pass, a map's item or a branch."""

    kind: Literal["flow"] | BodyKind
    meter: Meter | None = None  # a called flow's
    remarks: tuple[tuple[str, str], ...] = ()  # the ledger: which step raised what
    asked: bool = False  # a checkpoint has raised a card in this visit


class InnerFrame(Frame, kw_only=True):
    """Does part of one agent or team step, and has no steps or state of its own."""

    home: int  # the StepFrame that is at that step
    halted: bool = False  # a person stopped it, so only a person starts it again

    @property
    def location(self) -> Location:
        return {"step": self.step, "frame": self.home}


class TeamFrame(InnerFrame, kw_only=True, tag="team"):
    task: str
    attachments: list[Json] = []
    meter: Meter


class AgentFrame(InnerFrame, kw_only=True, tag="agent"):
    state: AgentState

    @property
    def location(self) -> AgentLocation:
        return {"step": self.step, "frame": self.home, "transcript": self.id}


class ToolUseFrame(InnerFrame, kw_only=True, tag="tool-use"):
    """One tool call that an agent asked for. A delegation holds the agent that was given the work."""

    use: ToolUse
    approved: bool = False
    asks_for_rule: bool = False  # its newest card was opened for an approval rule


class Scope(_Stored, kw_only=True, tag="scope", tag_field="part"):
    """A state. An item or a branch holds only what it assigned, and reads the rest through `parent`."""

    values: JsonObject
    size: int = 0
    parent: int | None = None
    given: JsonObject = {}  # a map's item
    answerers: dict[str, list[str]] = {}  # who has voted, by checkpoint
    item_answerers: dict[str, dict[str, list[str]]] = {}  # the same, by the for-each in whose items they did
    assumed: JsonObject = {}  # the answers that a deadline gave, by their key
    hides: tuple[str, ...] = ()  # keys of `parent` that read as missing


class Items(_Stored, kw_only=True, tag="items", tag_field="part"):
    """The list that a map goes through, as it was when the map began."""

    values: list[Json]


class Mailbox(_Stored, kw_only=True, tag="mailbox", tag_field="part"):
    """For one signal's name: the frames that wait for it, or the payloads that came early. Oldest first."""

    waiting: tuple[int, ...] = ()
    kept: tuple[Json, ...] = ()


class StoppedCall(_Stored, kw_only=True, tag="stopped-call", tag_field="part"):
    """Outlives its frame, so that its reply is still recorded and charged."""

    frame: int
    step: str
    flow_frames: tuple[int, ...]
    speaker: Speaker | None = None


class Conversation(_Stored, kw_only=True, tag="conversation", tag_field="part"):
    """Its messages are parts of their own, numbered from `start` up to `end`."""

    model: ModelChoice
    start: int = 0
    end: int = 0
    settled: int = 0  # the messages from here on are people's, and have had no reply
    has_spoken: bool = False  # the last message is the model's
    measured: tuple[int, int] | None = None  # the tokens that the model counted, and up to which message
    queue: tuple[Queued, ...] = ()
    accepted: int = 0  # how many messages have ever been queued


class StoredMessage(_Stored, kw_only=True, tag="said", tag_field="part"):
    message: Message


class Receipt(_Stored, kw_only=True, tag="receipt", tag_field="part"):
    """A message or a signal with this key has been accepted."""


def receipt_key(key: str) -> str:
    return f"receipt:{key}"


AnyFrame = StepFrame | TeamFrame | AgentFrame | ToolUseFrame
Part = AnyFrame | Scope | Items | Mailbox | StoppedCall | Conversation | StoredMessage | Receipt | RulePart


class PaidCall(_Stored, kw_only=True):
    """A model call under a cost ceiling, from when it is queued until its reply."""

    frame: int
    ceilings: tuple[int, ...]  # the frames of the flows and teams around it that have one
    spender: str  # its key in `Head.call_costs`
    first_guess: Json = None  # what it reserves until a reply has said more
    sent: bool = False


class Head(_Stored, kw_only=True):
    format: int
    facts: JsonObject  # `$run`
    key_seed: str  # a retried run keeps its origin's, so a call can be sent again with the same key
    zone: str
    meter: Meter
    holidays: tuple[str, ...] = ()  # the workspace's, as they were at the start
    # Set in a scenario: these steps are scripted, and nothing runs side by side.
    scripted: frozenset[str] | None = None
    whole_agents: bool = False  # in a scenario or a replay, an agent's or a team's work is one call
    next_frame: int = TOP + 1
    step: str | None = None  # where the top flow stands
    ready: tuple[int, ...] = ()
    trail: tuple[str, ...] = ()  # the last steps visited
    calls: int = 0  # in flight, stopped ones too
    paid_calls: dict[str, PaidCall] = {}  # by effect
    call_costs: JsonObject = {}  # the most that one call may cost, by spender
    steered_by: tuple[str, ...] = ()  # the people whose messages an agent of the run has read
    kept_signals: int = 0  # that came before anything waited for them
    kept_size: int = 0  # of their payloads
    has_approvals: bool = False
    holds: int = 0  # how many the run has made and not kept
    rules_stamp: str | None = None  # of the rules that its approvals are up to date with
    ending: Ending | None = None
    cancelled: bool = False
    sent_back: SentBack | None = None

    @property
    def status(self) -> Status:
        if self.ending is None:
            return "running" if self.calls or self.ready else "waiting"
        return "cancelled" if self.cancelled else "failed" if self.ending.error else "completed"


class Parts(Protocol):
    def get(self, key: str, /) -> Part | None: ...


class Execution(NamedTuple):
    head: Head
    parts: Parts


class Advance(NamedTuple):
    """What one call of the interpreter changed. Apply `closed` before `effects`: an id can be in both."""

    head: Head
    parts: Mapping[str, Part | None]  # None: gone
    events: list[Event]
    effects: list[Effect]
    closed: Mapping[str, Closing]

    def write_to(self, parts: dict[str, Part]) -> None:
        for key, part in self.parts.items():
            if part is None:
                parts.pop(key, None)
            else:
                parts[key] = part


def frame_key(frame: int) -> str:
    return f"frame:{frame}"


def scope_key(scope: int) -> str:
    return f"scope:{scope}"


def items_key(frame: int) -> str:
    return f"items:{frame}"


def message_key(conversation: str, position: int) -> str:
    return f"said:{conversation}:{position}"


def state_of(parts: Parts) -> JsonObject:
    return as_part(Scope, parts.get(scope_key(TOP))).values


P = TypeVar("P", bound=_Stored)


def as_part(kind: type[P], part: Struct | None) -> P:
    if not isinstance(part, kind):
        raise LookupError(f"The execution lacks a {kind.__name__} that it refers to.")
    return part
