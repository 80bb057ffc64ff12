"""Agents and teams as their author wrote them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from flowstudio.language import limits
from flowstudio.language.definition import WHOLE, Amount, Count, Definition, Id, Name, Text
from flowstudio.language.flow import Budget
from flowstudio.language.steps import Assignees, AssigneesOrAnyReviewer

DELEGATE = "delegate"  # the tool with which one member of a team gives work to another

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
ServiceTier = Literal["auto", "default", "flex", "priority"]
Tools = Annotated[list[Name], Field(max_length=limits.MAX_AGENT_TOOLS)]


class Prices(Definition):
    # In minor units for a million tokens.
    input_per_million: Amount = Field(title="price of what it reads")
    output_per_million: Amount = Field(title="price of what it writes")


def _no_guest(approvers: Assignees | None) -> Assignees | None:
    if approvers and approvers.guest is not None:
        raise ValueError("cannot name a guest, whose answer is no approval")
    return approvers


class Agent(Definition):
    id: Id
    version: Count | None = None
    name: Name
    description: Text | None = None
    instructions: Text = Field(title="set of instructions")
    connection: Name
    model: Name
    effort: Effort | None = None
    service_tier: ServiceTier | None = Field(None, title="service tier")
    accepts: list[Literal["image", "pdf"]] = Field(
        default_factory=list, title="list of files that it can read"
    )
    tools: Tools = Field(default_factory=list, title="list of tools")
    needs_approval: Tools = Field(default_factory=list, title="list of tools that need approval")
    approvers: Annotated[AssigneesOrAnyReviewer, AfterValidator(_no_guest)] = Field(
        None, title="list of who may approve"
    )
    max_turns: Annotated[int, Field(ge=1, le=limits.MAX_AGENT_TURNS), WHOLE] = Field(
        20, title="limit on turns"
    )
    prices: Prices | None = None
    queue_mode: Literal["one-at-a-time", "all"] = Field("one-at-a-time", title="way of taking messages")


class Member(Definition):
    name: Name
    agent_id: Name = Field(title="agent")
    instructions: Text | None = Field(None, title="set of instructions")
    tools: Tools | None = Field(None, title="list of tools")
    max_steps: Count | None = Field(None, title="step limit")

    def tools_from(self, agent: Agent) -> tuple[str, ...]:
        return tuple(tool for tool in agent.tools if self.tools is None or tool in self.tools)


class Team(Definition):
    id: Id
    version: Count | None = None
    name: Name
    description: Text | None = None
    process: Literal["sequential", "manager-led"] = Field(title="way of working")
    members: Annotated[list[Member], Field(min_length=1, max_length=limits.MAX_TEAM_MEMBERS)] = Field(
        title="list of members"
    )
    manager: Name | None = None
    budget: Budget = Field(title="set of limits")
    max_delegation_depth: Annotated[int, Field(ge=0, le=limits.MAX_TEAM_MEMBERS), WHOLE] = Field(
        3, title="limit on passing work on"
    )

    @model_validator(mode="after")
    def _members_fit_the_process(self) -> Self:
        names = [member.name for member in self.members]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"has two members named “{twice}”")
        if self.process == "sequential" and self.manager is not None:
            raise ValueError("works one member after another, so it cannot have a manager")
        if self.process == "manager-led" and self.manager not in names:
            raise ValueError("is led by a manager, so it must name one of its members as that manager")
        return self

    def member(self, name: object) -> Member | None:
        return next((member for member in self.members if member.name == name), None)
