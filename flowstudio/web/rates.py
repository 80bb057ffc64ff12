"""The request rate of each token, login and anonymous address, counted in this process's memory.

A token or login gets an allowance of its own once it has been `recognise`d. Until then it draws on its
address's, so that making credentials up gains nothing.
"""

from collections.abc import Hashable
from contextlib import suppress
from ipaddress import IPv6Address
from math import ceil
from time import monotonic

from django.conf import settings
from django.http import parse_cookie

from flowstudio.web.asgi_replies import TRY_AGAIN_LATER, Application, Message, Receive, Send, send_problem
from flowstudio.web.limits import BURST_SECONDS, MAX_CALLERS_COUNTED
from flowstudio.web.problems import Problem

_recognised: set[int] = set()


def recognise(credential: str | None) -> None:
    """For a token or session key that has just proved good."""
    if len(_recognised) >= MAX_CALLERS_COUNTED:
        _recognised.clear()
    if credential:
        _recognised.add(hash(credential))


class Meter:
    """A leaky bucket for each caller, kept as the one moment at which it will be empty."""

    def __init__(self, rate: float, burst_seconds: int = BURST_SECONDS) -> None:
        self.rate = rate
        self._burst_seconds = burst_seconds
        self._empty_at: dict[Hashable, float] = {}

    def count(self, caller: Hashable, now: float) -> float:
        """Gives 0, or else counts nothing and gives the seconds until there is room."""
        empty_at = max(self._empty_at.get(caller, now), now) + 1 / self.rate
        if (wait := empty_at - now - self._burst_seconds) > 1e-6:
            return wait
        if len(self._empty_at) >= MAX_CALLERS_COUNTED:
            self._empty_at.clear()
        self._empty_at[caller] = empty_at
        return 0


class RateLimited:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._known = Meter(settings.RATE_LIMIT)
        self._anonymous = Meter(settings.ANONYMOUS_RATE_LIMIT)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # A flood from the address of a health probe must not get the server restarted.
        if scope["type"] == "lifespan" or scope["path"] == "/healthz":
            await self._application(scope, receive, send)
        elif refusal := self._count(scope):
            await send_problem(scope, send, refusal)
        elif scope["type"] == "websocket":
            await self._count_messages(scope, receive, send)
        else:
            await self._application(scope, receive, send)

    def _count(self, scope: Message) -> Problem | None:
        credential = hash(_credential(dict(scope["headers"])))
        if credential in _recognised:
            meter, wait = self._known, self._known.count(credential, monotonic())
        else:
            network = network_of(scope["client"][0] if scope.get("client") else "")
            meter, wait = self._anonymous, self._anonymous.count(network, monotonic())
        if not wait:
            return None
        caller = "token or login" if meter is self._known else "address, without a login"
        detail = f"Too many requests. The limit is {meter.rate:,} a second for one {caller}."
        return Problem(429, detail, retry_after=ceil(wait))

    async def _count_messages(self, scope: Message, receive: Receive, send: Send) -> None:
        closed = False

        async def counted() -> Message:
            nonlocal closed
            message = await receive()
            if message["type"] != "websocket.receive" or not (refusal := self._count(scope)):
                return message
            with suppress(OSError):  # the caller may have gone already
                await while_open(
                    {"type": "websocket.close", "code": TRY_AGAIN_LATER, "reason": refusal.detail}
                )
            closed = True
            return {"type": "websocket.disconnect", "code": TRY_AGAIN_LATER}

        async def while_open(message: Message) -> None:
            nonlocal closed
            if not closed:
                closed = message["type"] == "websocket.close"
                await send(message)

        await self._application(scope, counted, while_open)


def _credential(headers: dict[bytes, bytes]) -> str | None:
    scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)


def network_of(address: str) -> str:
    """An IPv6 subscriber has a whole /64."""
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            return str(parsed.ipv4_mapped) if parsed.ipv4_mapped else parsed.packed[:8].hex()
    return address[:50]
