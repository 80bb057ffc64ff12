"""channels_redis's pub/sub layer, made so that Redis being away never fails or holds up its caller.

As it comes, it raises from `group_add`, and makes each publisher wait for the one before.
"""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer, RedisPubSubLoopLayer, RedisSingleShardConnection
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from flowstudio.cluster.outages import Outage

_PATIENCE_SECONDS = 3
_RETRY_SECONDS = 0.5
_JOIN_SECONDS = 0.2
_MOST_UNSENT = 10_000


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    def _get_layer(self) -> Any:
        loop = asyncio.get_running_loop()
        if loop not in self._layers:
            layer = self._layers[loop] = RedisPubSubLoopLayer(**self._kwargs, channel_layer=self)
            layer._shards = [_Line(shard.host, layer) for shard in layer._shards]
        return self._layers[loop]


class _Line(RedisSingleShardConnection):  # type: ignore[misc]
    def __init__(self, host: dict[str, str], layer: Any) -> None:
        super().__init__(host, layer)
        self._client = Redis.from_url(host["address"], socket_timeout=None, retry=Retry(NoBackoff(), 0))
        self._wanted: dict[str, asyncio.Event] = {}  # each is set once Redis has confirmed it
        self._changed: set[str] = set()
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=_MOST_UNSENT)
        self._to_ask, self._to_send = asyncio.Event(), asyncio.Event()
        self._is_listening = False
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._send())]

    async def publish(self, channel: str, message: bytes) -> None:
        self._unsent.append((channel, message))
        self._to_send.set()

    async def subscribe(self, channel: str) -> None:
        if channel not in self._wanted:
            self._wanted[channel] = asyncio.Event()
            self._change(channel)
        if self._is_listening:
            # Callers join first and read second, which leaves no gap only once the joining is done.
            with suppress(TimeoutError):
                async with asyncio.timeout(_JOIN_SECONDS):
                    await self._wanted[channel].wait()

    async def unsubscribe(self, channel: str) -> None:
        if self._wanted.pop(channel, None):
            self._change(channel)

    async def flush(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        with suppress(Exception):
            await self._send_unsent()
        await self._client.aclose()

    def _change(self, channel: str) -> None:
        self._changed.add(channel)
        self._to_ask.set()

    async def _send(self) -> None:
        outage = Outage("Pushes to other processes are dropped until it is back.")
        while await self._to_send.wait():
            self._to_send.clear()
            try:
                await self._send_unsent()
                outage.end()
            except Exception as error:
                outage.begin(error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _send_unsent(self) -> None:
        pipeline = self._client.pipeline(transaction=False)
        while self._unsent:
            pipeline.publish(*self._unsent.popleft())
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await pipeline.execute()

    async def _listen(self) -> None:
        outage = Outage("Live updates are slow until it is back.")
        while True:
            try:
                async with self._client.pubsub() as pubsub:
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        await pubsub.connect()  # type: ignore[no-untyped-call]
                    self._changed, self._is_listening = set(self._wanted), True
                    self._to_ask.set()
                    async with asyncio.TaskGroup() as both:
                        both.create_task(self._ask(pubsub))
                        both.create_task(self._hear(pubsub, outage))
            except* Exception as errors:
                outage.begin(errors.exceptions[0])
            self._is_listening = False
            await asyncio.sleep(_RETRY_SECONDS)

    async def _ask(self, pubsub: PubSub) -> None:
        while True:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self._to_ask.wait()
            except TimeoutError:
                await pubsub.ping()
            self._to_ask.clear()
            changed, self._changed = self._changed, set()
            joined = changed & self._wanted.keys()
            if joined:
                await pubsub.subscribe(*joined)
            if changed - joined:
                await pubsub.unsubscribe(*changed - joined)

    async def _hear(self, pubsub: PubSub, outage: Outage) -> None:
        while True:
            # `_ask` makes Redis say something in this time, so silence is a connection that has died.
            async with asyncio.timeout(2 * _PATIENCE_SECONDS):
                message = await pubsub.get_message(timeout=None)
            outage.end()
            match message:
                case {"type": "message"}:
                    self._receive_message(message)
                case {"type": "subscribe", "channel": name} if name.decode() in self._wanted:
                    self._wanted[name.decode()].set()
