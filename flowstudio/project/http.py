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

from flowstudio.web.asgi_replies import Application, Message
from flowstudio.web.precedence import give_way, going_first
from flowstudio.web.whole_bodies import whole_bodies


def http_application() -> Application:
    django: Any = get_wsgi_application()
    from flowstudio.triggers.addresses import HOOKS  # only once Django is set up

    # A flood of new runs queues for threads of its own, so that pages and answers do not wait behind it.
    for_starts, for_the_rest = ThreadPoolExecutor(8, "start"), ThreadPoolExecutor(16, "http")

    async def serve(scope: Any, body: IO[bytes], send: Any) -> None:
        loop = asyncio.get_running_loop()

        def respond() -> list[Message]:
            """Gives what is still to be sent."""
            start: Message = {"type": "http.response.start"}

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

        def start_run() -> list[Message]:
            give_way()
            return respond()

        def answer() -> list[Message]:
            with going_first():
                return respond()

        posted = scope["path"] if scope["method"] == "POST" else ""
        if posted.endswith("/runs/") or posted.startswith(HOOKS):
            responding = loop.run_in_executor(for_starts, start_run)
        else:
            responding = loop.run_in_executor(
                for_the_rest, answer if posted.endswith("/answer/") else respond
            )
        for message in await responding:
            await send(message)

    return whole_bodies(serve)


def _piece(body: bytes, *, more: bool) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": more}
