"""What a run asks of the outside. Each effect stays open until a reply names its id, or it is closed."""

from typing import Literal

from msgspec import Struct

from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.steps import Step
from flowstudio.language.values import Json, JsonObject


class _Effect(Struct, frozen=True, kw_only=True, tag_field="kind", rename="camel"):
    id: str
    frame: int
    step: str | None
    flow_id: str | None = None  # the called flow that holds the step; None for the top flow
    due_at: int | None = None  # when to send Elapsed


class Timer(_Effect, frozen=True, kw_only=True, tag="timer"):
    # A "limit" bounds a step or a flow; a "pause" lets other runs be served in a long pure stretch.
    purpose: Literal["wait", "backoff", "limit", "pause"]


class SignalWait(_Effect, frozen=True, kw_only=True, tag="signal"):
    name: str


class People(Struct, frozen=True, rename="camel"):
    users: list[str]  # names or emails
    groups: list[str]
    manager: bool = False  # also the starter's manager, whoever that is while the card is open
    any_role: bool = False  # they need not be reviewers
    within: list[str] = []  # groups, one of which the manager and those in `from_value` must be in
    from_value: list[str] = []  # with no `within`, these are among the `users`
    guest: str | None = None  # what the run holds as an outsider's address; empty if it holds none


class Card(_Effect, frozen=True, kw_only=True, tag="checkpoint"):
    question: str
    form: Literal["choice", "yes-no", "text", "fields"]
    options: list[Json] | None
    fields: list[JsonObject] | None  # with their defaults filled in
    reads: list[JsonObject]
    assignees: People | None  # None: every reviewer and admin
    excluded: list[str]
    quorum: int
    veto: str | bool | None
    enough: str | None
    remind_at: int | None
    escalate_at: int | None
    escalate_to: People | None
    by_agent: bool = False  # it asks about an agent's tool call
    unverified_sender: bool = False  # anyone at all may have started the run
    send_back: bool = False
    allows: list[str] = []  # what approving lets happen under the rules. Whoever stores the card adds it
    outside: JsonObject | None = None  # the run's values that the rules of its fields read, by path
    refusals: list[Json] = []  # the choices whose comment goes to the starter, as the reason


class _Call(_Effect, frozen=True, kw_only=True):
    """Work done outside. Once stopped it still owes a reply, which is recorded and charged."""

    key: str
    timeout_ms: int
    repeatable: bool = True


class ToolCall(_Call, frozen=True, kw_only=True, tag="tool"):
    tool: str
    input: Json
    agent_id: str | None = None  # the agent that asked for it, if one did
    held: bool = False  # see `held_calls.py`
    confirmed: bool = False  # it was in doubt, and a person chose to send it


class TransactionalCall(ToolCall, frozen=True, kw_only=True, tag="transactional"):
    """Done in the very transaction that stores its reply, so it is never in flight: a stop just closes it.

    A dry run scripts it, and a replay recalls it, like any other tool call.
    """


class AgentCall(_Call, frozen=True, kw_only=True, tag="agent"):
    """All of an agent's work as one call, for a scenario or a replay. So is a TeamCall."""

    agent_id: str
    prompt: str
    instructions: str | None
    reads: JsonObject
    attachments: list[Json]
    memory: str | None  # calls that share a conversation share this
    remarks: list[JsonObject]  # the open ones: {step, text}


class TeamCall(_Call, frozen=True, kw_only=True, tag="team"):
    team_id: str
    prompt: str
    attachments: list[Json]


class WhenCall(_Call, frozen=True, kw_only=True, tag="when"):
    agent_id: str
    prompt: str
    currencies: str = ""  # told to the model after the prompt


class ModelCall(_Call, frozen=True, kw_only=True, tag="model"):
    """One request in a conversation. Its messages are the parts from `start` up to `end`."""

    purpose: Literal["reply", "summary", "hand-off"]
    transcript: int
    agent_id: str
    model: ModelChoice
    instructions: str | None  # added to the agent's own
    tools: tuple[str, ...]
    colleagues: tuple[str, ...]  # the members that it may delegate to
    conversation: str
    start: int
    end: int
    measured: tuple[int, int] | None  # the tokens that the model counted, and up to which message
    can_shorten: bool


class FilesCall(_Call, frozen=True, kw_only=True, tag="files"):
    """Which attachments may travel to the model: `{files: [{id, name, mediaType}], leftOut: [...]}`."""

    agent_id: str
    attachments: list[Json]


class FlowCall(_Call, frozen=True, kw_only=True, tag="subflow"):
    """A flow that a scenario scripts instead of giving it."""

    input: Json


Call = ToolCall | TransactionalCall | AgentCall | TeamCall | WhenCall | ModelCall | FilesCall | FlowCall
# Nothing is lost by cancelling one of these in flight, so a stop does not wait for it.
CANCELLABLE = ("model", "when")
Effect = Timer | SignalWait | Card | Call

# Why an effect is no longer open: it got its reply, its time ran out, or the work around it was stopped.
Closing = Literal["replied", "elapsed", "stopped"]


def kind_of(effect: Effect) -> str:
    return str(effect.__struct_config__.tag)


def step_of(top: CheckedFlow, effect: Effect) -> Step:
    flow = top if effect.flow_id is None else top.called[effect.flow_id]
    return flow.steps[effect.step or ""]
