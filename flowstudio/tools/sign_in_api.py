"""An admin signs a connection in to its service: OAuth 2's authorization code, with PKCE."""

import secrets
from contextlib import suppress

from django.conf import settings
from django.core import signing
from django.utils.crypto import salted_hmac
from rest_framework.request import Request

from flowstudio.connections import actions
from flowstudio.connections.admin_calls import run_for_admin
from flowstudio.connections.api import find_managed
from flowstudio.connections.kinds import KINDS
from flowstudio.connections.shapes import ConnectionSummary, summary_of
from flowstudio.language.failures import StepError
from flowstudio.web.bodies import Body, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

SIGN_IN_SECONDS = 15 * 60
_START_AGAIN = "This sign-in is not yours, or took too long. Start it again."


class SignInStart(Reply):
    url: str


class SignInReturn(Body):
    """What the service added to the address of the page that it sent the admin back to."""

    state: Text
    code: Text


@endpoint("POST", "connections/<str:name>/sign-in/")
def start_sign_in(request: Request, actor: User, name: str) -> SignInStart:
    from flowstudio.tools.network import oauth  # httpx is slow to import

    row = find_managed(actor, name)
    if row.settings.get("signIn") != "oauth-code":
        raise Problem(409, "This connection does not sign in as a person.")
    state = _signer(actor).sign_object([row.name, row.id.hex, row.revision, secrets.token_urlsafe(12)])
    url = oauth.sign_in_address(
        actions.opened(row), state=state, verifier=_verifier(state), redirect_uri=_redirect_uri(request)
    )
    return SignInStart(url=url)


@endpoint("POST", "connection-sign-ins/")
def finish_sign_in(request: Request, actor: User, body: SignInReturn) -> ConnectionSummary:
    from flowstudio.tools.network import oauth

    require(actor, Permission.MANAGE_CONNECTIONS)
    try:
        name, identity, revision, _ = _signer(actor).unsign_object(body.state, max_age=SIGN_IN_SECONDS)
    except signing.BadSignature:
        raise Problem(422, _START_AGAIN) from None
    row = find_managed(actor, name)
    if (row.id.hex, row.revision) != (identity, revision):
        raise Problem(409, "The connection was changed during the sign-in. Start it again.")
    opened = actions.opened(row)
    grant = {}

    async def redeem() -> None:
        verifier = _verifier(body.state)
        uri = _redirect_uri(request)
        grant.update(await oauth.redeem(opened, body.code, verifier=verifier, redirect_uri=uri))

    try:
        run_for_admin(redeem(), opened)
    except StepError as error:
        raise Problem(422, error.message) from None
    row = actions.store_sign_in(row, grant, actor=actor)
    if KINDS[row.kind].discover and row.toolset_id is None:
        with suppress(Problem):  # the sign-in stands, and reading the tools again will say why
            row = actions.refresh_tools(row, actor=actor)
    return summary_of(row)


def _signer(actor: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"connection sign-in by {actor.id}")


def _verifier(state: str) -> str:
    return salted_hmac("connection sign-in verifier", state, algorithm="sha256").hexdigest()


def _redirect_uri(request: Request) -> str:
    return f"{settings.PUBLIC_URL or request.build_absolute_uri('/').rstrip('/')}/connections/"
