"""Django as an ASGI application for HTTP. Its WSGI handler costs a third of its ASGI handler a request."""

from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

_THREADS = 16


def http_application() -> Any:
    return WSGIMiddleware(cast(Any, get_wsgi_application()), workers=_THREADS)
