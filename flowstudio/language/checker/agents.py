"""Checks an agent or a team. Like a flow's check, these take any JSON and never raise."""

from typing import TypeVar

from pydantic import ValidationError

from flowstudio.language.agents import DELEGATE, Agent, Team
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.fault_collector import FaultCollector
from flowstudio.language.checker.outline import as_list, as_object
from flowstudio.language.checker.references import absence
from flowstudio.language.checker.validation_errors import report_errors
from flowstudio.language.faults import Fault, pointer
from flowstudio.language.values import Json

_Model = TypeVar("_Model", Agent, Team)


def check_agent(definition: Json, catalog: Catalog) -> list[Fault]:
    collector = _shape(Agent, definition, "the agent")
    for key in ("tools", "needsApproval"):
        _tools(as_object(definition).get(key), pointer(key), "The agent", catalog, collector)
    return collector.faults


def check_team(definition: Json, catalog: Catalog) -> list[Fault]:
    collector = _shape(Team, definition, "the team")
    for number, member in enumerate(map(as_object, as_list(as_object(definition).get("members")))):
        at = pointer("members", number)
        who = f"Member {number + 1}"
        if type(agent := member.get("agentId")) is str and agent not in catalog.agents:
            message = f"{who} {absence('agent', agent, catalog.agents, collector)}"
            collector.add("unknown-agent", None, f"{at}/agentId", message)
        _tools(member.get("tools"), f"{at}/tools", who, catalog, collector)
    return collector.faults


def _shape(model: type[_Model], definition: Json, whole: str) -> FaultCollector:
    collector = FaultCollector()
    try:
        model.model_validate(definition)
    except ValidationError as error:
        report_errors(error, model, definition, None, collector, whole=whole)
    return collector


def _tools(names: Json, at: str, who: str, catalog: Catalog, collector: FaultCollector) -> None:
    for number, name in enumerate(as_list(names)):
        if type(name) is str and name != DELEGATE and name not in catalog.tools:
            message = f"{who} {absence('tool', name, catalog.tools, collector)}"
            collector.add("unknown-tool", None, f"{at}/{number}", message)
