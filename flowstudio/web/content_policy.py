"""The Content-Security-Policy: a page loads from this server alone, and runs nothing written in it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

HEADER = "Content-Security-Policy"

_Handler = Callable[[HttpRequest], HttpResponse]


def policy(*, style_nonce: str = "", forms_leave: bool = False) -> str:
    """`forms_leave` is for a form that ends on another site: browsers hold redirects to `form-action` too."""
    directives = [
        "default-src 'none'",
        "script-src 'self'",
        f"style-src 'self' 'nonce-{style_nonce}'" if style_nonce else "style-src 'self'",
        "img-src 'self' data:",
        "connect-src 'self'",
        "form-action *" if forms_leave else "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
    return "; ".join(directives)


STRICT = policy()


def content_policy(get_response: _Handler) -> _Handler:
    """Gives the policy to every reply whose view has set none."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault(HEADER, STRICT)
        return response

    return middleware
