"""Carries the MCP SDK's requests over Flowstudio's own transport, so that the same rules hold for them."""

from collections.abc import AsyncIterator

import httpx
import httpx2

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.tools.network import authenticated, exchange, oauth
from flowstudio.tools.network.replies import MAX_REPLY_BYTES
from flowstudio.tools.network.transport import GuardedTransport


class McpTransport(httpx2.AsyncBaseTransport):
    """The SDK rewords errors, so `last_error` keeps ours, which says whether the request was sent."""

    def __init__(self, connection: OpenConnection) -> None:
        self._connection = connection
        self._transport = GuardedTransport(keep_alive=False)
        self.last_error: exchange.RequestError | StepError | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        # A notification, such as “cancelled”, must not replace the error of the request before it.
        message = codec.loads(await request.aread()) if request.method == "POST" else {}
        is_request = "id" in message and "method" in message
        try:
            reply = await self._send(request)
            if reply.status_code == 401 and oauth.can_renew(self._connection):
                await reply.aclose()
                await oauth.renew(self._connection)
                reply = await self._send(request)
            if reply.is_redirect:
                await reply.aclose()
                moved = f"It has moved to {reply.headers.get('location', '').partition('?')[0]}."
                raise exchange.RequestError(
                    f"{moved} Change the connection's address.", may_have_happened=True
                )
        except (exchange.RequestError, StepError) as error:
            self.last_error = error if is_request else self.last_error
            raise httpx2.ConnectError("The message was not delivered.") from None
        if is_request:
            self.last_error = exchange.status_error(self._host, reply) if reply.is_error else None
        # Without Content-Encoding, since a packed reply could unpack to any size.
        headers = [(name, value) for name, value in reply.headers.raw if name.lower() != b"content-encoding"]
        return httpx2.Response(reply.status_code, headers=headers, stream=_Body(reply, self))

    @property
    def _host(self) -> str:
        return httpx.URL(self._connection.settings.base_url).host

    async def _send(self, request: httpx2.Request) -> httpx.Response:
        connection = self._connection
        url = httpx.URL(connection.settings.base_url, params=connection.secrets.query or None)
        headers = httpx.Headers(request.headers.raw, encoding="utf-8")
        headers.update(httpx.Headers(connection.settings.plain_headers, encoding="utf-8"))
        headers.update(httpx.Headers(await authenticated.secret_headers(connection), encoding="utf-8"))
        headers["Accept-Encoding"] = "identity"
        outgoing = httpx.Request(request.method, url, headers=headers, content=await request.aread())
        outgoing.extensions["timeout"] = {"connect": exchange.CONNECT_SECONDS}
        with exchange.translate_errors(self._host):
            return await self._transport.handle_async_request(outgoing)

    async def aclose(self) -> None:
        await self._transport.aclose()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, reply: httpx.Response, transport: McpTransport) -> None:
        self._reply, self._transport = reply, transport

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        try:
            async for chunk in self._reply.aiter_raw():
                if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                    message = f"Its reply is larger than the limit of {MAX_REPLY_BYTES // 1_000_000} MB."
                    self._transport.last_error = exchange.RequestError(message, may_have_happened=True)
                    raise httpx2.ReadError(message)
                yield chunk
        except httpx.TransportError:
            raise httpx2.ReadError("The connection broke.") from None

    async def aclose(self) -> None:
        await self._reply.aclose()
