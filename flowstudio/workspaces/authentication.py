"""Who is calling: the holder of a bearer token, or a logged-in browser on one of our own pages."""

from collections.abc import Callable, Iterable
from functools import partial

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, parse_cookie
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from flowstudio.web.error_pages import forged
from flowstudio.web.origins import CsrfMiddleware, is_own_origin
from flowstudio.web.problems import Problem
from flowstudio.web.rates import recognise
from flowstudio.workspaces.logins import Login
from flowstudio.workspaces.models import User
from flowstudio.workspaces.tokens import digest_of, user_of_token


class TokenOrCookie(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        token = bearer_token(request)
        if token is not None:
            return _require_holder(token), None
        person = _logged_in(request._request)
        if person is None:
            return None
        _ApiCsrfCheck(_no_view).process_view(request._request, _no_view, (), {})
        return person, None


def later_authentication(request: Request) -> Callable[[], User]:
    """Gives a function that finds the request's sender anew, and refuses one who has since lost access."""
    if (token := bearer_token(request)) is not None:
        return partial(_require_holder, token)
    return partial(_require_login, request.session.session_key)


def _require_holder(token: str) -> User:
    if holder := user_of_token(token):
        return holder
    raise Problem(401, "This API token is not known, has expired, or has been revoked.")


def _require_login(session_key: str | None) -> User:
    request = HttpRequest()
    request.session = SessionStore(session_key)
    if person := _logged_in(request):
        return person
    raise Problem(401, "Log in first, or send an API token.")


def authenticate_socket(headers: Iterable[tuple[bytes, bytes]]) -> Login | None:
    """Takes an ASGI scope's headers. It reads the database, so call it from a worker thread."""
    request = HttpRequest()
    for name, value in headers:
        request.META[f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}"] = value.decode("latin-1")
    token = bearer_token(request)
    if token is not None:
        holder = user_of_token(token)
        return Login(holder.id, token_digest=digest_of(token)) if holder else None
    if not is_own_origin(request):
        return None
    cookies = parse_cookie(request.META.get("HTTP_COOKIE", ""))
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    person = _logged_in(request)
    return Login(person.id, None, request.session.session_key, person.login_state) if person else None


def _logged_in(request: HttpRequest) -> User | None:
    person = get_user(request)
    if not isinstance(person, User):
        return None
    recognise(request.session.session_key)
    return person


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = str(request.META.get("HTTP_AUTHORIZATION", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class _ApiCsrfCheck(CsrfMiddleware):
    """API views are exempt from the middleware, since a call by token needs no such check."""

    def _reject(self, request: HttpRequest, reason: str) -> HttpResponse:
        raise forged(reason)


def _no_view(request: HttpRequest) -> HttpResponse:
    return HttpResponse()
