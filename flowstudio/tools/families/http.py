"""`http.request`: a call to a web service."""

import re
import sys
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
# These say where a request goes and where it ends, so a wrong one could hide a second request.
_SET_BY_US = {"host", "content-length", "transfer-encoding", "connection", "upgrade"}
_EXCHANGE = "flowstudio.tools.network.exchange"


def _upper(method: Json) -> Json:
    return method.strip().upper() if isinstance(method, str) else method


def _sendable(headers: JsonObject) -> JsonObject:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f"has “{name}”, which cannot be the name of a header")
        if name.lower() in _SET_BY_US:
            raise ValueError(f"has “{name}”, which Flowstudio sets by itself")
        if _CONTROL.search(spell(value)):
            raise ValueError(f"has a line break or another control character in “{name}”")
    return headers


def _no_connections(_name: Json) -> None:
    raise ValueError("cannot be used, since there are no saved connections. Give the full web address")


class WebRequest(ToolData):
    url: str = Field(title="Web address", description="Where to send it, starting with https:// or http://.")
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"], BeforeValidator(_upper)
    ] = Field("GET", title="Method", description="GET reads something. POST sends or creates something.")
    query: JsonObject | None = Field(
        None, title="Address parameters", description="Named values added to the end of the address."
    )
    headers: Annotated[JsonObject, AfterValidator(_sendable)] | None = Field(
        None, title="Headers", description="Extra details that the service asks for."
    )
    body: Json = Field(None, alias="json", title="Data to send", description="Sent as JSON.")
    connection: SkipJsonSchema[Annotated[Json, AfterValidator(_no_connections)]] = Field(
        None, title="Connection"
    )


class WebReply(ToolData):
    status: int = Field(title="Status code", description="200 means that all went well.", examples=[200])
    headers: dict[str, str] = Field(title="Headers", description="Their names are in lower case.")
    body: Json = Field(title="Reply", description="What the service answered.")


def _repeatable(given: Json) -> bool:
    return isinstance(given, dict) and _upper(given.get("method")) in (None, "GET", "HEAD")


async def _request(request: WebRequest, call: ToolCall) -> WebReply:
    from flowstudio.tools.network import exchange  # httpx is slow to import

    headers = {name: spell(value) for name, value in (request.headers or {}).items() if value is not None}
    status, reply_headers, body = await exchange.send(
        exchange.prepare(request.method, request.url, request.query or {}, headers, request.body, call.key),
        repeatable=_repeatable({"method": request.method}),
        timeout_ms=call.timeout_ms,
    )
    return WebReply(status=status, headers=reply_headers, body=body)


async def _close() -> None:
    if exchange := sys.modules.get(_EXCHANGE):
        await exchange.close()


TOOLS = [
    outside_tool(
        name="http.request",
        title="Call a web service",
        description="Sends a request to another system and keeps its reply.",
        takes=WebRequest,
        gives=WebReply,
        work=_request,
        repeatable=_repeatable,
        close=_close,
    )
]
