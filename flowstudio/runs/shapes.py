"""Runs and their events as the API and the socket give them."""

from typing import Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from flowstudio.engine.core.execution import Status
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import ExactNumber, Reply


class Spend(Reply):
    steps: int
    cost_minor_units: ExactNumber


class RunError(Reply):
    kind: ErrorKind
    step: str | None
    message: str


class Waiting(Reply):
    kind: Literal["checkpoint", "timer", "signal", "retry"]
    step: str
    label: str
    due_at: str | None
    signal: str | None = None
    people: list[str] | None = None  # the first few of those who can answer now
    people_count: int | None = None
    stand_ins: list[str] | None = None
    votes_needed: int | None = None


class RunSummary(Reply):
    id: UUID
    flow_id: str
    flow_name: str
    flow_version: int
    title: str
    status: Status
    current_step: str | None
    spend: Spend
    outcome: str | None
    message: str | None
    error: RunError | None
    waiting_for: list[Waiting]
    needs_attention: bool
    restored: bool  # from a backup, so that it asks before each call that changes something
    started_by: str | None
    started_at: str
    finished_at: str | None
    erased_at: str | None
    retry_of: UUID | None
    retried_as: UUID | None
    seq: int


class RunBudget(Reply):
    max_steps: int
    max_cost_minor_units: ExactNumber | None = None
    max_wall_clock_ms: int | None = None


class Pins(Reply):
    flows: dict[str, int]
    agents: dict[str, int] | None = Field(default=None, exclude_if=lambda pins: pins is None)
    teams: dict[str, int] | None = Field(default=None, exclude_if=lambda pins: pins is None)


class CallInDoubt(Reply):
    id: str
    step: str
    label: str
    input: Json
    held: bool  # it was not sent, because the run is restored


class RunDetail(RunSummary):
    # Left out for someone who only started the run.
    state: JsonObject | None = Field(default=None, exclude_if=lambda state: state is None)
    output: Json
    budget: RunBudget
    pins: Pins
    holds_values: bool
    in_doubt: list[CallInDoubt]


class RunEvent(Reply):
    """Which keys an event has depends on its type; docs/api.md lists them."""

    model_config = ConfigDict(extra="allow", json_schema_serialization_defaults_required=False)

    seq: int
    at: str
    type: Literal[
        "run-started",
        "run-ended",
        "run-retried",
        "run-erased",
        "erased",
        "values-released",
        "frame-started",
        "frame-resumed",
        "frame-ended",
        "step-started",
        "step-completed",
        "step-skipped",
        "step-failed",
        "step-stopped",
        "late-result",
        "assigned",
        "notice",
        "signal-received",
        "agent-started",
        "agent-asked",
        "agent-spent",
        "agent-message",
        "agent-tool",
        "agent-queued",
        "agent-halted",
        "agent-model",
        "agent-ended",
        "card-answered",
        "card-escalated",
        "card-opened",
        "card-reminded",
        "card-commented",
        "card-reassigned",
    ]
    step: str | None = None
    frame: int | None = None
    by: str | None = None
    input: Json = None
    flow_id: str | None = None
    flow_version: int | None = None
    retry_of: str | None = None
    run_id: str | None = None
    parent: int | None = None
    kind: Literal["subflow", "pass", "item", "branch"] | None = None
    index: int | None = None
    count: int | None = None
    name: str | None = None
    values: JsonObject | None = None
    attempt: int | None = None
    key: str | None = None
    prompt: str | None = None
    question: str | None = None
    until: str | None = None
    signal: str | None = None
    result: Json = None
    assign_to: str | None = None
    next: str | None = None
    case: int | Literal["otherwise"] | None = None
    by_default: bool | None = None
    cost_minor_units: ExactNumber | None = None
    error: RunError | None = None
    action: Literal["retry", "skip", "fail", "escalate"] | None = None
    retry_at: str | None = None
    message: str | None = None
    status: Status | Literal["approval", "done", "refused", "interrupted", "aborted"] | None = None
    outcome: str | None = None
    output: Json = None
    payload: Json = None
    value: Json = None
    comment: str | None = None
    transcript: int | None = None
    agent_id: str | None = None
    agent_name: str | None = None
    member: str | None = None
    cost: ExactNumber | None = None
    call_id: str | None = None
    tool: str | None = None
    mode: Literal["steer", "follow-up"] | None = None
    text: str | None = None
    model: dict[str, str] | None = None
    checkpoint_id: str | None = None
    on_behalf_of: str | None = None
    instead_of: str | None = None
    groups: list[str] | None = None
    people: list[str] | None = None
