"""ASGI's types, and replies that need neither Django's handler nor a thread."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from django.http import HttpResponse

from flowstudio.web.content_policy import HEADER, STRICT
from flowstudio.web.problems import Problem

TRY_AGAIN_LATER = 1013  # the websocket close code

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


async def send_problem(scope: Message, send: Send, problem: Problem) -> None:
    await send_response(scope, send, problem.response())


async def send_response(scope: Message, send: Send, response: HttpResponse) -> None:
    response[HEADER] = STRICT
    kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": f"{kind}.start", "status": response.status_code, "headers": headers})
    await send({"type": f"{kind}.body", "body": response.content})
