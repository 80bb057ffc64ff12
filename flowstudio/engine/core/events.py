"""Everything that can be in a run's history. `Event` is the closed union, told apart by `type`.

Events are plain dicts, so they cost nothing to make and are stored as they are. Whoever reads them back adds
`seq` and `at`. Stored events are never rewritten, so a key that is added to a type must be `NotRequired`.
The API's description and the editor's types are generated from this file.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic cannot read the one in `typing` before Python 3.12

from flowstudio.engine.rules.records import RuleKept
from flowstudio.language.definition import AnyNumber
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject

Status = Literal["running", "waiting", "completed", "failed", "cancelled"]
EndStatus = Literal["completed", "failed", "cancelled"]
BodyKind = Literal["subflow", "pass", "item", "branch"]
ToolUseStatus = Literal["approval", "running", "done", "failed", "refused", "interrupted", "aborted"]
ModelPurpose = Literal["reply", "summary", "hand-off"]


class EventError(TypedDict):
    kind: ErrorKind
    step: str | None
    message: str


class Location(TypedDict):
    step: str
    frame: int


class EndDetails(TypedDict):
    outcome: str | None
    output: Json
    error: EventError | None


# The run as a whole.


class RunOrigin(TypedDict, total=False):
    trigger: str
    retryOf: str
    resubmissionOf: str
    decisions: JsonObject  # on the calls that were in doubt, by effect


class RunStarted(RunOrigin):
    type: Literal["run-started"]
    input: JsonObject  # for a retry, the state so far
    flowId: str
    flowVersion: NotRequired[int | None]  # a dry run has neither this nor `by`
    by: NotRequired[str]


class SentBack(TypedDict):
    by: str | None
    comment: str | None  # None once it is erased


class RunEnded(EndDetails):
    type: Literal["run-ended"]
    status: Status
    message: str | None
    by: NotRequired[str | None]  # who cancelled it
    sentBack: NotRequired[SentBack]


class RunRetried(TypedDict):
    type: Literal["run-retried"]
    by: str
    runId: str


class RunResubmitted(TypedDict):
    type: Literal["run-resubmitted"]
    by: str
    runId: str


class RunCommented(TypedDict):
    """In its request's thread."""

    type: Literal["run-commented"]
    by: str
    comment: str
    isReason: bool  # it came with a refusal


class RunErased(TypedDict):
    type: Literal["run-erased"]
    by: str | None


class Erased(TypedDict):
    """What erasure leaves of an event."""

    type: Literal["erased"]


class ValuesReleased(TypedDict):
    type: Literal["values-released"]
    by: str


class SignalReceived(TypedDict):
    type: Literal["signal-received"]
    name: str
    payload: Json
    by: str | None


# A called flow, a loop's pass, a map's item or a parallel branch.


class FrameStarted(Location):
    type: Literal["frame-started"]
    parent: int
    kind: BodyKind
    index: int
    values: JsonObject
    flowId: NotRequired[str]
    name: NotRequired[str]  # a branch's


class FrameResumed(Location):
    type: Literal["frame-resumed"]


class FrameEnded(Location):
    type: Literal["frame-ended"]
    status: EndStatus
    outcome: NotRequired[str | None]  # a cancelled frame has none of these three
    output: NotRequired[Json]
    error: NotRequired[EventError | None]


# Steps.


class StartDetails(TypedDict, total=False):
    key: str  # a call's idempotency key
    input: Json
    prompt: str
    question: str
    until: str
    signal: str
    count: int  # of the frames inside it


class StepStarted(Location, StartDetails):
    """A step that ends at once has only its last event."""

    type: Literal["step-started"]
    attempt: int


class Cost(TypedDict, total=False):
    costMinorUnits: AnyNumber


class CompletionDetails(Cost, total=False):
    assignTo: str
    input: Json  # a pure tool's
    byDefault: bool  # nobody answered the card


class StepCompleted(Location, CompletionDetails):
    type: Literal["step-completed"]
    attempt: int
    result: Json
    next: str | None
    case: NotRequired[int | Literal["otherwise"]]


class FailureRoute(TypedDict):
    action: Literal["retry", "skip", "fail", "escalate"]
    next: NotRequired[str | None]
    retryAt: NotRequired[str]


class StepFailed(Location, FailureRoute, Cost):
    type: Literal["step-failed"]
    attempt: int
    error: EventError


class StepSkipped(Location):
    type: Literal["step-skipped"]
    next: str | None


class StepStopped(Location):
    type: Literal["step-stopped"]


