"""Django's WSGI handler as an ASGI application, at a third of the cost of its ASGI handler.

A request goes to its thread once and comes back once. a2wsgi's own adapter makes five such trips.
"""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain
from typing import IO, Any, NamedTuple, cast

from a2wsgi.wsgi import build_environ
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections

from flowstudio.web.asgi_replies import Application, Message, Send
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.whole_bodies import whole_bodies

# Matched here because resolving a URL costs more than the rest of this adapter.
_STARTS_A_RUN = re.compile(r"/api/v1/(?:flows/[^/]+/runs|hooks/[^/]+|forms/[^/]+)/")
_PIECE_BYTES = MEGABYTE // 4


class _Reply(NamedTuple):
    """What is still to be sent once the request's thread is done."""

    messages: list[Message]
    file: IO[bytes] | None = None


class _File(NamedTuple):
    """What Django returns for a FileResponse, as `wsgi.file_wrapper`."""

    file: IO[bytes]
    block_size: int


def http_application() -> Application:
    django: Any = get_wsgi_application()
    # A flood of new runs queues for threads of its own, so that pages and answers do not wait behind it.
    for_starts, for_the_rest = ThreadPoolExecutor(8, "start"), ThreadPoolExecutor(16, "http")

    async def serve(scope: Any, body: IO[bytes], send: Send) -> None:
        loop = asyncio.get_running_loop()
        is_start = scope["method"] == "POST" and _STARTS_A_RUN.fullmatch(scope["path"])
        threads = for_starts if is_start else for_the_rest
        reply = await loop.run_in_executor(threads, _call, django, scope, body, send, loop)
        for message in reply.messages:
            await send(message)
        if reply.file:
            await _send_file(reply.file, send, for_the_rest)

    return whole_bodies(serve)


def _call(django: Any, scope: Any, body: IO[bytes], send: Any, loop: asyncio.AbstractEventLoop) -> _Reply:
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        start["status"] = int(status[:3])
        start["headers"] = [(name.lower().encode(), text.strip().encode("latin-1")) for name, text in headers]

    environ: Any = build_environ(scope, cast(Any, body))
    environ["wsgi.file_wrapper"] = _File
    response = django(environ, start_response)
    if isinstance(response, _File):
        close_old_connections()  # closing the file would, but on another thread
        return _Reply([start], response.file)
    with closing(response):
        if not response.streaming:
            return _Reply([start, _piece(response.content, more=False)])
        # A stream stays on this thread, whose database connection it may be reading from.
        for message in chain([start], (_piece(chunk, more=True) for chunk in response)):
            asyncio.run_coroutine_threadsafe(send(message), loop).result()
        return _Reply([_piece(b"", more=False)])


async def _send_file(file: IO[bytes], send: Send, threads: ThreadPoolExecutor) -> None:
    """No thread waits on the caller, so slow downloads cannot use them all up."""
    loop = asyncio.get_running_loop()
    try:
        while piece := await loop.run_in_executor(threads, file.read, _PIECE_BYTES):
            await send(_piece(piece, more=True))
        await send(_piece(b"", more=False))
    finally:
        threads.submit(file.close)


def _piece(body: bytes, *, more: bool) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": more}
