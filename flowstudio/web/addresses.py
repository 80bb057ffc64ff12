from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from flowstudio.web.error_pages import refuse
from flowstudio.web.problems import Problem

_Handler = Callable[[HttpRequest], HttpResponse]

_WRONG_HOST = "This server does not answer to that host name. Use the address in FLOWSTUDIO_PUBLIC_URL."


def screen_address(get_response: _Handler) -> _Handler:
    """Refuses a host that is not allowed, and a NUL in the URL, which PostgreSQL could not look up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in settings.PROBE_PATHS:
            try:
                request.get_host()
            except DisallowedHost:  # Django would log a traceback, and advise a setting that we do not have
                return refuse(request, Problem(400, _WRONG_HOST))
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, Problem(400, "The address contains a NUL character."))
        return get_response(request)

    return middleware
