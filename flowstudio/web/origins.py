"""Whether a browser's request came from one of our own pages, for HTTP and the socket alike."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import CsrfViewMiddleware


def is_own_origin(request: HttpRequest) -> bool:
    origin = request.META.get("HTTP_ORIGIN", "").lower()
    if not origin:
        return False
    try:
        parts = urlsplit(origin)
    except ValueError:
        return False
    if not parts.hostname:
        return False
    if origin == settings.PUBLIC_URL.lower():
        return True
    # A page cannot set either header on a form, a socket or a request to another origin.
    hosts = {request.META.get(name, "").lower() for name in ("HTTP_HOST", "HTTP_X_FORWARDED_HOST")}
    # Proxies often drop the port. Browsers send a host's cookies to all of its ports, so little is given up.
    return parts.netloc in hosts or parts.hostname in hosts


class CsrfMiddleware(CsrfViewMiddleware):
    """Django's check, which takes an origin of ours also where a proxy has changed the scheme or host."""

    def process_view(self, request: HttpRequest, *arguments: Any, **keywords: Any) -> Any:
        if is_own_origin(request):
            request.META["HTTP_ORIGIN"] = f"{request.scheme}://{request.get_host()}"
        return super().process_view(request, *arguments, **keywords)
