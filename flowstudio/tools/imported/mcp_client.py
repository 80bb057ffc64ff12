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
from flowstudio.tools.imported.declarations import MAX_TOOLS, declare, toolset_of
from flowstudio.tools.imported.input_validation import validate
from flowstudio.tools.imported.mcp_http import McpTransport
from flowstudio.tools.imported.schemas import one_line, simplify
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
    tools = await _run_in_session(connection, _list_tools, changes=False)
    return toolset_of(_declaration(tool) for tool in tools if not only or tool.name in only)


async def check_connection(connection: OpenConnection) -> str:
    count = len(await _run_in_session(connection, _list_tools, changes=False))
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
    takes, gives = _floats_to_decimals(tool.input_schema), _floats_to_decimals(tool.output_schema)
    hints = tool.annotations or types.ToolAnnotations()
    no_settings: JsonObject = {"properties": {}, "required": []} if takes.get("properties") == {} else {}
    return declare(
        tool.name,
        title=tool.title or hints.title,
        description=tool.description,
        takes=no_settings | simplify(takes, takes, is_input=True) | {"type": "object"},
        gives=_UNTYPED if gives is None else simplify(gives, gives, is_input=False),
        reads=hints.read_only_hint is True,
        # The SDK repeats such arguments as headers only for a tool that it has listed.
        call={
            "name": tool.name,
            "typed": gives is not None,
            "listFirst": "x-mcp-header" in codec.dumps(takes),
        },
    )


async def perform(connection: OpenConnection, declared: JsonObject, given: Json, call: ToolCall) -> Json:
    spec, arguments = declared["call"], _decimals_to_floats(validate(declared["inputSchema"], given))

    async def use(client: Client) -> types.CallToolResult:
        if spec["listFirst"]:
            await _list_tools(client)
        call.departure.begin()
        return await client.call_tool(spec["name"], arguments)

    result = await _run_in_session(connection, use, changes=not declared["reads"])
    text = "\n".join(filter(None, map(_text_of, result.content)))
    if result.is_error:
        excerpt = one_line(connection.scrub(text), 500)
        message = f"“{declared['title']}” failed" + (f": “{excerpt}”." if excerpt else ".")
        if declared["reads"]:
            raise StepError("step-failed", message)
        # MCP reports a tool that refused and one that crashed half-way in the same way.
        raise StepError("interrupted", message + exchange.IN_DOUBT_SUFFIX)
    data = _floats_to_decimals(result.structured_content)
    if data is None:
        with suppress(codec.UnreadableJsonError):
            data = codec.read(text)
    return data if spec["typed"] else {"text": text, "data": data}


def _text_of(block: Any) -> str | None:
    return getattr(getattr(block, "resource", block), "text", None)


async def _run_in_session(
    connection: OpenConnection, work: Callable[[Client], Awaitable[_Result]], *, changes: bool
) -> _Result:
    http = McpTransport(connection) if connection.kind == "mcp" else None
    results: list[_Result] = []
    began = False
    try:
        async with AsyncExitStack() as stack:
            transport = await _transport(connection, http, stack)
            client = Client(transport, cache=None, validate_tool_results=False)
            await stack.enter_async_context(client)
            began = True
            results.append(await work(client))
    except Exception as error:
        if not results:  # an error while closing the session does not undo its result
            raise _failure(connection, error, http, is_write=began and changes) from None
    return results[0]


async def _transport(connection: OpenConnection, http: McpTransport | None, stack: AsyncExitStack) -> Any:
    if http:
        http_client = await stack.enter_async_context(httpx2.AsyncClient(transport=http, trust_env=False))
        url = connection.settings.base_url
        return streamable_http_client(url, http_client=http_client, max_sse_event_size=MAX_REPLY_BYTES)
    try:
        program, *arguments = local_servers.command_of(connection.settings, connection.secrets)
    except ValueError as error:
        raise StepError("unavailable", str(error)) from None
    server = StdioServerParameters(command=program, args=arguments, env=connection.secrets.variables)
    # Its standard error is discarded, because it may hold secrets.
    return stdio_client(server, errlog=stack.enter_context(open(os.devnull, "w")))


def _failure(
    connection: OpenConnection, error: BaseException, http: McpTransport | None, *, is_write: bool
) -> StepError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    last_error = http.last_error if http else None
    if isinstance(error, StepError):
        return error
    if isinstance(last_error, StepError):
        return last_error
    excerpt = one_line(connection.scrub(str(error)), 300).removesuffix(".") or type(error).__name__
    if is_write and isinstance(error, MCPError) and error.code in _REFUSED:
        cause, in_doubt = f"It refused: “{excerpt}”.", False
    elif last_error:
        cause, in_doubt = str(last_error), last_error.may_have_happened
    else:
        cause, in_doubt = f"It did not answer as an MCP server should: “{excerpt}”.", True
    message = f"The MCP server “{connection.name}” could not be used. {cause}"
    if is_write and in_doubt:
        return StepError("interrupted", message + exchange.IN_DOUBT_SUFFIX)
    return StepError("step-failed", message)


def _floats_to_decimals(value: Any) -> Json:
    if isinstance(value, float):
        return Decimal(repr(value)) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _floats_to_decimals(item) for key, item in value.items()}
    return [_floats_to_decimals(item) for item in value] if isinstance(value, list) else value


def _decimals_to_floats(value: Json) -> Any:
    """The SDK would send a Decimal as text."""
    if isinstance(value, Decimal):
        if Decimal(repr(float(value))) == value:
            return float(value)
        if value == int(value):
            return int(value)
        raise StepError(
            "step-failed", f"{value} has too many digits to send to an MCP server. Round it first."
        )
    if isinstance(value, dict):
        return {key: _decimals_to_floats(item) for key, item in value.items()}
    return [_decimals_to_floats(item) for item in value] if isinstance(value, list) else value
