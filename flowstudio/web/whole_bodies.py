"""Receives a request's body before a thread is given to it, and holds it to the limits."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from flowstudio.web.asgi_replies import Application, Message, Receive, Send, send_problem
from flowstudio.web.limits import (
    MAX_REQUEST_BYTES,
    MAX_SECONDS_A_MEGABYTE,
    MAX_SILENCE_SECONDS,
    MAX_UPLOAD_BYTES,
    MEGABYTE,
)
from flowstudio.web.problems import Problem

WholeApplication = Callable[[Message, IO[bytes], Send], Awaitable[None]]

_TOO_LARGE = Problem(413, f"The request is larger than the limit of {MAX_UPLOAD_BYTES // MEGABYTE} MB.")
_SILENT = Problem(408, f"Nothing more of the request came for {MAX_SILENCE_SECONDS} seconds.")
_TOO_SLOW = Problem(408, f"The request came slower than a megabyte in {MAX_SECONDS_A_MEGABYTE:,} seconds.")


def whole_bodies(application: WholeApplication) -> Application:
    """Without this, Django's WSGI handler reads a chunked body as empty, and a cut-off one as complete."""

    async def receive_first(scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"]) if scope["type"] == "http" else {}
        declared = int(headers.get(b"content-length", 0))
        if not declared and b"transfer-encoding" not in headers:
            return await application(scope, BytesIO(), send)
        if declared > MAX_REQUEST_BYTES:
            return await send_problem(scope, send, _TOO_LARGE)
        with SpooledTemporaryFile(MEGABYTE) as body:
            more, due = True, time.monotonic() + MAX_SILENCE_SECONDS
            while more:
                try:
                    async with asyncio.timeout(MAX_SILENCE_SECONDS):
                        message = await receive()
                except TimeoutError:
                    return await send_problem(scope, send, _SILENT)
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
                if body.tell() > MAX_REQUEST_BYTES:
                    return await send_problem(scope, send, _TOO_LARGE)
                more = message.get("more_body", False)
                if more and time.monotonic() > due + body.tell() / MEGABYTE * MAX_SECONDS_A_MEGABYTE:
                    return await send_problem(scope, send, _TOO_SLOW)
            if not declared:
                scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % body.tell())]
            body.seek(0)
            return await application(scope, body, send)

    return receive_first
