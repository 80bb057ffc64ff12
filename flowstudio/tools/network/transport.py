"""An httpx transport that connects only where the private-address rule allows."""

import asyncio
import socket
import ssl
from collections.abc import Callable, Iterable
from functools import cache
from ipaddress import ip_address

import httpcore
import httpx

from flowstudio.tools.network.addresses import Address, may_connect

# Shorter than servers keep an idle connection, so that one is seldom closed just as we use it.
_KEEP_ALIVE_SECONDS = 1.0
_IDLE_CONNECTIONS = 20

Rule = Callable[[str, Address, int], bool]


class PrivateAddressError(Exception):
    pass


async def resolve(host: str, port: int) -> list[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(one[4][0]) for one in found))


async def connect(address: Address, port: int, timeout: float | None) -> httpcore.AsyncNetworkStream:
    backend: httpcore.AsyncNetworkBackend = httpcore.AnyIOBackend()
    return await backend.connect_tcp(str(address), port, timeout)


class _GuardedBackend(httpcore.AsyncNetworkBackend):
    """Resolves once and connects to what it judged, so a name that changes its answer gains nothing.

    TLS starts above this layer, and so is still verified against the name.
    """

    def __init__(self, allows: Rule) -> None:
        self._allows = allows

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            addresses = await asyncio.wait_for(resolve(host, port), timeout)
        except (OSError, UnicodeError):
            raise httpcore.ConnectError("no such host was found") from None
        allowed = [address for address in addresses if self._allows(host, address, port)]
        if not allowed:
            raise PrivateAddressError(host)
        share = timeout and timeout / min(len(allowed), 3)
        for address in allowed[:-1]:
            try:
                return await connect(address, port, share)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return await connect(allowed[-1], port, share)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class GuardedTransport(httpx.AsyncHTTPTransport):
    """Uses no proxy, keeps no cookie, follows no redirect and never tries again."""

    def __init__(self, *, keep_alive: bool, allows: Rule = may_connect) -> None:
        # httpx has no argument for a network backend, so its pool is built here.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=_tls(),
            max_connections=None,
            max_keepalive_connections=_IDLE_CONNECTIONS if keep_alive else 0,
            keepalive_expiry=_KEEP_ALIVE_SECONDS,
            network_backend=_GuardedBackend(allows),
        )
