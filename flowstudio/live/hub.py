"""A process hears each push once, and hands it to all that listen there: sockets and waiting replies."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from itertools import count
from weakref import WeakKeyDictionary

from django.db import connection

from flowstudio.database.threads import in_thread
from flowstudio.live.missed import RECHECK_SECONDS, Missed
from flowstudio.live.pushes import Push, layer
from flowstudio.runs.worker import error_log

_MOST_TEXTS_WAITING = 1_000


class Listener:
    def __init__(self, hub: "_Hub") -> None:
        self._hub, self._groups = hub, set[str]()
        self._waiting: dict[Hashable, Push] = {}
        self._numbers, self._woken = count(), asyncio.Event()

    async def join(self, group: str) -> None:
        self._groups.add(group)
        await self._hub.add(group, self)

    async def leave(self, *groups: str) -> None:
        for group in self._groups.intersection(groups):
            self._groups.remove(group)
            await self._hub.discard(group, self)

    async def leave_all(self) -> None:
        await self.leave(*self._groups)

    async def next(self) -> Push:
        while not self._waiting:
            self._woken.clear()
            await self._woken.wait()
        return self._waiting.pop(next(iter(self._waiting)))

    def hear(self, push: Push) -> None:
        """For a listener that lags, the newest push about a thing stands for them all."""
        if "pieces" not in push:
            about = (push["type"], push.get("id"))
            if push.get("seq", 0) >= self._waiting.get(about, {}).get("seq", 0):
                self._waiting[about] = push
        elif len(self._waiting) < _MOST_TEXTS_WAITING:
            self._waiting[next(self._numbers)] = push
        self._woken.set()


class _Hub:
    def __init__(self) -> None:
        self._listeners: dict[str, set[Listener]] = {}
        self._channel = asyncio.create_task(layer().new_channel())
        self._tasks = [asyncio.create_task(self._receive())]
        if connection.vendor != "sqlite":  # only between processes can a push be lost
            self._tasks.append(asyncio.create_task(self._recheck()))

    async def add(self, group: str, listener: Listener) -> None:
        channel = await asyncio.shield(self._channel)
        self._listeners.setdefault(group, set()).add(listener)
        await layer().group_add(group, channel)

    async def discard(self, group: str, listener: Listener) -> None:
        if listener in (listeners := self._listeners.get(group, set())):
            listeners.remove(listener)
            if not listeners:
                del self._listeners[group]
                await layer().group_discard(group, self._channel.result())

    def _hand_out(self, push: Push) -> None:
        for listener in self._listeners.get(push["group"], ()):
            listener.hear(push)

    async def _receive(self) -> None:
        channel = await self._channel
        while True:
            self._hand_out(await layer().receive(channel))

    async def _recheck(self) -> None:
        missed = Missed()
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            try:
                for push in await in_thread(missed.pushes, list(self._listeners)):
                    self._hand_out(push)
            except Exception as error:
                error_log.report(error, "The look for missed pushes failed.")


_hubs: WeakKeyDictionary[asyncio.AbstractEventLoop, _Hub] = WeakKeyDictionary()


@asynccontextmanager
async def listening() -> AsyncIterator[Listener]:
    loop = asyncio.get_running_loop()
    listener = Listener(_hubs.get(loop) or _hubs.setdefault(loop, _Hub()))
    try:
        yield listener
    finally:
        await listener.leave_all()
