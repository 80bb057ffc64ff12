"""A flow as its author wrote it."""

from typing import Annotated

from pydantic import Field

from flowstudio.language import limits
from flowstudio.language.definition import (
    WHOLE,
    Amount,
    Count,
    Definition,
    Duration,
    Id,
    Name,
    PathText,
    StepName,
    TemplateText,
    Text,
)
from flowstudio.language.fields import Fields
from flowstudio.language.steps import Steps
from flowstudio.language.values import Json

# Stored beside every definition, so that a later release knows what it reads.
FLOW_FORMAT = 1


class Budget(Definition):
    max_steps: Annotated[int, Field(ge=1, le=limits.MAX_BUDGET_STEPS), WHOLE] = Field(title="step limit")
    max_cost_minor_units: Amount | None = Field(None, title="cost limit")
    max_wall_clock_ms: Duration | None = Field(None, title="time limit")


class Flow(Definition):
    id: Id
    version: Count | None = None
    name: Name
    description: Text | None = None
    title: TemplateText | None = None
    input: Fields | None = None
    unique_by: list[PathText] | None = Field(None, title="list of values that must be unique")
    steps: Steps = Field(title="list of steps")
    start: StepName = Field(title="first step")
    budget: Budget = Field(title="set of limits")
    max_depth: Annotated[int, Field(ge=0, le=limits.MAX_CALL_DEPTH), WHOLE] = Field(
        5, title="limit on flows running flows"
    )
    strict: bool = Field(False, title="rule to stop when values cannot be compared")
    layout: Json = None
