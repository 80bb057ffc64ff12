"""Answers for an outage that strikes outside Django: in a large body, in `?wait`, or on a socket."""

from contextlib import suppress

from flowstudio.database.outages import outage_behind
from flowstudio.web.asgi_replies import TRY_AGAIN_LATER, Application, Message, Receive, Send, send_problem
from flowstudio.web.problems import Problem


def guard_against_outages(application: Application) -> Application:
    async def guarded(scope: Message, receive: Receive, send: Send) -> None:
        has_begun = False

        async def send_on(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await application(scope, receive, send_on)
        except Exception as error:
            can_be_told = scope["type"] == "websocket" or (scope["type"] == "http" and not has_begun)
            if not (detail := can_be_told and outage_behind(error)):
                raise
            with suppress(OSError, RuntimeError):  # the caller may have left
                if has_begun:
                    await send({"type": "websocket.close", "code": TRY_AGAIN_LATER})
                else:
                    await send_problem(scope, send, Problem(503, detail))

    return guarded
