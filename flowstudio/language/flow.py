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
    TemplateText,
    Text,
)
from flowstudio.language.fields import Fields
from flowstudio.language.steps import Steps
from flowstudio.language.values import Json

# Stored beside every definition, so that a later release knows what it reads.
FLOW_FORMAT = 1


class Budget(Definition):
    max_steps: Annotated[int, Field(ge=1, le=limits.MAX_BUDGET_STEPS), WHOLE]
    max_cost_minor_units: Amount | None = None
    max_wall_clock_ms: Duration | None = None


class Flow(Definition):
    id: Id
    version: Count | None = None
    name: Name
    description: Text | None = None
    title: TemplateText | None = None
    input: Fields | None = None
    unique_by: list[PathText] | None = None
    steps: Steps
    start: Name
    budget: Budget
    max_depth: Annotated[int, Field(ge=0, le=limits.MAX_CALL_DEPTH), WHOLE] = 5
    strict: bool = False
    layout: Json = None
