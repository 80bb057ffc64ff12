"""Django as an ASGI application for HTTP. Its WSGI handler costs a third of its ASGI handler a request."""

from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from flowstudio.web.whole_bodies import Application, whole_bodies

_THREADS = 16


def http_application() -> Application:
    django = WSGIMiddleware(cast(Any, get_wsgi_application()), workers=_THREADS)
    return whole_bodies(cast(Application, django))
