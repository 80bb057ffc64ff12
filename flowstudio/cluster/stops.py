"""Tells every worker at once that a call was stopped. Without this, it sees so at its next renewal."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from flowstudio.live.pushes import layer
from flowstudio.runs.runner import run_committed

_GROUP = "workers"


@asynccontextmanager
async def telling_of_stops() -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()

    def tell(stops_calls: bool = False, **_: object) -> None:
        if stops_calls:
            asyncio.run_coroutine_threadsafe(layer().group_send(_GROUP, {"type": "calls.stopped"}), loop)

    run_committed.connect(tell)
    try:
        yield
    finally:
        run_committed.disconnect(tell)


@asynccontextmanager
async def hearing_of_stops(look: Callable[[], None]) -> AsyncIterator[None]:
    async def listen() -> None:
        channel = await layer().new_channel()
        await layer().group_add(_GROUP, channel)
        while await layer().receive(channel):
            look()

    listening = asyncio.create_task(listen())
    try:
        yield
    finally:
        listening.cancel()
