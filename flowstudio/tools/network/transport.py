"""An httpx transport that connects only where the private-address rule allows."""

import asyncio
import os
import socket
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from ipaddress import ip_address
from typing import cast

import httpcore
import httpx

from flowstudio.tools.network.addresses import Address, may_connect
from flowstudio.tools.network.stream import Stream

# Shorter than servers keep an idle connection, so that one is seldom closed just as we use it.
_KEEP_ALIVE_SECONDS = 1.0
_IDLE_CONNECTIONS = 20

Rule = Callable[[str, Address, int], bool]
_Connection = httpcore.AsyncHTTP11Connection


class PrivateAddressError(Exception):
    pass


async def resolve(host: str, port: int) -> list[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(address[0]) for *_, address in found))


async def connect(address: Address, port: int, tls_name: str | None) -> Stream:
    """With `tls_name`, by TLS, and the certificate must be for that name."""
    tls = _tls() if tls_name else None
    loop = asyncio.get_running_loop()
    _, stream = await loop.create_connection(Stream, str(address), port, ssl=tls, server_hostname=tls_name)
    return stream


@cache
def _tls() -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    context.set_alpn_protocols(["http/1.1"])
    return context


class GuardedTransport(httpx.AsyncBaseTransport):
    """Uses no proxy, keeps no cookie, follows no redirect and never tries again."""

    def __init__(self, *, keep_alive: bool, allows: Rule = may_connect) -> None:
        self._allows = allows
        self._max_idle = _IDLE_CONNECTIONS if keep_alive else 0
        self._idle: list[_Connection] = []  # the oldest first

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        origin = target.origin
        connection = await self._reuse(origin)
        if connection is None:
            stream = await self._connect(origin, request.extensions.get("timeout", {}).get("connect"))
            connection = _Connection(origin, stream, _KEEP_ALIVE_SECONDS)
        sent = httpcore.Request(
            request.method,
            target,
            headers=request.headers.raw,
            content=cast(AsyncIterable[bytes], request.stream),
            extensions=request.extensions,
        )
        try:
            with _as_httpx_errors():
                reply = await connection.handle_async_request(sent)
        except BaseException:
            await connection.aclose()
            raise
        body = _Body(reply, partial(self._release, connection))
        return httpx.Response(reply.status, headers=reply.headers, stream=body, extensions=reply.extensions)

    async def aclose(self) -> None:
        self._max_idle = 0
        while self._idle:
            await self._idle.pop().aclose()

    async def _reuse(self, origin: httpcore.Origin) -> _Connection | None:
        for connection in self._idle[::-1]:
            if connection.can_handle_request(origin):
                self._idle.remove(connection)
                if not connection.has_expired():
                    return connection
                await connection.aclose()
        return None

    async def _release(self, connection: _Connection) -> None:
        if connection.is_idle():
            self._idle.append(connection)
        else:
            await connection.aclose()
        while self._idle and (len(self._idle) > self._max_idle or self._idle[0].has_expired()):
            await self._idle.pop(0).aclose()

    async def _connect(self, origin: httpcore.Origin, timeout: float | None) -> Stream:
        """Resolves once and connects to what it judged, so a name that changes its answer gains nothing."""
        host, port = origin.host.decode(), origin.port
        try:
            async with asyncio.timeout(timeout):
                addresses = await resolve(host, port)
        except (OSError, UnicodeError):
            raise httpx.ConnectError("no such host was found") from None
        allowed = [address for address in addresses if self._allows(host, address, port)]
        failure: Exception = PrivateAddressError(host)
        for address in allowed:
            try:
                async with asyncio.timeout(timeout and timeout / min(len(allowed), 3)):
                    return await connect(address, port, host if origin.scheme == b"https" else None)
            except TimeoutError:
                failure = httpx.ConnectTimeout("")
            except ssl.SSLError as error:
                failure = httpx.ConnectError(str(error))
            except OSError as error:
                failure = httpx.ConnectError(os.strerror(error.errno) if error.errno else "it hung up")
        raise failure


class _Body(httpx.AsyncByteStream):
    def __init__(self, reply: httpcore.Response, on_close: Callable[[], Awaitable[None]]) -> None:
        self._reply = reply
        self._on_close = on_close

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._reply.aiter_stream():
                yield chunk

    async def aclose(self) -> None:
        try:
            await self._reply.aclose()
        finally:
            await self._on_close()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except (httpcore.TimeoutException, httpcore.NetworkError, httpcore.ProtocolError) as error:
        raise getattr(httpx, type(error).__name__)(str(error)) from error  # the two libraries name them alike
