"""Receives a request's body before a thread is given to it, and holds it to the size limit."""

from collections.abc import Awaitable, Callable, MutableMapping
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from flowstudio.web.limits import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, MEGABYTE
from flowstudio.web.problems import Problem

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]
Application = Callable[[_Message, _Receive, _Send], Awaitable[None]]
WholeApplication = Callable[[_Message, IO[bytes], _Send], Awaitable[None]]


def whole_bodies(application: WholeApplication) -> Application:
    """Without this, Django's WSGI handler reads a chunked body as empty, and a cut-off one as complete."""

    async def receive_first(scope: _Message, receive: _Receive, send: _Send) -> None:
        headers = dict(scope["headers"]) if scope["type"] == "http" else {}
        declared = int(headers.get(b"content-length", 0))
        if not declared and b"transfer-encoding" not in headers:
            return await application(scope, BytesIO(), send)
        if declared > MAX_REQUEST_BYTES:
            return await _refuse(send)
        with SpooledTemporaryFile(MEGABYTE) as body:
            more = True
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
                if body.tell() > MAX_REQUEST_BYTES:
                    return await _refuse(send)
                more = message.get("more_body", False)
            if not declared:
                scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % body.tell())]
            body.seek(0)
            return await application(scope, body, send)

    return receive_first


async def _refuse(send: _Send) -> None:
    detail = f"The request is larger than the limit of {MAX_UPLOAD_BYTES // MEGABYTE} MB."
    await send_problem(Problem(413, detail), send)


async def send_problem(problem: Problem, send: _Send) -> None:
    response = problem.response()
    headers = [(b"content-type", response["Content-Type"].encode())]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
