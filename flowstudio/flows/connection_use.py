"""Holds the connections that a definition names outright to their kinds and limits.

A name that a template gives is known only to the run, which asks again at every call.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from flowstudio.connections.models import Connection
from flowstudio.connections.opening import absence, refusal
from flowstudio.flows.outline import placed_steps, step_label
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.outline import as_list, text_at
from flowstudio.language.faults import Fault, fault
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import SEPARATOR


class _Use(NamedTuple):
    connection: str
    at: str
    kinds: Collection[str] | None = None  # None: whatever it is
    agent_id: str | None = None
    step: JsonObject | None = None


def flow_connection_faults(workspace_id: int, definition: Json, catalog: Catalog) -> list[Fault]:
    uses = [use for at, step in placed_steps(definition) for use in _uses_of_step(step, at, catalog)]
    faults = []
    for use, row in _with_rows(workspace_id, uses):
        name, label = text_at(use.step, "name"), step_label(use.step or {})
        if row is None:
            # A warning, since a flow is often built before an admin has the key for it.
            faults.append(fault("unknown-connection", use.at, f"“{label}”: {absence(use.connection)}", name))
        elif reason := _refusal(use, row, definition.get("id")):
            faults.append(fault("bad-input", use.at, f"“{label}”: {reason}", name))
    return faults


def missing_providers(workspace_id: int, definition: Json, catalog: Catalog) -> Iterator[Fault]:
    connected = Connection.objects.filter(workspace_id=workspace_id).values_list("name", flat=True)
    for at, step in placed_steps(definition):
        agent = catalog.agents.get(text_at(step, "agentId") or "")
        if agent and agent.connection not in connected:
            cause = f"This agent’s provider, “{agent.connection}”, is not connected."
            message = f"{cause} Open the agent and choose one that is."
            yield fault("unknown-connection", f"{at}/agentId", message, text_at(step, "name"))


def agent_connection_faults(workspace_id: int, definition: JsonObject) -> list[Fault]:
    named = [(definition.get("connection"), "/connection")]
    for number, tool in enumerate(as_list(definition.get("tools"))):
        named.append((_giver_of(tool), f"/tools/{number}"))
    uses = [_Use(name, at, agent_id=definition.get("id")) for name, at in named if isinstance(name, str)]
    # Which flows ask the agent is for their own checks to say.
    reasons = (
        (use, _refusal(use, row, (row.flows or [None])[0]))
        for use, row in _with_rows(workspace_id, uses)
        if row
    )
    return [fault("bad-input", use.at, reason) for use, reason in reasons if reason]


def _uses_of_step(step: JsonObject, at: str, catalog: Catalog) -> Iterator[_Use]:
    tool, agent_id = step.get("tool"), step.get("agentId")
    if isinstance(tool, str) and tool in catalog.tools:
        if giver := _giver_of(tool):
            yield _Use(giver, f"{at}/tool", step=step)
        for key, field in catalog.tools[tool].input_schema.get("properties", {}).items():
            name = walk(step, ("input", key))
            if field.get("format") == "connection" and isinstance(name, str) and name and "{{" not in name:
                yield _Use(name, f"{at}/input/{key}", field["kinds"], step=step)
    if isinstance(agent_id, str) and agent_id in catalog.agents:
        agent = catalog.agents[agent_id]
        for name in dict.fromkeys(filter(None, (agent.connection, *map(_giver_of, agent.tools or ())))):
            yield _Use(name, f"{at}/agentId", agent_id=agent_id, step=step)


def _giver_of(tool: Json) -> str | None:
    return tool.partition(SEPARATOR)[0] if isinstance(tool, str) and SEPARATOR in tool else None


def _with_rows(workspace_id: int, uses: list[_Use]) -> Iterator[tuple[_Use, Connection | None]]:
    rows = Connection.objects.filter(workspace_id=workspace_id).only("name", "kind", "flows", "agents")
    by_name = {row.name: row for row in rows} if uses else {}
    # An agent without its connection says so when it is asked.
    return (
        (use, by_name.get(use.connection)) for use in uses if use.connection in by_name or not use.agent_id
    )


def _refusal(use: _Use, row: Connection, flow_id: Json) -> str | None:
    return refusal(row, kinds=use.kinds or [row.kind], flow_id=flow_id, agent_id=use.agent_id)
