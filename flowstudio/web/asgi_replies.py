"""ASGI's types, and a refusal that needs neither Django's handler nor a thread."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from flowstudio.web.problems import Problem

TRY_AGAIN_LATER = 1013  # the websocket close code

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


async def send_problem(scope: Message, send: Send, problem: Problem) -> None:
    response = problem.response()
    kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": f"{kind}.start", "status": response.status_code, "headers": headers})
    await send({"type": f"{kind}.body", "body": response.content})
