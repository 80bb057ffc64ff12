"""Periodic background jobs. Every server process runs them all, so each must claim its rows first."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from flowstudio.web.threads import in_thread

_chores: dict[Callable[[], object], float] = {}

logger = logging.getLogger(__name__)


def register_chore(work: Callable[[], object], *, every_seconds: float) -> None:
    """`work` runs on a thread, first at the start. It should be brief: a stopping server waits for it."""
    _chores[work] = every_seconds


@asynccontextmanager
async def doing_chores() -> AsyncIterator[None]:
    tasks = [asyncio.create_task(_repeat(work, pause)) for work, pause in _chores.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(work: Callable[[], object], pause: float) -> None:
    while True:
        try:
            await in_thread(work)
        except Exception:
            logger.exception("The chore %s failed. It will be tried again.", work.__name__)
        await asyncio.sleep(pause)
