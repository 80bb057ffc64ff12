"""The eleven step kinds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Self

import pydantic
from pydantic import model_validator

from flowstudio.language import limits
from flowstudio.language.conditions import Condition
from flowstudio.language.definition import (
    WHOLE,
    Count,
    Definition,
    Duration,
    Name,
    Options,
    PathText,
    StateKey,
    TemplateText,
    Text,
)
from flowstudio.language.fields import Fields
from flowstudio.language.values import Json, JsonObject


class OnFailure(Definition):
    action: Literal["retry", "skip", "fail", "escalate"]
    max_attempts: Annotated[int, pydantic.Field(ge=1, le=limits.MAX_ATTEMPTS), WHOLE] = 3
    backoff_ms: Duration = 0
    next: Name | None = None
    assign_to: StateKey | None = None

    @model_validator(mode="after")
    def _route_needs_a_way_on(self) -> Self:
        if self.action in ("fail", "escalate") and (self.next or self.assign_to):
            raise ValueError("can name a step to go to, or keep the error, only with “retry” or “skip”")
        return self


class BaseStep(Definition):
    name: Name
    label: Text | None = None
    note: Text | None = None
    assign_to: StateKey | None = None
    next: Name | None = None
    on_failure: OnFailure | None = None
    timeout_ms: Annotated[int, pydantic.Field(ge=1, le=limits.MAX_DURATION_MS), WHOLE] | None = None
    requires: list[PathText] | None = None

    @property
    def title(self) -> str:
        return self.label or self.name


class SkippableStep(BaseStep):
    skip_if: Condition | None = None


class ToolStep(SkippableStep):
    kind: Literal["tool"]
    tool: Name
    input: JsonObject | TemplateText = pydantic.Field(default_factory=dict)


class AgentStep(SkippableStep):
    kind: Literal["agent"]
    agent_id: Name | None = None
    agent_from: PathText | None = None
    among: Annotated[list[Name], pydantic.Field(min_length=1)] | None = None
    prompt: TemplateText
    instructions: TemplateText | None = None
    reads: list[PathText] | None = None
    attachments: list[PathText] | None = None
    output: Fields | None = None
    memory: Name | None = None
    verdict: Name | None = None

    @model_validator(mode="after")
    def _names_its_agent(self) -> Self:
        if (self.agent_id is None) == (self.agent_from is None):
            raise ValueError("needs either an agent, or a value that names one")
        if (self.agent_from is None) != (self.among is None):
            raise ValueError("needs “agentFrom” and “among” together")
        if self.output is not None and self.verdict is not None:
            raise ValueError("cannot give both fields and a verdict")
        return self


class TeamStep(SkippableStep):
    kind: Literal["team"]
    team_id: Name
    prompt: TemplateText
    attachments: list[PathText] | None = None


class Case(Condition):
    next: Name
    label: Text | None = None
    when: TemplateText | None = None

    def _may_be_blank(self) -> bool:
        return self.when is not None


class BranchStep(BaseStep):
    kind: Literal["branch"]
    cases: Annotated[list[Case], pydantic.Field(max_length=limits.MAX_CASES)]
    otherwise: Name | None = None
    agent_id: Name | None = None

    @model_validator(mode="after")
    def _questions_need_an_agent(self) -> Self:
        if self.agent_id is None and any(case.when is not None for case in self.cases):
            raise ValueError("asks a question in words, so it needs an agent to answer it")
        return self


class WaitStep(SkippableStep):
    kind: Literal["wait"]
    for_ms: Duration | None = None
    until: PathText | None = None
    for_signal: TemplateText | None = None

    @model_validator(mode="after")
    def _waits_for_one_thing(self) -> Self:
        if sum(part is not None for part in (self.for_ms, self.until, self.for_signal)) != 1:
            raise ValueError("must wait for exactly one of a length of time, a date or a signal")
        return self


class Assignees(Definition):
    users: list[Name] | None = None
    groups: list[Name] | None = None
    from_: PathText | None = pydantic.Field(None, alias="from")


class Escalation(Definition):
    after_ms: Duration
    assignees: Assignees


class CheckpointStep(SkippableStep):
    kind: Literal["checkpoint"]
    question: TemplateText
    options: Options | None = None
    options_from: PathText | None = None
    form: Literal["yes-no"] | None = None
    fields: Fields | None = None
    reads: list[PathText] | None = None
    assignees: Assignees | None = None
    exclude_starter: bool = False
    exclude_answerers_of: list[Name] | None = None
    quorum: Count | None = None
    veto: Text | bool | None = None
    remind_after_ms: Duration | None = None
    escalate: Escalation | None = None
    default: Json = None
    enough: Text | None = None
    details_to: StateKey | None = None

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        choices = sum(part is not None for part in (self.options, self.options_from, self.form))
        if choices > 1:
            raise ValueError("can offer only one of its own choices, choices from a list, or yes and no")
        if (self.quorum is not None or self.veto is not None) and (not choices or self.fields is not None):
            raise ValueError("counts votes, so it needs choices and cannot have a form")
        if self.fields and choices and any(field.name == "choice" for field in self.fields):
            raise ValueError("keeps the chosen answer under “choice”, so no field may have that name")
        if self.details_to is not None and self.details_to == self.assign_to:
            raise ValueError("needs different names for its answer and for the answer’s details")
        return self


class SubflowStep(SkippableStep):
    kind: Literal["subflow"]
    flow_id: Name
    input: JsonObject | TemplateText = pydantic.Field(default_factory=dict)


class LoopStep(SkippableStep):
    kind: Literal["loop"]
    steps: Steps
    start: Name
    until: Condition
    max: Annotated[int, pydantic.Field(ge=1, le=limits.MAX_LOOP_PASSES), WHOLE]
    give_up: Condition | None = None
    ledger: bool = False


class MapStep(SkippableStep):
    kind: Literal["map"]
    over: PathText | list[Json]
    as_: StateKey = pydantic.Field("item", alias="as")
    steps: Steps
    start: Name
    max: Annotated[int, pydantic.Field(ge=1, le=limits.MAX_MAP_ITEMS), WHOLE] = 1000
    concurrency: Annotated[int, pydantic.Field(ge=1, le=limits.MAX_CONCURRENCY), WHOLE] = 1
    fail_fast: bool = False
    ledger: bool = False


class ParallelBranch(Definition):
    name: Name
    steps: Steps
    start: Name


class ParallelStep(SkippableStep):
    kind: Literal["parallel"]
    branches: Annotated[list[ParallelBranch], pydantic.Field(min_length=1, max_length=limits.MAX_CONCURRENCY)]
    fail_fast: bool = False


class DoneStep(BaseStep):
    kind: Literal["done"]
    outcome: Name | None = None
    output: Json = None
    message: TemplateText | None = None


Step = (
    ToolStep
    | AgentStep
    | TeamStep
    | BranchStep
    | WaitStep
    | CheckpointStep
    | SubflowStep
    | LoopStep
    | MapStep
    | ParallelStep
    | DoneStep
)
Steps = Annotated[list[Annotated[Step, pydantic.Field(discriminator="kind")]], pydantic.Field(min_length=1)]

for _model in (LoopStep, MapStep, ParallelBranch, ParallelStep):
    _model.model_rebuild()


class Body(NamedTuple):
    steps: list[Step]
    start: str
    at: str  # a JSON Pointer from the step to the object that holds `steps` and `start`


def bodies_of(step: Step) -> list[Body]:
    if isinstance(step, LoopStep | MapStep):
        return [Body(step.steps, step.start, "")]
    if isinstance(step, ParallelStep):
        return [Body(one.steps, one.start, f"/branches/{n}") for n, one in enumerate(step.branches)]
    return []


def every_step(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for body in bodies_of(step):
            yield from every_step(body.steps)
