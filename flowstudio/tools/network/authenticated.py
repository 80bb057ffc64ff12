"""Requests through a connection, whose secrets go only beneath its base address."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

import httpx

from flowstudio.connections.kinds import OpenConnection
from flowstudio.language.failures import StepError
from flowstudio.language.normal_forms import normalized
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.network import exchange, oauth
from flowstudio.tools.network.web_settings import OAUTH

ADMIN_TIMEOUT_MS = 20_000
_ABSOLUTE = re.compile(r"(?:[a-z][a-z0-9+.-]*:)?[/\\]{2}", re.IGNORECASE)


class RequestSpec(NamedTuple):
    method: str
    address: str  # relative to the base address, or beneath it
    query: JsonObject
    headers: dict[str, str]
    body: Json | exchange.RequestBody = None
    key: str | None = None


def resolve_under_base(base: str, given: str) -> str | None:
    """The absolute address, or None if it lies outside `base`."""
    given = given.strip()
    if _ABSOLUTE.match(given):
        address = given
    elif given in ("", "/") or given.startswith("?"):
        address = base + given.removeprefix("/")
    else:
        address = f"{base.rstrip('/')}/{given.removeprefix('/')}"
    try:
        base_url, url = httpx.URL(base), httpx.URL(address)
        same_place = _origin(base_url) == _origin(url)
    except (httpx.InvalidURL, ValueError):
        return None
    within = _path(url).startswith(_path(base_url))
    return address if same_place and within and not url.userinfo and not _has_parent_segment(given) else None


def _origin(url: httpx.URL) -> tuple[str, str, int]:
    return url.scheme, url.host, (443 if url.scheme == "https" else 80) if url.port is None else url.port


def _path(url: httpx.URL) -> bytes:
    return url.raw_path.partition(b"?")[0].rstrip(b"/") + b"/"


def _has_parent_segment(address: str) -> bool:
    """In any spelling that some server reads as “..”."""
    path = address.partition("?")[0]
    for _ in range(4):
        path = normalized("NFKC", unquote(path))
    return any(
        re.fullmatch(r"\s*\.\.[\s.]*(?:[;\0?#].*)?", part, re.DOTALL) for part in re.split(r"[/\\]", path)
    )


async def secret_headers(connection: OpenConnection) -> dict[str, str]:
    settings, headers = connection.settings, dict(connection.secrets.headers)
    if settings.sign_in == "basic":
        headers["Authorization"] = exchange.basic_auth(settings.username, connection.secrets.password or "")
        connection.scrub.add(headers)
    elif settings.sign_in in OAUTH:
        headers["Authorization"] = f"Bearer {await oauth.access_token(connection)}"
    return headers


async def send(
    connection: OpenConnection,
    spec: RequestSpec,
    *,
    repeatable: bool,
    timeout_ms: int,
    as_bytes: bool = False,
    on_send: Callable[[], None] | None = None,
) -> exchange.Response:
    address = resolve_under_base(connection.settings.base_url, spec.address)
    if address is None:
        raise StepError(
            "step-failed",
            f"The connection “{connection.name}” can be used only for addresses beneath its own. "
            "Give the part that follows that address, without “..”.",
        )

    async def attempt() -> exchange.Response:
        secret = await secret_headers(connection)
        headers = connection.settings.plain_headers | spec.headers
        query = spec.query | connection.secrets.query
        request = exchange.build_request(spec.method, address, query, headers, spec.body, spec.key)
        request.headers.update(httpx.Headers(secret, encoding="utf-8"))
        return await exchange.send(
            request,
            repeatable=repeatable,
            timeout_ms=timeout_ms,
            scrub=connection.scrub,
            withheld=secret,
            as_bytes=as_bytes,
            on_send=on_send,
        )

    try:
        return await attempt()
    except exchange.RefusedError as refusal:
        if refusal.status != 401 or not oauth.can_renew(connection):
            raise
    await oauth.renew(connection)  # a request that was not let in was not carried out
    return await attempt()


async def read_for_admin(connection: OpenConnection, address: str) -> exchange.Response:
    """GETs an address, with the secrets only if it lies under the base address."""
    try:
        if resolve_under_base(connection.settings.base_url, address) and not oauth.awaits_sign_in(connection):
            spec = RequestSpec("GET", address, {}, {})
            return await send(connection, spec, repeatable=True, timeout_ms=ADMIN_TIMEOUT_MS)
        request = exchange.build_request("GET", address, {}, {}, None, None)
        return await exchange.send(request, repeatable=True, timeout_ms=ADMIN_TIMEOUT_MS)
    finally:
        await exchange.close()


async def check_connection(connection: OpenConnection) -> str:
    settings = connection.settings
    host, signed = httpx.URL(settings.base_url).host, settings.sign_in in OAUTH
    if oauth.can_renew(connection) or oauth.awaits_sign_in(connection):
        await oauth.renew(connection)
    try:
        spec = RequestSpec("GET", settings.test_path or "", {}, {})
        await send(connection, spec, repeatable=True, timeout_ms=ADMIN_TIMEOUT_MS)
    except exchange.RefusedError as refusal:
        if refusal.status in (401, 403):
            raise StepError("step-failed", f"{refusal.message} Check the secrets.") from None
        # Many services have nothing at their base address.
        if settings.test_path or refusal.status not in (400, 404, 405, 406):
            raise
        if signed:
            return f"Signing in worked, and {host} can be reached."
        return f"{host} can be reached. To try the secrets too, give an address for the test."
    finally:
        await exchange.close()
    return f"Signing in worked, and {host} answered." if signed else f"{host} answered."
