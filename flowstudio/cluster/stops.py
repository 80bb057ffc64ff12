"""Tells every worker at once that a call was stopped. Without this, it sees so at its next renewal."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from flowstudio.live.hub import current_hub, listening
from flowstudio.runs.runner import run_committed

_GROUP = "workers"


@contextmanager
def publishing_stops() -> Iterator[None]:
    hub = current_hub()

    def on_commit(stops_calls: bool = False, **_: object) -> None:
        if stops_calls:
            hub.publish({"type": "calls.stopped", "group": _GROUP})

    run_committed.connect(on_commit)
    try:
        yield
    finally:
        run_committed.disconnect(on_commit)


@asynccontextmanager
async def listening_for_stops(on_stop: Callable[[], None]) -> AsyncIterator[None]:
    async def listen() -> None:
        with listening() as listener:
            await listener.join(_GROUP)
            while await listener.next():
                on_stop()

    task = asyncio.create_task(listen())
    try:
        yield
    finally:
        task.cancel()
