"""`http.request`: a call to a web service."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from flowstudio.connections.kinds import Kind, OpenConnection, register
from flowstudio.language.rules import normal_method
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.declaration import ToolCall, ToolData, connection_field, outside_tool
from flowstudio.tools.network.headers import validate_headers
from flowstudio.tools.network.web_settings import TestableWebSettings, WebSecrets, check_sign_in

_EXCHANGE = "flowstudio.tools.network.exchange"


class WebRequest(ToolData):
    url: str = Field(
        title="Web address",
        description="Starts with https:// or http://. With a connection, only the rest.",
        json_schema_extra={"holdsAddress": True},
    )
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"], BeforeValidator(normal_method)
    ] = Field("GET", title="Method", description="GET reads something. POST sends or creates something.")
    query: JsonObject | None = Field(
        None, title="Address parameters", description="Named values added to the end of the address."
    )
    headers: Annotated[JsonObject, AfterValidator(validate_headers)] | None = Field(
        None, title="Headers", description="Extra details that the service asks for."
    )
    body: Json = Field(
        None,
        alias="json",
        title="Data to send",
        description="Each value under the name that the service expects. It is sent as JSON.",
        json_schema_extra={"usually": "object"},
    )
    connection: str | None = connection_field(
        "http", description="Signs in to the service with what an admin saved.", optional=True
    )


class WebReply(ToolData):
    status: int = Field(title="Status code", description="200 means that all went well.", examples=[200])
    body: Json = Field(title="Reply", description="What the service answered.")
    headers: dict[str, str] = Field(title="Headers", description="Their names are in lower case.")


def _repeatable(given: Json) -> bool:
    return isinstance(given, dict) and normal_method(given.get("method")) in (None, "GET", "HEAD")


async def _request(request: WebRequest, call: ToolCall) -> WebReply:
    from flowstudio.tools.network import authenticated, exchange  # httpx is slow to import

    headers = {name: spell(value) for name, value in (request.headers or {}).items() if value is not None}
    query = request.query or {}
    spec = authenticated.RequestSpec(request.method, request.url, query, headers, request.body, call.key)
    repeatable = _repeatable({"method": request.method})
    if request.connection is None:
        send = partial(exchange.send, exchange.build_request(*spec))
    else:
        send = partial(authenticated.send, await call.open(request.connection, "http"), spec)
    reply = await send(repeatable=repeatable, timeout_ms=call.timeout_ms, on_send=call.departure.begin)
    return WebReply(status=reply.status, headers=reply.headers, body=reply.body)


async def check_connection(connection: OpenConnection) -> str:
    from flowstudio.tools.network import authenticated

    return await authenticated.check_connection(connection)


async def _close() -> None:
    if exchange := sys.modules.get(_EXCHANGE):
        await exchange.close()


def _warnings(written: JsonObject) -> Iterator[tuple[str, str]]:
    if type(url := written.get("url")) is str and url and not written.get("connection"):
        # Only the text before the first value can be judged.
        start, has_value, _ = url.strip().lower().partition("{{")
        schemes = ("https://", "http://")
        if not any(
            start.startswith(scheme) or (has_value and scheme.startswith(start)) for scheme in schemes
        ):
            yield "url", "Start the web address with https://, or choose a connection."
    if normal_method(written.get("method")) in (None, "GET", "HEAD") and written.get("json") not in (
        None,
        {},
    ):
        yield "method", "There is data to send, but this method only reads. Choose POST."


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
        warnings=_warnings,
        reports_departure=True,
    )
]

register(
    Kind(
        name="http",
        title="Web service",
        description="For the step “Call a web service”.",
        settings=TestableWebSettings,
        secrets=WebSecrets,
        test=check_connection,
        harmless=("testPath",),
        check=check_sign_in,
    )
)
