"""Django's WSGI handler as an ASGI application, at a third of the cost of its ASGI handler.

A request goes to its thread once and comes back once. a2wsgi's own adapter makes five such trips.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain
from typing import IO, Any, cast

from a2wsgi.wsgi import build_environ
from django.core.wsgi import get_wsgi_application

from flowstudio.web.asgi_replies import Application
from flowstudio.web.whole_bodies import whole_bodies

_THREADS = 16

_Message = dict[str, Any]


def http_application() -> Application:
    django: Any = get_wsgi_application()
    threads = ThreadPoolExecutor(_THREADS, "http")

    async def serve(scope: Any, body: IO[bytes], send: Any) -> None:
        loop = asyncio.get_running_loop()

        def respond() -> list[_Message]:
            """Gives what is still to be sent."""
            start: _Message = {"type": "http.response.start"}

            def start_response(status: str, headers: list[tuple[str, str]]) -> None:
                start["status"] = int(status[:3])
                start["headers"] = [
                    (name.lower().encode(), text.strip().encode("latin-1")) for name, text in headers
                ]

            with closing(django(build_environ(scope, cast(Any, body)), start_response)) as response:
                if not response.streaming:
                    return [start, _piece(response.content, more=False)]
                # A stream stays on this thread, whose database connection it may be reading from.
                for message in chain([start], (_piece(chunk, more=True) for chunk in response)):
                    asyncio.run_coroutine_threadsafe(send(message), loop).result()
                return [_piece(b"", more=False)]

        for message in await loop.run_in_executor(threads, respond):
            await send(message)

    return whole_bodies(serve)


def _piece(body: bytes, *, more: bool) -> _Message:
    return {"type": "http.response.body", "body": body, "more_body": more}
