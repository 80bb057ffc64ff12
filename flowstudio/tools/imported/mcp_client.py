"""An MCP server's tools, through the official SDK. Each call has a session of its own."""

import math
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from decimal import Decimal
from typing import Any, TypeVar

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import ToolCall
from flowstudio.tools.imported import local_servers
from flowstudio.tools.imported.declaring import MAX_TOOLS, declare, toolset_of
from flowstudio.tools.imported.fitting import fitted
from flowstudio.tools.imported.mcp_http import Carrier
from flowstudio.tools.imported.schemas import line_of, simplified
from flowstudio.tools.network import exchange, oauth
from flowstudio.tools.network.replies import MAX_REPLY_BYTES

_Result = TypeVar("_Result")
_REFUSED = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)
_UNTYPED = {
    "type": "object",
    "properties": {
        "text": {"title": "Text", "type": "string"},
        "data": {"title": "Data", "description": "The same as values, where the text is JSON."},
    },
    "required": ["text", "data"],
}


async def discover(connection: OpenConnection) -> list[JsonObject] | None:
    if connection.kind == "mcp" and oauth.awaits_sign_in(connection):
        return None
    only = set(connection.settings.only)
    tools = await _in_session(connection, _list_tools, changes=False)
    return toolset_of(_declaration(tool) for tool in tools if not only or tool.name in only)


async def try_out(connection: OpenConnection) -> str:
    count = len(await _in_session(connection, _list_tools, changes=False))
    return f"The server answered, and has {count} {'tool' if count == 1 else 'tools'}."


async def _list_tools(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_TOOLS):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _declaration(tool: types.Tool) -> JsonObject:
    takes, gives = _exact(tool.input_schema), _exact(tool.output_schema)
    hints = tool.annotations or types.ToolAnnotations()
    no_settings: JsonObject = {"properties": {}, "required": []} if takes.get("properties") == {} else {}
    return declare(
        tool.name,
        title=tool.title or hints.title,
        description=tool.description,
        takes=no_settings | simplified(takes, takes, given=True) | {"type": "object"},
        gives=_UNTYPED if gives is None else simplified(gives, gives, given=False),
        reads=hints.read_only_hint is True,
        # The SDK repeats such arguments as headers only for a tool that it has listed.
        call={
            "name": tool.name,
            "typed": gives is not None,
            "listFirst": "x-mcp-header" in codec.dumps(takes),
        },
    )


async def perform(connection: OpenConnection, declared: JsonObject, given: Json, call: ToolCall) -> Json:
    how, arguments = declared["call"], _for_the_sdk(fitted(declared["inputSchema"], given))

    async def use(client: Client) -> types.CallToolResult:
        if how["listFirst"]:
            await _list_tools(client)
        call.departure.begin()
        return await client.call_tool(how["name"], arguments)

    result = await _in_session(connection, use, changes=not declared["reads"])
    text = "\n".join(filter(None, map(_text_of, result.content)))
    if result.is_error:
        said = line_of(connection.scrub(text), 500)
        message = f"“{declared['title']}” failed" + (f": “{said}”." if said else ".")
        if declared["reads"]:
            raise StepError("step-failed", message)
        # MCP reports a tool that refused and one that crashed half-way in the same way.
        raise StepError("interrupted", message + exchange.IN_DOUBT)
    data = _exact(result.structured_content)
    if data is None:
        with suppress(codec.UnreadableJsonError):
            data = codec.read(text)
    return data if how["typed"] else {"text": text, "data": data}


def _text_of(block: Any) -> str | None:
    return getattr(getattr(block, "resource", block), "text", None)


async def _in_session(
    connection: OpenConnection, work: Callable[[Client], Awaitable[_Result]], *, changes: bool
) -> _Result:
    carrier = Carrier(connection) if connection.kind == "mcp" else None
    results: list[_Result] = []
    began = False
    try:
        async with AsyncExitStack() as stack:
            transport = await _transport(connection, carrier, stack)
            client = Client(transport, cache=None, validate_tool_results=False)
            await stack.enter_async_context(client)
            began = True
            results.append(await work(client))
    except Exception as error:
        if not results:  # a session that ends badly takes nothing from its result
            raise _failure(connection, error, carrier, at_stake=began and changes) from None
    return results[0]


async def _transport(connection: OpenConnection, carrier: Carrier | None, stack: AsyncExitStack) -> Any:
    if carrier:
        http = await stack.enter_async_context(httpx2.AsyncClient(transport=carrier, trust_env=False))
        url = connection.settings.base_url
        return streamable_http_client(url, http_client=http, max_sse_event_size=MAX_REPLY_BYTES)
    try:
        program, *arguments = local_servers.command_of(connection.settings, connection.secrets)
    except ValueError as error:
        raise StepError("unavailable", str(error)) from None
    server = StdioServerParameters(command=program, args=arguments, env=connection.secrets.variables)
    # What it writes there may hold its secrets.
    return stdio_client(server, errlog=stack.enter_context(open(os.devnull, "w")))


def _failure(
    connection: OpenConnection, error: BaseException, carrier: Carrier | None, *, at_stake: bool
) -> StepError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    trouble = carrier.trouble if carrier else None
    if isinstance(error, StepError):
        return error
    if isinstance(trouble, StepError):
        return trouble
    said = line_of(connection.scrub(str(error)), 300).removesuffix(".") or type(error).__name__
    if at_stake and isinstance(error, MCPError) and error.code in _REFUSED:
        cause, in_doubt = f"It refused: “{said}”.", False
    elif trouble:
        cause, in_doubt = str(trouble), trouble.may_have_happened
    else:
        cause, in_doubt = f"It did not answer as an MCP server should: “{said}”.", True
    message = f"The MCP server “{connection.name}” could not be used. {cause}"
    if at_stake and in_doubt:
        return StepError("interrupted", message + exchange.IN_DOUBT)
    return StepError("step-failed", message)


def _exact(value: Any) -> Json:
    if isinstance(value, float):
        return Decimal(repr(value)) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _exact(item) for key, item in value.items()}
    return [_exact(item) for item in value] if isinstance(value, list) else value


def _for_the_sdk(value: Json) -> Any:
    """It would send a Decimal as text."""
    if isinstance(value, Decimal):
        if Decimal(repr(float(value))) == value:
            return float(value)
        if value == int(value):
            return int(value)
        raise StepError(
            "step-failed", f"{value} has too many digits to send to an MCP server. Round it first."
        )
    if isinstance(value, dict):
        return {key: _for_the_sdk(item) for key, item in value.items()}
    return [_for_the_sdk(item) for item in value] if isinstance(value, list) else value
