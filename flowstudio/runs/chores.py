"""Periodic jobs. Every process that drives runs does them all, so each must claim its rows first."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from flowstudio.runs import troubles
from flowstudio.web.threads import OwnThreads

_THREADS = 4
_chores: dict[Callable[[], object], float] = {}


def register_chore(work: Callable[[], object], *, every_seconds: float) -> None:
    """`work` runs on a thread, first at the start. It should be brief: a stopping server waits for it."""
    _chores[work] = every_seconds


@asynccontextmanager
async def doing_chores() -> AsyncIterator[None]:
    threads = OwnThreads(_THREADS, "chore")
    tasks = [asyncio.create_task(_repeat(threads, work, pause)) for work, pause in _chores.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(threads: OwnThreads, work: Callable[[], object], pause: float) -> None:
    while True:
        try:
            await threads.run(work)
        except Exception as error:
            troubles.report(error, "The chore %s failed. It will be tried again.", work.__name__)
        await asyncio.sleep(pause)
