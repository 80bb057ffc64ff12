"""`?wait`: holds a new run's reply back until the run first ends or waits, and holds no thread."""

import asyncio
from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database.prepared import prepared
from flowstudio.database.threads import in_thread
from flowstudio.live.hub import Listener, listening
from flowstudio.live.pushes import run_group
from flowstudio.runs.held_replies import SCOPE_KEY, HeldReply
from flowstudio.runs.models import Run
from flowstudio.web.asgi_replies import Application, Message, Receive, Send, send_problem
from flowstudio.web.exact_json import ExactJsonRenderer
from flowstudio.web.problems import Problem

_FIRST_PUSH_SECONDS = 0.1


class WaitingMiddleware:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        start: Message = {}

        async def unless_held(message: Message) -> None:
            if SCOPE_KEY not in scope:
                await send(message)
            elif not start:
                start.update(message)

        await self._application(scope, receive, unless_held)
        if start:
            await _send_when_ready(scope, start, send)


async def _send_when_ready(scope: Message, start: Message, send: Send) -> None:
    held: HeldReply = scope[SCOPE_KEY]
    await _until_at_rest(held.run_id, held.seconds)
    try:
        body = await in_thread(lambda: ExactJsonRenderer().render(held.build_body()))
    except Problem as problem:
        return await send_problem(scope, send, problem)
    start["headers"] += [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send(start)
    return await send({"type": "http.response.body", "body": body})


async def _until_at_rest(run_id: UUID, seconds: float) -> None:
    with listening() as listener, suppress(TimeoutError):
        await listener.join(run_group(run_id))
        async with asyncio.timeout(seconds):
            status = await _first_status(listener, run_id)
            while status == "running":
                status = (await listener.next())["status"]


async def _first_status(listener: Listener, run_id: UUID) -> str:
    """A push nearly always brings it. The database is asked in case that came before the listener joined."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_FIRST_PUSH_SECONDS):
            return str((await listener.next())["status"])
    return (await in_thread(_status_of, run_id))[0]


@prepared
def _status_of(run_id: UUID) -> QuerySet[Run, str]:
    return Run.objects.filter(id=run_id).values_list("status", flat=True)
