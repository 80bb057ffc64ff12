"""The socket at /ws/. One message is handled at a time, so a run's events have no gap and no repeat."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from flowstudio.database.threads import in_thread
from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.live import feeds
from flowstudio.live.hub import listening
from flowstudio.live.pushes import inbox_group, person_group, run_group
from flowstudio.live.reading import LoggedOutError, read_as
from flowstudio.live.texts import text_group
from flowstudio.web.exact_json import parse_json
from flowstudio.web.problems import Problem
from flowstudio.workspaces.authentication import authenticate_socket
from flowstudio.workspaces.logins import Login

MAX_SUBSCRIPTIONS = 1_000
LOGGED_OUT = 4401
_USAGE = 'Send {"subscribe": "inbox"}, or {"subscribe": "run" or "request", "id": …, "after": …}.'


class LiveConsumer(AsyncWebsocketConsumer):
    _login: Login

    def __init__(self) -> None:
        super().__init__()
        self._runs: dict[UUID, int] = {}  # the last `seq` sent
        self._requests: dict[UUID, int] = {}  # the same, for the runs that are followed as a request
        self._inbox: str | None = None
        self._cards: dict[UUID, int] = {}  # a hash of each as it was last sent
        self._open, self._handling = False, asyncio.Lock()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Receives pushes from the hub, not from a channel layer."""
        self.scope, self.base_send = scope, send
        with listening() as self._listener:
            sides = [asyncio.create_task(self._handle(source)) for source in (receive, self._listener.next)]
            try:
                (ended, *_), _ = await asyncio.wait(sides, return_when=asyncio.FIRST_COMPLETED)
                ended.result()
            finally:
                for side in sides:
                    side.cancel()

    async def _handle(self, source: Callable[[], Awaitable[dict[str, Any]]]) -> None:
        with suppress(StopConsumer):
            while message := await source():
                async with self._handling:
                    await self.dispatch(message)

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without Channels' clean-up of connections before each message: `in_thread` does that."""
        try:
            await getattr(self, get_handler_name(message))(message)
        except LoggedOutError:
            self._open, self._inbox, self._runs, self._requests = False, None, {}, {}
            self._listener.leave_all()
            await self.close(LOGGED_OUT)
        except Problem as problem:
            await self.send(codec.dumps({"type": "error", "message": problem.detail, **problem.extra}))

    async def connect(self) -> None:
        login = await in_thread(authenticate_socket, self.scope["headers"])
        if login is None:
            raise LoggedOutError
        # Join first and ask again, so that a removal just now is not missed.
        await self._listener.join(person_group(login.person_id))
        self._workspace_id = (await read_as(login, feeds.VISIBILITY)).workspace_id
        self._login, self._open = login, True
        await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._open:
            return
        request = parse_json(text_data or bytes_data or "")
        match request:
            case {"subscribe": "run", "id": run_id}:
                await self._follow_run(_run_id(run_id), request.get("after") or 0)
            case {"unsubscribe": "run", "id": run_id}:
                self._leave_run(_run_id(run_id))
            case {"subscribe": "request", "id": run_id}:
                await self._follow_request(_run_id(run_id))
            case {"unsubscribe": "request", "id": run_id}:
                self._leave_request(_run_id(run_id))
            case {"subscribe": "inbox"}:
                self._inbox = inbox_group(self._workspace_id)
                await self._listener.join(self._inbox)
                await self._send_cards(None)
            case {"unsubscribe": "inbox"}:
                self._leave_inbox()
            case _:
                raise Problem(400, _USAGE)

    async def run_changed(self, push: dict[str, Any]) -> None:
        if (run_id := UUID(push["id"])) in self._runs and push["seq"] > self._runs[run_id]:
            await self._send_run(run_id)
        if run_id in self._requests and push["seq"] > self._requests[run_id]:
            await self._send_request(run_id)

    async def text_written(self, push: dict[str, Any]) -> None:
        run_id = UUID(push["id"])
        if run_id in self._runs and await read_as(self._login, feeds.SEES_INSIDE, run_id):
            for piece in push["pieces"]:
                await self.send(codec.dumps({"type": "text", "runId": run_id, **piece}))

    async def access_lost(self, push: dict[str, Any]) -> None:
        if self._open:
            await read_as(self._login, feeds.VISIBILITY)

    async def card_changed(self, push: dict[str, Any]) -> None:
        if self._inbox:
            await self._send_cards(UUID(push["id"]), unsure="unsure" in push)

    async def _follow_run(self, run_id: UUID, after: Json) -> None:
        if type(after) is not int or after < 0:
            raise Problem(400, "“after” must be the number of an event, or 0.")
        self._require_room(run_id, self._runs)
        self._runs[run_id] = after
        # Join first and read second, so that nothing falls between the two.
        for group in (run_group(run_id), text_group(run_id)):
            await self._listener.join(group)
        await self._send_run(run_id)

    async def _send_run(self, run_id: UUID) -> None:
        more = True
        while more:
            try:
                update = await read_as(self._login, feeds.RUN, run_id, self._runs[run_id])
            except Problem as problem:
                self._leave_run(run_id)
                raise Problem(problem.status, problem.detail, runId=str(run_id)) from None
            for message in update.messages:
                await self.send(message)
            self._runs[run_id], more = max(update.seq, self._runs[run_id]), update.more

    async def _follow_request(self, run_id: UUID) -> None:
        self._require_room(run_id, self._requests)
        self._requests[run_id] = 0
        await self._listener.join(run_group(run_id))
        await self._send_request(run_id)

    async def _send_request(self, run_id: UUID) -> None:
        """It says only that the run has changed. The page and the thread are read over HTTP."""
        try:
            self._requests[run_id] = seq = await read_as(self._login, feeds.REQUEST, run_id)
        except Problem as problem:
            self._leave_request(run_id)
            raise Problem(problem.status, problem.detail, runId=str(run_id)) from None
        await self.send(codec.dumps({"type": "request", "runId": run_id, "seq": seq}))

    def _require_room(self, run_id: UUID, followed: dict[UUID, int]) -> None:
        if run_id not in followed and len(self._runs) + len(self._requests) >= MAX_SUBSCRIPTIONS:
            raise Problem(400, f"One socket can follow at most {MAX_SUBSCRIPTIONS:,} runs.")

    async def _send_cards(self, card_id: UUID | None, *, unsure: bool = False) -> None:
        """An `unsure` push may be about a card that was closed before this socket opened."""
        update = await read_as(self._login, feeds.CARDS, card_id)
        for key, (message, is_open) in update.items():
            if card_id and self._cards.get(key) == hash(message):
                continue
            if is_open or key in self._cards or not unsure:
                self._cards[key] = hash(message)
                await self.send(message)
        if card_id in self._cards and not update:
            del self._cards[card_id]
            await self.send(codec.dumps({"type": "checkpoint-gone", "id": card_id}))

    def _leave_run(self, run_id: UUID) -> None:
        self._runs.pop(run_id, None)
        self._listener.leave(text_group(run_id))
        if run_id not in self._requests:
            self._listener.leave(run_group(run_id))

    def _leave_request(self, run_id: UUID) -> None:
        self._requests.pop(run_id, None)
        if run_id not in self._runs:
            self._listener.leave(run_group(run_id))

    def _leave_inbox(self) -> None:
        if self._inbox:
            self._listener.leave(self._inbox)
        self._inbox = None


def _run_id(given: Json) -> UUID:
    try:
        return UUID(given if type(given) is str else "")
    except ValueError:
        raise Problem(400, "“id” must be the id of a run.") from None
