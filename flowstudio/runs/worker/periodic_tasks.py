"""Periodic jobs. Every process that drives runs does them all, so each must claim its rows first."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from flowstudio.database.threads import ThreadPool
from flowstudio.runs.worker import error_log

_THREADS = 4
_tasks: dict[Callable[[], object], float] = {}


def register_periodic_task(work: Callable[[], object], *, every_seconds: float) -> None:
    """`work` runs on a thread, first at the start. It should be brief: a stopping server waits for it."""
    _tasks[work] = every_seconds


@asynccontextmanager
async def running_periodic_tasks() -> AsyncIterator[None]:
    threads = ThreadPool(_THREADS, "task")
    tasks = [asyncio.create_task(_repeat(threads, work, pause)) for work, pause in _tasks.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(threads: ThreadPool, work: Callable[[], object], pause: float) -> None:
    while True:
        try:
            await threads.run(work)
        except Exception as error:
            error_log.report(error, "The task %s failed. It will be tried again.", work.__name__)
        await asyncio.sleep(pause)
