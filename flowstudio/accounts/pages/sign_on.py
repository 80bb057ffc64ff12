"""The round trip to the OpenID Connect provider. allauth speaks the protocol; `admit` says who comes in."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from flowstudio.accounts.pages.login import complete_login
from flowstudio.accounts.provider import CALLBACK_PATH, Provider
from flowstudio.accounts.sign_on import Identity, admit
from flowstudio.mail.outbox import link
from flowstudio.web.limits import MAX_NAME_LENGTH
from flowstudio.web.problems import Problem

_log = logging.getLogger(__name__)
_FAILED = "Single sign-on did not work. Try again from the login page; the server's log has the cause."


class _OAuth2Adapter(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return link(CALLBACK_PATH)


class _Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = _OAuth2Adapter


class SocialAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, provider: str = "", client_id: str | None = None) -> Any:
        given = _configured()
        app = SocialApp(
            provider=_Provider.id,
            provider_id="oidc",
            name=given.name,
            client_id=given.client_id,
            secret=given.client_secret,
            settings={"server_url": given.issuer, "scope": given.scopes, "oauth_pkce_enabled": True},
        )
        return _Provider(request, app=app)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """Takes over here, so that allauth neither signs anyone up nor matches anyone by email."""
        person = admit(_identity(sociallogin.account.extra_data))
        raise ImmediateHttpResponse(complete_login(request, person, sociallogin.state.get("next")))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **about: Any) -> NoReturn:
        if about["error"] == AuthError.CANCELLED:
            raise ImmediateHttpResponse(redirect(settings.LOGIN_URL))
        cause = about["exception"] or request.GET.get("error") or "it was not begun in this browser"
        _log.warning("Single sign-on failed: %r", cause)
        raise Problem(401, _FAILED)


@require_POST
def redirect_to_provider(request: HttpRequest) -> HttpResponse:
    provider = get_adapter().get_provider(request)
    with _provider_errors_as_problems():
        response: HttpResponse = provider.redirect(request, AuthProcess.LOGIN, get_next_redirect_url(request))
    return response


@require_GET
def handle_callback(request: HttpRequest) -> HttpResponse:
    protocol = get_adapter().get_provider(request).get_oauth2_adapter(request)
    with _provider_errors_as_problems():
        response: HttpResponse = OAuth2CallbackView.adapter_view(protocol)(request)
    return response


def _configured() -> Provider:
    if settings.SIGN_ON is None:
        raise Problem(404, "Single sign-on has not been set up here.")
    return settings.SIGN_ON


@contextmanager
def _provider_errors_as_problems() -> Iterator[None]:
    """The provider may be down, or break the protocol."""
    try:
        yield
    except (OSError, KeyError, TypeError, ValueError, AttributeError) as error:
        _log.warning("Single sign-on failed: %r", error)
        raise Problem(502, _FAILED) from None


def _identity(answers: dict[str, Any]) -> Identity:
    token, profile = answers["id_token"], answers["userinfo"]
    subject = token["sub"]
    if subject != profile["sub"] or not subject or not subject.isprintable():
        raise ValueError("the ID token and the user info do not name one subject")
    # The ID token and userinfo may name different addresses, so each needs its own `email_verified`.
    verified = (
        claims.get("email") for claims in (profile, token) if claims.get("email_verified") in (True, "true")
    )
    groups = (token | profile).get(_configured().groups_claim) or []
    name = (token | profile).get("name")
    is_usable = isinstance(name, str) and name.isprintable() and len(name) <= MAX_NAME_LENGTH
    return Identity(
        issuer=token["iss"],
        subject=subject,
        verified_email=next((email for email in verified if email and email.isprintable()), None),
        groups=frozenset([groups] if isinstance(groups, str) else groups),
        full_name=name.strip() if is_usable else "",
    )
