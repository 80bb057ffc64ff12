"""A process receives each push once, and delivers it to its listeners: sockets and waiting replies."""

import asyncio
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Protocol
from weakref import WeakKeyDictionary

from django.db import connection

from flowstudio.database.threads import in_thread
from flowstudio.live.missed import RECHECK_SECONDS, Missed
from flowstudio.live.pushes import Push
from flowstudio.runs.worker import error_log

_MAX_TEXTS_WAITING = 1_000


class Listener:
    def __init__(self, hub: "Hub") -> None:
        self._hub, self._groups = hub, set[str]()
        self._waiting: dict[Hashable, Push] = {}
        self._numbers, self._woken = count(), asyncio.Event()

    async def join(self, group: str) -> None:
        self._groups.add(group)
        await self._hub.add(group, self)

    def leave(self, *groups: str) -> None:
        for group in self._groups.intersection(groups):
            self._groups.remove(group)
            self._hub.remove(group, self)

    def leave_all(self) -> None:
        self.leave(*self._groups)

    async def next(self) -> Push:
        while not self._waiting:
            self._woken.clear()
            await self._woken.wait()
        return self._waiting.pop(next(iter(self._waiting)))

    def receive(self, push: Push) -> None:
        """For a listener that lags, the newest push about a thing stands for them all."""
        if "pieces" not in push:
            about = (push["type"], push.get("id"))
            if push.get("seq", 0) >= self._waiting.get(about, {}).get("seq", 0):
                self._waiting[about] = push
        elif len(self._waiting) < _MAX_TEXTS_WAITING:
            self._waiting[next(self._numbers)] = push
        self._woken.set()


class Relay(Protocol):
    """Carries pushes between processes, and gives those that it receives to `Hub.deliver`."""

    def publish(self, push: Push) -> None: ...

    async def subscribe(self, group: str) -> None: ...

    def unsubscribe(self, group: str) -> None: ...


class Hub:
    def __init__(self) -> None:
        self.relay: Relay | None = None
        self._loop = asyncio.get_running_loop()
        self._listeners: dict[str, set[Listener]] = {}
        if connection.vendor != "sqlite":  # only between processes can a push be lost
            self._rechecking = asyncio.create_task(self._recheck())

    def publish(self, push: Push) -> None:
        """From any thread. Listeners join first and read second, so a later one misses nothing."""
        if self.relay:
            self._loop.call_soon_threadsafe(self.relay.publish, push)
        elif push["group"] in self._listeners:
            self._loop.call_soon_threadsafe(self.deliver, push)

    def deliver(self, push: Push) -> None:
        for listener in self._listeners.get(push["group"], ()):
            listener.receive(push)

    async def add(self, group: str, listener: Listener) -> None:
        self._listeners.setdefault(group, set()).add(listener)
        if self.relay:
            await self.relay.subscribe(group)

    def remove(self, group: str, listener: Listener) -> None:
        self._listeners[group].remove(listener)
        if not self._listeners[group]:
            del self._listeners[group]
            if self.relay:
                self.relay.unsubscribe(group)

    async def _recheck(self) -> None:
        missed = Missed()
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            try:
                for push in await in_thread(missed.pushes, list(self._listeners)):
                    self.deliver(push)
            except Exception as error:
                error_log.report(error, "The look for missed pushes failed.")


_hubs: WeakKeyDictionary[asyncio.AbstractEventLoop, Hub] = WeakKeyDictionary()


def current_hub() -> Hub:
    loop = asyncio.get_running_loop()
    return _hubs.get(loop) or _hubs.setdefault(loop, Hub())


@contextmanager
def listening() -> Iterator[Listener]:
    listener = Listener(current_hub())
    try:
        yield listener
    finally:
        listener.leave_all()
