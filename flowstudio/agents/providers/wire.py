"""The HTTP under the providers' clients: where it may go, what it sends, and how replies are normalised."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from ipaddress import ip_network
from typing import Any

import httpx
import httpx2

from flowstudio.connections.kinds import OpenConnection
from flowstudio.tools.network.addresses import Address, may_connect
from flowstudio.tools.network.transport import GuardedTransport, PrivateAddressError

MAX_REPLY_BYTES = 64 * 1024 * 1024  # a stream spends some 250 bytes on each token
_CONNECT_SECONDS = 10

# The clients add headers from the environment, keys among them. Only these pass.
_FORWARDED_HEADERS = {"host", "accept", "content-type", "content-length", "anthropic-beta"}
_CHAT_END = re.compile(rb'data: ?\[DONE\]|"finish_reason": ?"\w')
_END_OF_STREAM = {
    "completions": _CHAT_END,
    "messages": re.compile(rb'"message_stop"'),
    "responses": re.compile(rb'"response\.(completed|incomplete|failed)"'),
}
_OWN_NETWORKS = [ip_network(network) for network in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]


class WireError(httpx2.TransportError):
    """Its message finishes the sentence "The model server …"."""


def may_serve_models(host: str, address: Address, port: int) -> bool:
    """An admin typed this address and no flow can change it, so it may be this machine or its network."""
    own = address.is_loopback or any(address in network for network in _OWN_NETWORKS)
    return own or may_connect(host, address, port)


def http_client(connection: OpenConnection) -> httpx2.AsyncClient:
    """It waits for a reply as long as its caller does."""
    timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
    return httpx2.AsyncClient(transport=_Transport(connection), timeout=timeout, trust_env=False)


def base_url(connection: OpenConnection) -> str:
    """Admins paste the address with and without the part that the clients add."""
    added = "/v1" if connection.kind == "anthropic" else "/chat/completions"
    return str(connection.settings.base_url).rstrip("/").removesuffix(added)


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, connection: OpenConnection) -> None:
        self._headers = {"user-agent": "Flowstudio", "accept-encoding": "identity"}
        key = connection.secrets.api_key
        if connection.kind == "anthropic":
            self._headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}
        elif key:
            self._headers["authorization"] = f"Bearer {key}"
        self._transport = GuardedTransport(keep_alive=True, allows=may_serve_models)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        passed = {name: value for name, value in request.headers.items() if name in _FORWARDED_HEADERS}
        outgoing = httpx.Request(
            request.method,
            str(request.url),
            headers={**passed, **self._headers},
            content=await request.aread(),
            extensions={"timeout": request.extensions.get("timeout", {})},
        )
        with _explained():
            reply = await self._transport.handle_async_request(outgoing)
        body = _Body(reply)
        if reply.status_code == 200 and request.method == "POST":
            body = _Events(reply, _END_OF_STREAM[request.url.path.rpartition("/")[2]])
        dropped = ("content-length", "content-encoding", "set-cookie")
        headers = [(name, value) for name, value in reply.headers.raw if name.decode().lower() not in dropped]
        return httpx2.Response(reply.status_code, headers=headers, stream=body)

    async def aclose(self) -> None:
        await self._transport.aclose()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except PrivateAddressError:
        raise WireError("is at a reserved address, which may not be called") from None
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        cause = " (its certificate was not accepted)" if "CERTIFICATE" in str(error) else ""
        raise WireError(f"could not be reached{cause}") from None
    except httpx.RequestError:
        raise WireError("broke off before its reply was complete") from None


class _Body(httpx2.AsyncByteStream):
    def __init__(self, reply: httpx.Response) -> None:
        self._reply = reply

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        with _explained():
            async for chunk in self._reply.aiter_bytes():
                if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                    raise WireError(f"sent a reply of more than {MAX_REPLY_BYTES >> 20} MB")
                yield chunk

    async def aclose(self) -> None:
        await self._reply.aclose()


class _Events(_Body):
    """Server-sent events up to their proper end. The clients would take half a reply for a whole one."""

    def __init__(self, reply: httpx.Response, end: re.Pattern[bytes]) -> None:
        super().__init__(reply)
        self._end = end

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks = super().__aiter__()
        recent = b""
        ended = False
        async for chunk in chunks:
            if not recent.strip() and chunk.lstrip().startswith((b"{", b"<")):
                whole = chunk + b"".join([more async for more in chunks])
                yield _as_event(whole if self._end is _CHAT_END else b"")
                return
            recent = recent[-64:] + chunk
            ended = ended or bool(self._end.search(recent))
            yield chunk
        if not ended:
            raise WireError("broke off before its reply was complete")
        yield b"\n\n"


def _as_event(whole: bytes) -> bytes:
    """A chat completion from a server that ignores `stream`, as a stream of one event."""
    try:
        completion = json.loads(whole)
        if not completion.get("error"):
            completion["choices"] = [_as_delta(completion["choices"][0])]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise WireError("answered with something that is not a model's reply") from None
    return b"data: " + json.dumps(completion).encode() + b"\n\ndata: [DONE]\n\n"


def _as_delta(choice: dict[str, Any]) -> dict[str, Any]:
    message = choice["message"]
    for index, call in enumerate(message.get("tool_calls") or []):
        call["index"] = index
        if not isinstance(arguments := call["function"].get("arguments"), str | None):
            call["function"]["arguments"] = json.dumps(arguments)
    return {"index": 0, "delta": message, "finish_reason": choice.get("finish_reason") or "stop"}