class LateResult(Location, Cost):
    """The `result` or the `error` of a call that was stopped in flight."""

    type: Literal["late-result"]
    key: NotRequired[str]
    result: NotRequired[Json]
    error: NotRequired[EventError]


class CallApproved(Location):
    type: Literal["call-approved"]
    key: str
    rules: list[RuleKept]


class Assigned(Location):
    type: Literal["assigned"]
    values: JsonObject


class NoticeGiven(Location):
    type: Literal["notice"]
    message: str
    transcript: NotRequired[int | None]


# Agents. `frame` is that of the step, and `transcript` that of the agent.


class AgentLocation(Location):
    transcript: int | None  # None for a branch's question


class AgentStarted(AgentLocation):
    type: Literal["agent-started"]
    agentId: str
    agentName: str
    agentVersion: int | None
    member: str | None
    delegatedBy: int | None
    instructions: str | None


class AgentAsked(AgentLocation):
    type: Literal["agent-asked"]
    purpose: ModelPurpose


class AgentSpent(AgentLocation):
    type: Literal["agent-spent"]
    agentId: str
    member: str | None
    cost: AnyNumber
    inputTokens: int
    outputTokens: int


class MessageDetails(TypedDict, total=False):
    source: Literal["task", "steer", "follow-up", "correction", "summary", "hand-off"]
    messageId: str
    by: str
    leftOut: list[JsonObject]  # attachments


class AgentSaid(AgentLocation, MessageDetails):
    type: Literal["agent-message"]
    said: JsonObject  # a `Message`


class ToolUseDetails(TypedDict, total=False):
    key: str
    result: Json


class AgentUsedTool(AgentLocation, ToolUseDetails):
    type: Literal["agent-tool"]
    callId: str
    tool: str
    status: ToolUseStatus


class AgentQueued(AgentLocation):
    type: Literal["agent-queued"]
    messageId: str
    mode: Literal["steer", "follow-up"]
    text: str
    by: str
    model: dict[str, str] | None


class AgentHalted(AgentLocation):
    type: Literal["agent-halted"]
    by: str


class AgentChangedModel(AgentLocation):
    type: Literal["agent-model"]
    model: dict[str, str]


class AgentEnded(AgentLocation):
    type: Literal["agent-ended"]
    status: EndStatus
    error: EventError | None


# Cards. The `checkpoints` app emits these.


class CardLocation(Location):
    checkpointId: str


class CardOpened(CardLocation):
    type: Literal["card-opened"]
    people: list[str]  # the first few who are asked
    digest: str  # of what it shows


class CardReminded(CardLocation):
    type: Literal["card-reminded"]
    people: list[str]


class CardLinkSent(CardLocation):
    type: Literal["card-link-sent"]
    by: str
    people: list[str]  # the guests


class CardEscalated(CardLocation):
    type: Literal["card-escalated"]
    people: list[str]


class CardAnswered(CardLocation):
    type: Literal["card-answered"]
    by: str
    value: Json
    comment: str | None
    onBehalfOf: NotRequired[str]
    guest: NotRequired[str]  # the address whose link was used; `by` is then no person's name
    account: NotRequired[str]  # the person who has that address, if anyone does


class CardCommented(CardLocation):
    type: Literal["card-commented"]
    by: str
    comment: str


class CardSentBack(CardLocation):
    type: Literal["card-sent-back"]
    by: str
    comment: str
    onBehalfOf: NotRequired[str]


class CardReassigned(CardLocation):
    type: Literal["card-reassigned"]
    by: str
    people: list[str]
    groups: list[str]
    comment: str | None
    insteadOf: NotRequired[str]


Event = (
    RunStarted
    | RunEnded
    | RunRetried
    | RunResubmitted
    | RunCommented
    | RunErased
    | Erased
    | ValuesReleased
    | SignalReceived
    | FrameStarted
    | FrameResumed
    | FrameEnded
    | StepStarted
    | StepCompleted
    | StepFailed
    | StepSkipped
    | StepStopped
    | LateResult
    | CallApproved
    | Assigned
    | NoticeGiven
    | AgentStarted
    | AgentAsked
    | AgentSpent
    | AgentSaid
    | AgentUsedTool
    | AgentQueued
    | AgentHalted
    | AgentChangedModel
    | AgentEnded
    | CardOpened
    | CardReminded
    | CardLinkSent
    | CardEscalated
    | CardAnswered
    | CardCommented
    | CardSentBack
    | CardReassigned
)
