"""What an agent lacks before it can work. That is no fault: it may be published and wait for its provider."""

from collections.abc import Iterator

from flowstudio.agents.providers.kinds import MODEL_KINDS
from flowstudio.connections import opening
from flowstudio.connections.models import Connection
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow


def needs_of_agent(saved: Flow) -> Iterator[str]:
    version, definition, _ = stored(saved.newest_id)
    name = definition.get("connection")
    if saved.kind != "agent" or not isinstance(name, str):
        return
    if obstacle := connection_problem(saved.workspace_id, name, saved.key):
        yield f"“{version.name}” cannot work yet. {obstacle}"


def connection_problem(workspace_id: int, connection: str, agent_id: str) -> str | None:
    """Why the agent may not use that connection, in any flow."""
    if row := opening.find(workspace_id, connection):
        flow_id = row.flows[0] if row.flows else None
        return opening.refusal(row, kinds=MODEL_KINDS, flow_id=flow_id, agent_id=agent_id)
    if Connection.objects.filter(workspace_id=workspace_id, kind__in=MODEL_KINDS).exists():
        return f"{opening.absence(connection)} Or choose another one for this agent, on the Agents page."
    return (
        "No AI provider is set up. An admin can add one on the Connections page (Anthropic, OpenAI or a "
        f"server of your own). Name it “{connection[:100]}”, or choose it for this agent on the Agents page."
    )
