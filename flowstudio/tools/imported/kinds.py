"""The kinds of connection that give tools. What reaches their services is imported on first use."""

from pydantic import Field

from flowstudio.connections.kinds import BaseAddress, Kind, OpenConnection, Secret, WebAddress
from flowstudio.language.values import JsonObject
from flowstudio.tools.families import http
from flowstudio.tools.imported import local_servers
from flowstudio.tools.imported.declarations import only_field
from flowstudio.tools.network.web_settings import TestableWebSettings, WebSecrets, WebSettings, check_sign_in


class McpSettings(WebSettings):
    base_url: BaseAddress = Field(title="Server address", description="It often ends in /mcp.")
    only: list[Secret] = only_field("The names of the tools to take. Leave it empty to take all.")


class OpenApiSettings(TestableWebSettings):
    description_url: WebAddress | None = Field(
        None, title="Address of the description", description="Or upload or paste the description below."
    )
    only: list[Secret] = only_field("The tags or ids of the operations to take. Leave it empty to take all.")


async def _mcp_tools(connection: OpenConnection, _description: bytes | None) -> list[JsonObject] | None:
    from flowstudio.tools.imported import mcp_client

    return await mcp_client.discover(connection)


async def _check_mcp(connection: OpenConnection) -> str:
    from flowstudio.tools.imported import mcp_client

    return await mcp_client.check_connection(connection)


async def _operations(connection: OpenConnection, description: bytes | None) -> list[JsonObject] | None:
    from flowstudio.tools.imported import openapi

    return await openapi.discover(connection, description)


IMPORTING_KINDS = [
    Kind(
        name="openapi",
        title="Web service with an OpenAPI description",
        description="Each of its operations becomes a step with a form of its own.",
        settings=OpenApiSettings,
        secrets=WebSecrets,
        test=http.check_connection,
        harmless=("testPath", "descriptionUrl", "only"),
        check=check_sign_in,
        discover=_operations,
        takes_description=True,
    ),
    Kind(
        name="mcp",
        title="MCP server",
        description="Each of its tools becomes a step, and agents can use them.",
        settings=McpSettings,
        secrets=WebSecrets,
        test=_check_mcp,
        harmless=("only",),
        check=check_sign_in,
        discover=_mcp_tools,
    ),
    Kind(
        name="mcp-local",
        title="MCP server on this machine",
        description="A program that whoever runs Flowstudio has listed.",
        settings=local_servers.LocalSettings,
        secrets=local_servers.LocalSecrets,
        test=_check_mcp,
        harmless=("only",),
        check=local_servers.command_of,
        discover=_mcp_tools,
    ),
]
