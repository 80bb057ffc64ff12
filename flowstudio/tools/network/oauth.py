"""OAuth 2: the tokens of a connection, for an application or for a person who signed in."""

import base64
import hashlib
from functools import partial
from urllib.parse import parse_qsl, quote_plus

import httpx

from flowstudio.connections.kinds import OpenConnection
from flowstudio.connections.token_renewal import RENEWAL_MS, now_ms, replace_grant
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.network import exchange

_RENEW_EARLY_MS = 60_000


async def access_token(connection: OpenConnection) -> str:
    grant = connection.grant
    if not grant or (grant["renewAt"] is not None and grant["renewAt"] <= now_ms()):
        await renew(connection)
    return str(grant["accessToken"])


def can_renew(connection: OpenConnection) -> bool:
    return connection.settings.sign_in == "oauth-client" or bool(connection.grant.get("refreshToken"))


def awaits_sign_in(connection: OpenConnection) -> bool:
    return bool(connection.settings.sign_in == "oauth-code" and not connection.grant)


async def renew(connection: OpenConnection) -> None:
    if not can_renew(connection):
        raise StepError("unavailable", _sign_in_needed(connection))
    await replace_grant(connection, partial(_renewed, connection))


def _sign_in_needed(connection: OpenConnection) -> str:
    return f"An admin must sign in to “{connection.name}” on the Connections page."


async def _renewed(connection: OpenConnection, old: JsonObject) -> JsonObject:
    if connection.settings.sign_in == "oauth-client":
        return await _get_token(connection, grant_type="client_credentials", scope=connection.settings.scopes)
    grant = await _get_token(connection, grant_type="refresh_token", refresh_token=old["refreshToken"])
    return grant | {"refreshToken": grant["refreshToken"] or old["refreshToken"]}


def sign_in_address(connection: OpenConnection, *, state: str, verifier: str, redirect_uri: str) -> str:
    settings = connection.settings
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    query = {
        "response_type": "code",
        "client_id": settings.client_id,
        "redirect_uri": redirect_uri,
        "scope": settings.scopes,
        "state": state,
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    return str(httpx.URL(settings.authorize_url).copy_merge_params({k: v for k, v in query.items() if v}))


async def redeem(connection: OpenConnection, code: str, *, verifier: str, redirect_uri: str) -> JsonObject:
    form = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
    return await _get_token(connection, grant_type="authorization_code", **form)


async def _get_token(connection: OpenConnection, **form: Json) -> JsonObject:
    settings, secret = connection.settings, connection.secrets.client_secret
    headers = {}
    if secret and settings.client_auth == "header":
        headers["Authorization"] = exchange.basic_auth(quote_plus(settings.client_id), quote_plus(secret))
        connection.scrub.add(headers)
    else:
        form |= {"client_id": settings.client_id, "client_secret": secret}
    filled = {name: value for name, value in form.items() if value}
    request = exchange.build_request(
        "POST", settings.token_url, {}, headers, exchange.encode_form(filled), None
    )
    try:
        reply = await exchange.send(
            request, repeatable=False, timeout_ms=RENEWAL_MS, scrub=connection.scrub, withheld=headers
        )
    except StepError as error:
        # Whatever became of this request, the step's own was not sent.
        cause = error.message.removesuffix(exchange.IN_DOUBT_SUFFIX)
        if "invalid_grant" in cause and form["grant_type"] == "refresh_token":
            raise StepError(
                "unavailable", f"The sign-in has run out. {_sign_in_needed(connection)}"
            ) from None
        raise StepError("step-failed", f"Signing in to “{connection.name}” failed. {cause}") from None
    return _grant_of(connection, reply.body)


def _grant_of(connection: OpenConnection, body: Json) -> JsonObject:
    given = dict(parse_qsl(body)) if isinstance(body, str) else body if isinstance(body, dict) else {}
    token, refresh, seconds = (given.get(key) for key in ("access_token", "refresh_token", "expires_in"))
    if not (isinstance(token, str) and token.strip() and token.isascii() and token.isprintable()):
        said = f": “{connection.scrub(str(given['error']))[:200]}”" if "error" in given else ""
        raise StepError("step-failed", f"Signing in to “{connection.name}” gave no token{said}.")
    whole = str(seconds).partition(".")[0]
    life = int(whole) * 1000 if whole.isdecimal() and len(whole) < 12 else 0
    return {
        "accessToken": token.strip(),
        "refreshToken": refresh if isinstance(refresh, str) else None,
        "renewAt": now_ms() + max(life - _RENEW_EARLY_MS, life // 2) if life else None,
    }
