"""`?wait`: holds a new run's reply back until the run first ends or waits, and holds no thread."""

import asyncio
from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse

from flowstudio.database.prepared import prepared
from flowstudio.database.threads import in_thread
from flowstudio.live.hub import Listener, listening
from flowstudio.live.pushes import run_group
from flowstudio.runs.api import WAIT_HEADER
from flowstudio.runs.models import Run
from flowstudio.triggers.addresses import HOOKS
from flowstudio.triggers.replies import reply_to
from flowstudio.web.asgi_replies import Application, Message, Receive, Send, send_response
from flowstudio.web.exact_json import ExactJsonRenderer

_HEADER = WAIT_HEADER.lower().encode()
_FIRST_PUSH_SECONDS = 0.1


class WaitingMiddleware:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # A webhook can be set to wait without being asked.
        if b"wait" not in scope["query_string"] and not scope["path"].startswith(HOOKS):
            await self._application(scope, receive, send)
            return
        asked: list[bytes] = []

        async def hold_back(message: Message) -> None:
            asked.extend(value for name, value in message.get("headers", ()) if name.lower() == _HEADER)
            if not asked:
                await send(message)

        await self._application(scope, receive, hold_back)
        if asked:
            run_id, seconds, *trigger = asked[0].decode().split()
            await _until_at_rest(UUID(run_id), float(seconds))
            if trigger:
                await _reply_for_trigger(scope, trigger[0], UUID(run_id), send)
            else:
                await self._reply_with_run(scope, f"/api/v1/runs/{run_id}/", send)

    async def _reply_with_run(self, scope: Message, path: str, send: Send) -> None:
        """As the caller's own GET, so that they see exactly what they may."""
        headers = [(name, value) for name, value in scope["headers"] if not name.startswith(b"content-")]
        request = {"method": "GET", "path": path, "raw_path": path.encode(), "query_string": b""}

        async def no_body() -> Message:
            return {"type": "http.request", "body": b""}

        async def as_created(message: Message) -> None:
            if message.get("status") == 200:
                message.update(status=201, headers=[*message["headers"], (b"location", path.encode())])
            await send(message)

        await self._application({**scope, **request, "headers": headers}, no_body, as_created)


async def _reply_for_trigger(scope: Message, kind: str, run_id: UUID, send: Send) -> None:
    """Its caller has no login with which to read the run."""
    body = ExactJsonRenderer().render(await in_thread(reply_to, kind, run_id))
    headers = {"Content-Type": "application/json", "Content-Length": len(body)}
    await send_response(scope, send, HttpResponse(body, status=201, headers=headers))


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
