"""Carries pushes between processes on Redis's pub/sub. If Redis is away, no caller fails or is held up."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from django.conf import settings
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from flowstudio.cluster.outages import Outage
from flowstudio.language import codec
from flowstudio.live.hub import current_hub
from flowstudio.live.pushes import Push

_TIMEOUT_SECONDS = 3
_RETRY_SECONDS = 0.5
_SUBSCRIBE_SECONDS = 0.2
_MAX_UNSENT = 10_000


@asynccontextmanager
async def relaying() -> AsyncIterator[None]:
    hub = current_hub()
    hub.relay = relay = RedisRelay(hub.deliver)
    try:
        yield
    finally:
        await relay.close()


class RedisRelay:
    def __init__(self, deliver: Callable[[Push], None]) -> None:
        self._deliver = deliver
        self._client = Redis.from_url(settings.REDIS_URL, socket_timeout=None, retry=Retry(NoBackoff(), 0))
        self._wanted: dict[str, asyncio.Event] = {}  # by channel; each is set once Redis has confirmed it
        self._changed: set[str] = set()
        self._unsent: deque[Push] = deque(maxlen=_MAX_UNSENT)
        self._has_changes = asyncio.Event()
        self._has_unsent = asyncio.Event()
        self._is_listening = False
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._send())]

    def publish(self, push: Push) -> None:
        self._unsent.append(push)
        self._has_unsent.set()

    async def subscribe(self, group: str) -> None:
        channel = _channel_of(group)
        if channel not in self._wanted:
            self._wanted[channel] = asyncio.Event()
            self._change(channel)
        if self._is_listening:
            # Callers join first and read second, which leaves no gap only once the joining is done.
            with suppress(TimeoutError):
                async with asyncio.timeout(_SUBSCRIBE_SECONDS):
                    await self._wanted[channel].wait()

    def unsubscribe(self, group: str) -> None:
        if self._wanted.pop(channel := _channel_of(group), None):
            self._change(channel)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        with suppress(Exception):
            await self._send_unsent()
        await self._client.aclose()

    def _change(self, channel: str) -> None:
        self._changed.add(channel)
        self._has_changes.set()

    async def _send(self) -> None:
        outage = Outage("Pushes to other processes are dropped until it is back.")
        while await self._has_unsent.wait():
            self._has_unsent.clear()
            try:
                await self._send_unsent()
                outage.end()
            except Exception as error:
                outage.begin(error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _send_unsent(self) -> None:
        pipeline = self._client.pipeline(transaction=False)
        while self._unsent:
            push = self._unsent.popleft()
            pipeline.publish(_channel_of(push["group"]), codec.dumps(push))
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await pipeline.execute()

    async def _listen(self) -> None:
        outage = Outage("Live updates are slow until it is back.")
        while True:
            try:
                async with self._client.pubsub() as pubsub:
                    async with asyncio.timeout(_TIMEOUT_SECONDS):
                        await pubsub.connect()  # type: ignore[no-untyped-call]
                    self._changed = set(self._wanted)
                    self._is_listening = True
                    self._has_changes.set()
                    async with asyncio.TaskGroup() as both:
                        both.create_task(self._update_subscriptions(pubsub))
                        both.create_task(self._receive(pubsub, outage))
            except* Exception as errors:
                outage.begin(errors.exceptions[0])
            self._is_listening = False
            await asyncio.sleep(_RETRY_SECONDS)

    async def _update_subscriptions(self, pubsub: PubSub) -> None:
        while True:
            try:
                async with asyncio.timeout(_TIMEOUT_SECONDS):
                    await self._has_changes.wait()
            except TimeoutError:
                await pubsub.ping()
            self._has_changes.clear()
            changed, self._changed = self._changed, set()
            joined = changed & self._wanted.keys()
            if joined:
                await pubsub.subscribe(*joined)
            if changed - joined:
                await pubsub.unsubscribe(*changed - joined)

    async def _receive(self, pubsub: PubSub, outage: Outage) -> None:
        while True:
            # Redis is pinged more often than this, so silence means that the connection has died.
            async with asyncio.timeout(2 * _TIMEOUT_SECONDS):
                message = await pubsub.get_message(timeout=None)
            outage.end()
            match message:
                case {"type": "message", "data": data}:
                    self._deliver(codec.loads(data))
                case {"type": "subscribe", "channel": name} if name.decode() in self._wanted:
                    self._wanted[name.decode()].set()


def _channel_of(group: str) -> str:
    return f"{settings.REDIS_PREFIX}:{group}"
