"""Runs and their events as the API and the socket give them."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from pydantic import ConfigDict, Field, create_model

from flowstudio.engine.core.events import Event, SentBack, Status
from flowstudio.language.failures import ErrorKind
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.models import Continuation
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
    request_id: UUID  # the id of its request's first run
    number: int  # its request's, within the flow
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
    sent_back: SentBack | None  # its status is then "cancelled"
    waiting_for: list[Waiting]
    needs_attention: bool
    restored: bool  # from a backup, so that it asks before each call that changes something
    started_by: str | None
    started_at: str
    finished_at: str | None
    erased_at: str | None
    retry_of: UUID | None
    retried_as: UUID | None
    continued_as: UUID | None  # the request's next run, of whatever kind
    continuation: Continuation | None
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
    input: (
        JsonObject | None
    )  # what was sent, for a retry too; None once it is erased, and for a trigger's caller
    # Left out for someone who only started the run.
    state: JsonObject | None = Field(default=None, exclude_if=lambda state: state is None)
    output: Json
    budget: RunBudget
    pins: Pins
    holds_values: bool
    in_doubt: list[CallInDoubt]


class _EventStamp(Reply):
    model_config = ConfigDict(extra="allow", json_schema_serialization_defaults_required=False)

    seq: int
    at: str


def _keys_of_all_events() -> dict[str, Any]:
    kinds: defaultdict[str, list[Any]] = defaultdict(list)
    for event in get_args(Event):
        for key, kind in get_type_hints(event, include_extras=True).items():
            kinds[key].append(get_args(kind)[0] if get_origin(kind) is NotRequired else kind)
    types = Literal[tuple(kinds.pop("type"))]  # type: ignore[valid-type]
    return {"type": types} | {key: (Union[(*found, None)], None) for key, found in kinds.items()}


if TYPE_CHECKING:
    RunEvent = _EventStamp
else:
    # The API describes an event as one object, so that a client's generated code outlives new event types.
    RunEvent = create_model(
        "RunEvent",
        __base__=_EventStamp,
        __doc__="Which keys an event has depends on its type; docs/api.md lists them.",
        **_keys_of_all_events(),
    )
