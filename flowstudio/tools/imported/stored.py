"""The declarations that were stored when an admin added or refreshed a connection."""

from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from importlib import import_module
from uuid import UUID

from flowstudio.connections.models import Connection, Toolset
from flowstudio.database.threads import retry_on_outage
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import SEPARATOR, ToolCall, ToolsetIds

# By kind of connection. Each has `perform`, and is slow to import.
_PERFORMERS = {
    "mcp": "flowstudio.tools.imported.mcp_client",
    "mcp-local": "flowstudio.tools.imported.mcp_client",
    "openapi": "flowstudio.tools.imported.openapi_calls",
}


def toolset_ids(workspace_id: int) -> ToolsetIds:
    rows = Connection.objects.filter(workspace_id=workspace_id, toolset__isnull=False)
    return tuple(rows.order_by("name").values_list("name", "toolset_id"))


@lru_cache(maxsize=64)
def _declarations(toolset_id: UUID) -> Mapping[str, JsonObject]:
    found = Toolset.objects.filter(id=toolset_id).values_list("declarations", flat=True).first()
    return {tool["name"]: tool for tool in found or ()}


def signatures_of(ids: ToolsetIds) -> dict[str, ToolSignature]:
    every = (_signature(name, tool) for name, toolset in ids for tool in _declarations(toolset).values())
    return {signature.name: signature for signature in every}


def _signature(connection: str, declared: JsonObject) -> ToolSignature:
    return ToolSignature(
        name=f"{connection}{SEPARATOR}{declared['name']}",
        title=declared["title"],
        description=declared["description"],
        input_schema=declared["inputSchema"],
        output_schema=declared["outputSchema"],
        connection=connection,
        repeatable=lambda _input: bool(declared["reads"]),
    )


async def perform(name: str, given: Json, call: ToolCall) -> Json:
    connection_name, _, own_name = name.partition(SEPARATOR)
    connection = await call.open(connection_name, *_PERFORMERS)

    def prepare() -> tuple[JsonObject | None, Callable[..., Awaitable[Json]]]:
        toolset = Connection.objects.filter(id=connection.id).values_list("toolset_id", flat=True).first()
        declared = _declarations(toolset).get(own_name) if toolset else None
        return declared, import_module(_PERFORMERS[connection.kind]).perform

    declared, work = await retry_on_outage(prepare)
    if declared is None:
        raise StepError("unavailable", f"The connection “{connection_name}” no longer has “{own_name}”.")
    return await work(connection, declared, given, call)
