"""The eleven step kinds."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from flowstudio.language import limits
from flowstudio.language.conditions import Condition
from flowstudio.language.definition import (
    WHOLE,
    Count,
    Definition,
    Duration,
    Holds,
    Name,
    Options,
    PathText,
    StateKey,
    StepName,
    TemplateJson,
    TemplateText,
    Text,
)
from flowstudio.language.fields import Fields
from flowstudio.language.labels import label_of
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject, same


class OnFailure(Definition):
    action: Literal["retry", "skip", "fail", "escalate"] = Field(title="response to a failure")
    max_attempts: Annotated[int, Field(ge=1, le=limits.MAX_ATTEMPTS), WHOLE] = Field(
        3, title="number of tries"
    )
    backoff_ms: Duration = Field(0, title="pause between tries")
    next: StepName | None = Field(None, title="next step")
    assign_to: StateKey | None = Field(None, title="name for the result")

    @model_validator(mode="after")
    def _route_needs_a_way_on(self) -> Self:
        if self.action in ("fail", "escalate") and (self.next or self.assign_to):
            raise ValueError("can name a step to go to, or keep the error, only with “retry” or “skip”")
        return self


class BaseStep(Definition):
    name: StepName
    label: Text | None = None
    note: Text | None = None
    assign_to: StateKey | None = Field(None, title="name for the result")
    next: StepName | None = Field(None, title="next step")
    on_failure: OnFailure | None = Field(None, title="rule for failure")
    timeout_ms: Annotated[int, Field(ge=1, le=limits.MAX_DURATION_MS), WHOLE] | None = Field(
        None, title="time limit"
    )
    requires: list[PathText] | None = Field(None, title="list of needed values")

    @property
    def title(self) -> str:
        return self.label or self.name

    @cached_property
    def screen_title(self) -> str:
        """For messages. The API gives `title`, in which a name stays as it was written."""
        return label_of(self.label, self.name)


class SkippableStep(BaseStep):
    skip_if: Condition | None = Field(None, title="condition for skipping")


class ToolStep(SkippableStep):
    kind: Literal["tool"]
    tool: Name
    input: Annotated[JsonObject | Text, Holds.TEMPLATE] = Field(default_factory=dict)


class AgentStep(SkippableStep):
    kind: Literal["agent"]
    agent_id: Name | None = Field(None, title="agent")
    agent_from: PathText | None = Field(None, title="value that names the agent")
    among: Annotated[list[Name], Field(min_length=1)] | None = Field(None, title="list of allowed agents")
    prompt: TemplateText
    instructions: TemplateText | None = Field(None, title="set of instructions")
    reads: list[PathText] | None = Field(None, title="list of values to show")
    attachments: list[PathText] | None = Field(None, title="list of attachments")
    output: Fields | None = None
    memory: StepName | None = None
    verdict: StepName | None = None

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
    team_id: Name = Field(title="team")
    prompt: TemplateText
    attachments: list[PathText] | None = Field(None, title="list of attachments")


class Case(Condition):
    next: StepName = Field(title="next step")
    label: Text | None = None
    when: TemplateText | None = Field(None, title="question for the agent")

    def _may_be_blank(self) -> bool:
        return self.when is not None


class BranchStep(BaseStep):
    kind: Literal["branch"]
    cases: Annotated[list[Case], Field(max_length=limits.MAX_CASES)] = Field(title="list of cases")
    otherwise: StepName | None = Field(None, title="route for “otherwise”")
    agent_id: Name | None = Field(None, title="agent")

    @model_validator(mode="after")
    def _questions_need_an_agent(self) -> Self:
        if self.agent_id is None and any(case.when is not None for case in self.cases):
            raise ValueError("asks a question in words, so it needs an agent to answer it")
        return self


class WaitStep(SkippableStep):
    kind: Literal["wait"]
    for_ms: Duration | None = Field(None, title="time to wait")
    until: PathText | None = Field(None, title="rule for when it ends")
    for_signal: TemplateText | None = Field(None, title="signal to wait for")

    @model_validator(mode="after")
    def _waits_for_one_thing(self) -> Self:
        if sum(part is not None for part in (self.for_ms, self.until, self.for_signal)) != 1:
            raise ValueError("must wait for exactly one of a length of time, a date or a signal")
        return self


class Assignees(Definition):
    users: list[Name] | None = Field(None, title="list of people")
    groups: list[Name] | None = Field(None, title="list of groups")
    from_: PathText | None = Field(None, alias="from", title="value that names a person")
    any_role: bool = Field(False, title="rule that they need not be reviewers")
    within: list[Name] | None = Field(None, title="list of groups that the person must be in")
    guest: PathText | None = Field(None, title="value with a guest’s email address")

    @property
    def names_anyone(self) -> bool:
        return bool(self.users or self.groups) or self.from_ is not None or self.guest is not None


def _any_reviewer_unless_named(assignees: Assignees | None) -> Assignees | None:
    """`anyRole` with nobody named would open a card to the whole workspace, so it counts for nothing."""
    return None if assignees and assignees.any_role and not assignees.names_anyone else assignees


AssigneesOrAnyReviewer = Annotated[Assignees | None, AfterValidator(_any_reviewer_unless_named)]


class Escalation(Definition):
    after_ms: Duration = Field(title="delay")
    assignees: Assignees = Field(title="list of who may answer")


class CheckpointStep(SkippableStep):
    kind: Literal["checkpoint"]
    question: TemplateText
    options: Options | None = Field(None, title="list of choices")
    options_from: PathText | None = Field(None, title="list to choose from")
    form: Literal["yes-no"] | None = Field(None, title="kind of answer")
    fields: Fields | None = Field(None, title="list of fields")
    reads: list[PathText] | None = Field(None, title="list of values to show")
    assignees: AssigneesOrAnyReviewer = Field(None, title="list of who may answer")
    exclude_starter: bool = Field(False, title="rule that the starter may not answer")
    exclude_answerers_of: list[StepName] | None = Field(
        None, title="list of steps whose answerers may not answer"
    )
    quorum: Count | None = Field(None, title="number of people who must agree")
    veto: Text | bool | None = Field(None, title="answer that decides at once")
    approves: list[Text | bool] | None = Field(None, title="list of answers that approve")
    remind_after_ms: Duration | None = Field(None, title="time until a reminder")
    escalate: Escalation | None = Field(None, title="rule for asking more people")
    default: Json = None
    enough: Text | None = Field(None, title="button that declines to choose")
    details_to: StateKey | None = Field(None, title="name for the answer’s details")
    send_back: bool = Field(False, title="button that sends the request back")

    @property
    def all_assignees(self) -> dict[str, Assignees]:
        """Those asked at first and those asked later, by where each stands in the step."""
        later = self.escalate.assignees if self.escalate else None
        places = {"/assignees": self.assignees, "/escalate/assignees": later}
        return {at: assignees for at, assignees in places.items() if assignees}

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        choices = sum(part is not None for part in (self.options, self.options_from, self.form))
        if choices > 1:
            raise ValueError("can offer only one of its own choices, choices from a list, or yes and no")
        if (self.quorum is not None or self.veto is not None) and (not choices or self.fields is not None):
            raise ValueError("counts votes, so it needs choices and cannot have a form")
        if self.fields and choices and any(field.name == "choice" for field in self.fields):
            raise ValueError("keeps the chosen answer under “choice”, so no field may have that name")
        if (self.quorum or 1) > 1 and any(asked.guest is not None for asked in self.all_assignees.values()):
            raise ValueError("asks a guest, whose one answer settles it, so it cannot need several people")
        if self.details_to is not None and self.details_to == self.assign_to:
            raise ValueError("needs different names for its answer and for the answer’s details")
        if self.approves and not choices:
            raise ValueError("says which answers approve, so it needs choices")
        return self

    @property
    def approving(self) -> list[str | bool]:
        """The choices that approve. Of choices from a list, none does unless `approves` names it."""
        if self.approves is not None:
            return self.approves
        return [True] if self.form else [*(self.options or [])[:1]]

    @property
    def refusals(self) -> list[str | bool]:
        """Its own other choices. A card on which nothing approves refuses nothing."""
        choices: list[str | bool] = [True, False] if self.form else [*(self.options or [])]
        return [choice for choice in choices if choice not in self.approving] if self.approving else []

    def is_approval(self, answer: Json) -> bool:
        choice = answer if self.fields is None else walk(answer, ("choice",))
        return any(same(choice, option) for option in self.approving)


class SubflowStep(SkippableStep):
    kind: Literal["subflow"]
    flow_id: Name = Field(title="flow to run")
    input: Annotated[JsonObject | Text, Holds.TEMPLATE] = Field(default_factory=dict)


class LoopStep(SkippableStep):
    kind: Literal["loop"]
    steps: Steps = Field(title="list of steps")
    start: StepName = Field(title="first step")
    until: Condition = Field(title="rule for when it ends")
    max: Annotated[int, Field(ge=1, le=limits.MAX_LOOP_PASSES), WHOLE] = Field(title="upper limit")
    give_up: Condition | None = Field(None, title="condition for giving up")
    ledger: bool = Field(False, title="list of open remarks")


class MapStep(SkippableStep):
    kind: Literal["map"]
    over: PathText | list[Json] = Field(title="list to go through")
    as_: StateKey = Field("item", alias="as", title="name for each item")
    steps: Steps = Field(title="list of steps")
    start: StepName = Field(title="first step")
    max: Annotated[int, Field(ge=1, le=limits.MAX_MAP_ITEMS), WHOLE] = Field(1000, title="upper limit")
    concurrency: Annotated[int, Field(ge=1, le=limits.MAX_CONCURRENCY), WHOLE] = Field(
        1, title="number of items at a time"
    )
    fail_fast: bool = Field(False, title="rule to stop at the first failure")
    ledger: bool = Field(False, title="list of open remarks")


class ParallelBranch(Definition):
    name: Name
    steps: Steps = Field(title="list of steps")
    start: StepName = Field(title="first step")


class ParallelStep(SkippableStep):
    kind: Literal["parallel"]
    branches: Annotated[list[ParallelBranch], Field(min_length=1, max_length=limits.MAX_CONCURRENCY)] = Field(
        title="list of branches"
    )
    fail_fast: bool = Field(False, title="rule to stop at the first failure")


class DoneStep(BaseStep):
    kind: Literal["done"]
    outcome: Name | None = None
    output: TemplateJson = None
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
Steps = Annotated[list[Annotated[Step, Field(discriminator="kind")]], Field(min_length=1)]
STEP_MODELS: dict[str, type[Step]] = {
    get_args(model.model_fields["kind"].annotation)[0]: model for model in get_args(Step)
}

for _model in (LoopStep, MapStep, ParallelBranch, ParallelStep):
    _model.model_rebuild()
