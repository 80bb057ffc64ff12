"""One request and its redirects, and what a failure says about whether it happened."""

import asyncio
import base64
from collections.abc import Callable, Collection, Iterator
from contextlib import aclosing, contextmanager
from typing import NamedTuple
from urllib.parse import quote, urlencode
from weakref import WeakKeyDictionary

import httpx

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.network import replies
from flowstudio.tools.network.transport import GuardedTransport, PrivateAddressError

MAX_REDIRECTS = 5
CONNECT_SECONDS = 15
_OUR_HEADERS = {
    "Accept": "application/json, */*;q=0.8",
    "Accept-Encoding": "gzip",
    "User-Agent": "Flowstudio",
}
IN_DOUBT = " Nobody knows whether the request was carried out."

# Connections belong to the loop that opened them.
_transports: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[bool, GuardedTransport]] = WeakKeyDictionary()


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: Json


class Content(NamedTuple):
    """A body that is not sent as plain JSON."""

    media_type: str
    data: bytes


class Failure(Exception):
    def __init__(self, message: str, *, may_have_happened: bool, status: int | None = None) -> None:
        super().__init__(message)
        self.may_have_happened = may_have_happened
        self.status = status


class RefusedError(StepError):
    """The address that was asked said no."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("step-failed", message)
        self.status = status


def prepare(
    method: str,
    address: str,
    query: JsonObject,
    headers: dict[str, str],
    body: Json | Content,
    key: str | None,
) -> httpx.Request:
    try:
        url = _with_query(_web_address(address.strip()), query)
    except (httpx.InvalidURL, ValueError) as error:
        raise StepError("step-failed", f"The web address cannot be used: {error}") from None
    sent = httpx.Headers(_OUR_HEADERS, encoding="utf-8")
    if key is not None:
        sent["Idempotency-Key"] = quote(key, safe=":/#@=,")
    if url.userinfo:
        sent["Authorization"] = basic(url.username, url.password)
    if body is not None:
        body = body if isinstance(body, Content) else Content("application/json", codec.dumps(body).encode())
        sent["Content-Type"] = body.media_type
    for name, value in headers.items():
        sent[name] = value.strip(" \t")
    return httpx.Request(method, url, headers=sent, content=None if body is None else body.data)


def basic(name: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


def form_of(values: JsonObject) -> Content:
    return Content("application/x-www-form-urlencoded", _encoded(values))


def _web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    url = base.join(text) if base else httpx.URL(text)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("it must start with https:// or http://, followed by a host.")
    if url.port is not None and not 0 < url.port < 65_536:
        raise ValueError("its port must be between 1 and 65535.")
    return url


def _with_query(url: httpx.URL, query: JsonObject) -> httpx.URL:
    """What the address already holds stays byte for byte, since it may be signed."""
    added = _encoded(query)
    return url.copy_with(query=b"&".join(filter(None, (url.query, added)))) if added else url


def _encoded(values: JsonObject) -> bytes:
    pairs = [
        (name, spell(one))
        for name, value in values.items()
        for one in (value if isinstance(value, list) else [value])
        if one is not None
    ]
    return urlencode(pairs, quote_via=quote).encode()


async def send(
    request: httpx.Request,
    *,
    repeatable: bool,
    timeout_ms: int,
    scrub: Callable[[str], str] = str,
    withheld: Collection[str] = (),
    as_bytes: bool = False,
    on_send: Callable[[], None] | None = None,
) -> Reply:
    """`scrub` cleans a refusal before it is cut short. The `withheld` headers follow no redirect.

    `on_send` is called once the connection stands, just before a request that is not repeatable is written.
    """

    async def trace(event: str, _details: object) -> None:
        if on_send and event.endswith(".send_request_headers.started"):
            on_send()

    if not repeatable:
        request.extensions["trace"] = trace
    redirected = False
    try:
        async with asyncio.timeout(timeout_ms / 1000):
            for _ in range(MAX_REDIRECTS + 1):
                # A kept connection may be closed just as it is used, which would put a payment in doubt.
                outcome = await _hop(request, _transport(keep_alive=repeatable), scrub, as_bytes)
                if isinstance(outcome, Reply):
                    return outcome
                request, redirected = outcome, True
                for name in withheld:
                    request.headers.pop(name, None)
            raise Failure(f"The service redirected more than {MAX_REDIRECTS} times.", may_have_happened=True)
    except TimeoutError:
        raise StepError("timeout", f"{request.url.host} did not answer in time.") from None
    except Failure as failure:
        message = str(failure)
        if redirected and withheld and failure.status in (401, 403):
            message += " It had redirected, and a connection's secrets never follow a redirect."
        # A service often acts first and then redirects to a receipt, so nothing after that is a clear no.
        if not repeatable and (redirected or failure.may_have_happened):
            raise StepError("interrupted", f"{message}{IN_DOUBT}") from None
        if failure.status and not redirected:
            raise RefusedError(failure.status, message) from None
        raise StepError("step-failed", message) from None


async def _hop(
    request: httpx.Request, transport: GuardedTransport, scrub: Callable[[str], str], as_bytes: bool
) -> Reply | httpx.Request:
    # Messages name only the host: the rest of an address may hold a secret.
    host = request.url.host
    request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
    with failures_named(host):
        async with aclosing(await transport.handle_async_request(request)) as reply:
            if reply.has_redirect_location:
                return _redirected(request, reply)
            if reply.status_code >= 400:
                raise refusal(host, reply, await replies.read_excerpt(reply, scrub))
            read = replies.read_bytes if as_bytes else replies.read_body
            return Reply(reply.status_code, dict(reply.headers), await read(reply))


@contextmanager
def failures_named(host: str) -> Iterator[None]:
    try:
        yield
    except PrivateAddressError:
        raise Failure(
            f"{host} is on a private network, which flows may not call. "
            "Whoever runs Flowstudio can allow it in FLOWSTUDIO_PRIVATE_HOSTS.",
            may_have_happened=False,
        ) from None
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        cause = str(error).rstrip(".") or "it did not answer"
        raise Failure(f"Could not connect to {host}: {cause}.", may_have_happened=False) from None
    except (httpx.TransportError, OSError):
        message = f"The connection to {host} broke before its reply was complete."
        raise Failure(message, may_have_happened=True) from None
    except replies.UnreadableReplyError as error:
        raise Failure(f"The reply from {host} {error}", may_have_happened=True) from None


def refusal(host: str, reply: httpx.Response, excerpt: str = "") -> Failure:
    status = reply.status_code
    named = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    message = f"{host} answered {named}" + (f": “{excerpt}”." if excerpt else ".")
    # A server can fail after it has acted. Proxies also answer 503 when they lose a request that they have
    # passed on, so only a 503 that asks for another try shows that nothing was done.
    declined = status < 500 or status == 501 or (status == 503 and "retry-after" in reply.headers)
    return Failure(message, may_have_happened=not declined, status=status)


def _redirected(request: httpx.Request, reply: httpx.Response) -> httpx.Request:
    old = request.url
    try:
        new = _web_address(reply.headers["location"], old)
    except (httpx.InvalidURL, ValueError):
        message = f"{old.host} redirected to something that is no web address."
        raise Failure(message, may_have_happened=True) from None
    reads = request.method in ("GET", "HEAD")
    if not reads and reply.status_code not in (302, 303):
        raise Failure(
            f"{old.host} says that the address has moved to {new.scheme}://{new.netloc.decode()}{new.path}. "
            f"A {request.method} is never sent twice, so change the step's web address.",
            may_have_happened=True,
        )
    headers = httpx.Headers(_OUR_HEADERS)
    if _same_service(old, new):  # any header that an author wrote may be a credential
        headers = request.headers.copy()
        for name in ("Host", "Content-Length", "Content-Type"):
            headers.pop(name, None)
    return httpx.Request(request.method if reads else "GET", new, headers=headers)


def _same_service(old: httpx.URL, new: httpx.URL) -> bool:
    made_secure = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.host == new.host and (made_secure or (old.scheme, old.port) == (new.scheme, new.port))


def _transport(*, keep_alive: bool) -> GuardedTransport:
    mine = _transports.setdefault(asyncio.get_running_loop(), {})
    if keep_alive not in mine:
        mine[keep_alive] = GuardedTransport(keep_alive=keep_alive)
    return mine[keep_alive]


async def close() -> None:
    for transport in _transports.pop(asyncio.get_running_loop(), {}).values():
        await transport.aclose()
