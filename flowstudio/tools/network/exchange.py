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
_DEFAULT_HEADERS = {
    "Accept": "application/json, */*;q=0.8",
    "Accept-Encoding": "gzip",
    "User-Agent": "Flowstudio",
}
IN_DOUBT_SUFFIX = " Nobody knows whether the request was carried out."

# Connections belong to the loop that opened them.
_transports: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[bool, GuardedTransport]] = WeakKeyDictionary()


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: Json


class RequestBody(NamedTuple):
    """A body that is not sent as plain JSON."""

    media_type: str
    data: bytes


class RequestError(Exception):
    def __init__(self, message: str, *, may_have_happened: bool, status: int | None = None) -> None:
        super().__init__(message)
        self.may_have_happened = may_have_happened
        self.status = status


class RefusedError(StepError):
    """The address that was asked said no."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("step-failed", message)
        self.status = status


def build_request(
    method: str,
    address: str,
    query: JsonObject,
    headers: dict[str, str],
    body: Json | RequestBody,
    key: str | None,
) -> httpx.Request:
    try:
        url = _web_address(_with_query(address.strip(), query))
    except (httpx.InvalidURL, ValueError) as error:
        raise StepError("step-failed", f"The web address cannot be used: {error}") from None
    all_headers = httpx.Headers(_DEFAULT_HEADERS, encoding="utf-8")
    if key is not None:
        all_headers["Idempotency-Key"] = quote(key, safe=":/#@=,")
    if url.userinfo:
        all_headers["Authorization"] = basic_auth(url.username, url.password)
    if body is not None:
        if not isinstance(body, RequestBody):
            body = RequestBody("application/json", codec.dumps(body).encode())
        all_headers["Content-Type"] = body.media_type
    for name, value in headers.items():
        all_headers[name] = value.strip(" \t")
    return httpx.Request(method, url, headers=all_headers, content=None if body is None else body.data)


def basic_auth(name: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


def encode_form(values: JsonObject) -> RequestBody:
    return RequestBody("application/x-www-form-urlencoded", _encoded(values))


def _web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    url = base.join(text) if base else httpx.URL(text)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("it must start with https:// or http://, followed by a host.")
    if url.port is not None and not 0 < url.port < 65_536:
        raise ValueError("its port must be between 1 and 65535.")
    return url


def _with_query(address: str, query: JsonObject) -> str:
    """What the address already holds stays byte for byte, since it may be signed."""
    if not (added := _encoded(query).decode()):
        return address
    path, _, given = address.partition("#")[0].partition("?")
    return f"{path}?{given}&{added}" if given else f"{path}?{added}"


def _encoded(values: JsonObject) -> bytes:
    pairs = [
        (name, spell(item))
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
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
) -> Response:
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
                outcome = await _send_once(request, _transport(keep_alive=repeatable), scrub, as_bytes)
                if isinstance(outcome, Response):
                    return outcome
                request, redirected = outcome, True
                for name in withheld:
                    request.headers.pop(name, None)
            raise RequestError(
                f"The service redirected more than {MAX_REDIRECTS} times.", may_have_happened=True
            )
    except TimeoutError:
        raise StepError("timeout", f"{request.url.host} did not answer in time.") from None
    except RequestError as failure:
        message = str(failure)
        if redirected and withheld and failure.status in (401, 403):
            message += " It had redirected, and a connection's secrets never follow a redirect."
        # A service often acts first and then redirects to a receipt, so nothing after that is a clear no.
        if not repeatable and (redirected or failure.may_have_happened):
            raise StepError("interrupted", f"{message}{IN_DOUBT_SUFFIX}") from None
        if failure.status and not redirected:
            raise RefusedError(failure.status, message) from None
        raise StepError("step-failed", message) from None


async def _send_once(
    request: httpx.Request, transport: GuardedTransport, scrub: Callable[[str], str], as_bytes: bool
) -> Response | httpx.Request:
    # Messages name only the host: the rest of an address may hold a secret.
    host = request.url.host
    request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
    with translate_errors(host):
        async with aclosing(await transport.handle_async_request(request)) as reply:
            if reply.has_redirect_location:
                return _redirected(request, reply)
            if reply.status_code >= 400:
                raise status_error(host, reply, await replies.read_excerpt(reply, scrub))
            read = replies.read_bytes if as_bytes else replies.read_body
            return Response(reply.status_code, dict(reply.headers), await read(reply))


@contextmanager
def translate_errors(host: str) -> Iterator[None]:
    try:
        yield
    except PrivateAddressError:
        raise RequestError(
            f"{host} is on a private network, which flows may not call. "
            "Whoever runs Flowstudio can allow it in FLOWSTUDIO_PRIVATE_HOSTS.",
            may_have_happened=False,
        ) from None
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        cause = str(error).rstrip(".") or "it did not answer"
        raise RequestError(f"Could not connect to {host}: {cause}.", may_have_happened=False) from None
    except (httpx.TransportError, OSError):
        message = f"The connection to {host} broke before its reply was complete."
        raise RequestError(message, may_have_happened=True) from None
    except replies.UnreadableReplyError as error:
        raise RequestError(f"The reply from {host} {error}", may_have_happened=True) from None


def status_error(host: str, reply: httpx.Response, excerpt: str = "") -> RequestError:
    status = reply.status_code
    status_text = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    message = f"{host} answered {status_text}" + (f": “{excerpt}”." if excerpt else ".")
    # A server can fail after it has acted. Proxies also answer 503 when they lose a request that they have
    # passed on, so only a 503 that asks for another try shows that nothing was done.
    declined = status < 500 or status == 501 or (status == 503 and "retry-after" in reply.headers)
    return RequestError(message, may_have_happened=not declined, status=status)


def _redirected(request: httpx.Request, reply: httpx.Response) -> httpx.Request:
    old = request.url
    try:
        new = _web_address(reply.headers["location"], old)
    except (httpx.InvalidURL, ValueError):
        message = f"{old.host} redirected to something that is no web address."
        raise RequestError(message, may_have_happened=True) from None
    reads = request.method in ("GET", "HEAD")
    if not reads and reply.status_code not in (302, 303):
        raise RequestError(
            f"{old.host} says that the address has moved to {new.scheme}://{new.netloc.decode()}{new.path}. "
            f"A {request.method} is never sent twice, so change the step's web address.",
            may_have_happened=True,
        )
    headers = httpx.Headers(_DEFAULT_HEADERS)
    if _same_service(old, new):  # any header that an author wrote may be a credential
        headers = request.headers.copy()
        for name in ("Host", "Content-Length", "Content-Type"):
            headers.pop(name, None)
    return httpx.Request(request.method if reads else "GET", new, headers=headers)


def _same_service(old: httpx.URL, new: httpx.URL) -> bool:
    made_secure = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.host == new.host and (made_secure or (old.scheme, old.port) == (new.scheme, new.port))


def _transport(*, keep_alive: bool) -> GuardedTransport:
    of_loop = _transports.setdefault(asyncio.get_running_loop(), {})
    if keep_alive not in of_loop:
        of_loop[keep_alive] = GuardedTransport(keep_alive=keep_alive)
    return of_loop[keep_alive]


async def close() -> None:
    for transport in _transports.pop(asyncio.get_running_loop(), {}).values():
        await transport.aclose()
