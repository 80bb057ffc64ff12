"""The socket at /ws/. One message is handled at a time, so a run's events have no gap and no repeat."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.live import feeds
from flowstudio.live.pushes import inbox_group, layer, person_group, run_group
from flowstudio.live.texts import text_group
from flowstudio.web.problems import Problem
from flowstudio.web.threads import in_thread
from flowstudio.workspaces.authentication import authenticate_socket
from flowstudio.workspaces.models import User

MAX_SUBSCRIPTIONS = 1_000
LOGGED_OUT = 4401
_USAGE = 'Send {"subscribe": "inbox"}, or {"subscribe": "run", "id": …, "after": …}.'

_T = TypeVar("_T")


class _LoggedOutError(Exception):
    pass


class LiveConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._runs: dict[UUID, int] = {}  # the last `seq` sent
        self._inbox: str | None = None
        self._person: str | None = None
        self._cards: set[UUID] = set()  # those sent, so that one that is taken away can be reported
        self._open = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without Channels' clean-up of connections before each message: `in_thread` does that."""
        try:
            await getattr(self, get_handler_name(message))(message)
        except _LoggedOutError:
            await self._leave_all()
            await self.close(LOGGED_OUT)
        except Problem as problem:
            await self.send(codec.dumps({"type": "error", "message": problem.detail, **problem.extra}))

    async def connect(self) -> None:
        self._person = await self._as_caller(lambda person: person_group(person.id))
        # Join first and ask again, so that a removal just now is not missed.
        await layer().group_add(self._person, self.channel_name)
        self._workspace_id = await self._as_caller(lambda person: person.workspace_id)
        self._open = True
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self._leave_all()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._open:
            return
        try:
            request = codec.read(text_data or bytes_data or "")
        except codec.UnreadableJsonError as error:
            raise Problem(400, str(error)) from None
        match request:
            case {"subscribe": "run", "id": run_id}:
                await self._follow_run(_run_id(run_id), request.get("after") or 0)
            case {"unsubscribe": "run", "id": run_id}:
                await self._leave_run(_run_id(run_id))
            case {"subscribe": "inbox"}:
                self._inbox = inbox_group(self._workspace_id)
                await layer().group_add(self._inbox, self.channel_name)
                await self._send_cards(None)
            case {"unsubscribe": "inbox"}:
                await self._leave_inbox()
            case _:
                raise Problem(400, _USAGE)

    async def run_changed(self, push: dict[str, Any]) -> None:
        if (run_id := UUID(push["id"])) in self._runs and push["seq"] > self._runs[run_id]:
            await self._send_run(run_id)

    async def text_written(self, push: dict[str, Any]) -> None:
        run_id = UUID(push["id"])
        if run_id in self._runs and await self._as_caller(lambda person: feeds.may_read(person, run_id)):
            for piece in push["pieces"]:
                await self.send(codec.dumps({"type": "text", "runId": run_id, **piece}))

    async def access_lost(self, push: dict[str, Any]) -> None:
        if self._open:
            await self._as_caller(lambda person: None)

    async def card_changed(self, push: dict[str, Any]) -> None:
        if self._inbox:
            await self._send_cards(UUID(push["id"]))

    async def _follow_run(self, run_id: UUID, after: Json) -> None:
        if type(after) is not int or after < 0:
            raise Problem(400, "“after” must be the number of an event, or 0.")
        if run_id not in self._runs and len(self._runs) >= MAX_SUBSCRIPTIONS:
            raise Problem(400, f"One socket can follow at most {MAX_SUBSCRIPTIONS:,} runs.")
        self._runs[run_id] = after
        # Join first and read second, so that nothing falls between the two.
        for group in (run_group(run_id), text_group(run_id)):
            await layer().group_add(group, self.channel_name)
        await self._send_run(run_id)

    async def _send_run(self, run_id: UUID) -> None:
        more = True
        while more:
            try:
                news = await self._as_caller(
                    lambda person: feeds.run_news(person, run_id, self._runs[run_id])
                )
            except Problem as problem:
                await self._leave_run(run_id)
                raise Problem(problem.status, problem.detail, runId=str(run_id)) from None
            for message in news.messages:
                await self.send(message)
            self._runs[run_id], more = max(news.seq, self._runs[run_id]), news.more

    async def _send_cards(self, card_id: UUID | None) -> None:
        news = await self._as_caller(lambda person: feeds.card_news(person, card_id))
        self._cards.update(news)
        for message in news.values():
            await self.send(message)
        if card_id in self._cards and not news:
            self._cards.remove(card_id)
            await self.send(codec.dumps({"type": "checkpoint-gone", "id": card_id}))

    async def _as_caller(self, read: Callable[[User], _T]) -> _T:
        """Asks anew each time who is calling, so a logout or a lost role holds for open sockets too."""

        def work() -> _T:
            person = authenticate_socket(self.scope["headers"])
            if person is None:
                raise _LoggedOutError
            return read(person)

        return await in_thread(work)

    async def _leave_run(self, run_id: UUID) -> None:
        self._runs.pop(run_id, None)
        for group in (run_group(run_id), text_group(run_id)):
            await layer().group_discard(group, self.channel_name)

    async def _leave_inbox(self) -> None:
        if self._inbox:
            await layer().group_discard(self._inbox, self.channel_name)
        self._inbox = None

    async def _leave_all(self) -> None:
        self._open = False
        if self._person:
            await layer().group_discard(self._person, self.channel_name)
        await self._leave_inbox()
        for run_id in list(self._runs):
            await self._leave_run(run_id)


def _run_id(given: Json) -> UUID:
    try:
        return UUID(given if type(given) is str else "")
    except ValueError:
        raise Problem(400, "“id” must be the id of a run.") from None
