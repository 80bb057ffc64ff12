"""Counts in memory, and adds the counts to the database now and then, so that no run waits for them."""

import asyncio
import json
import logging
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from uuid import UUID

from django.db import DatabaseError, connection, transaction

from flowstudio.database.threads import in_thread
from flowstudio.database.transactions import writing
from flowstudio.engine.core.effects import Call, ToolCall, kind_of
from flowstudio.engine.core.events import RunEnded
from flowstudio.engine.core.outcomes import EffectResult, Elapsed, Failed
from flowstudio.monitoring.models import Tally
from flowstudio.runs.log_context import about_run
from flowstudio.runs.models import Run

Series = tuple[str, ...]

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, float("inf"))
_STORE_SECONDS = 5
_ADD = (
    "INSERT INTO monitoring_tally (series, value) VALUES (%s, %s) "
    "ON CONFLICT (series) DO UPDATE SET value = monitoring_tally.value + excluded.value"
)

_unstored: defaultdict[Series, float] = defaultdict(float)
_lock = threading.Lock()

logger = logging.getLogger(__name__)


def count_call(call: Call, reply: EffectResult, seconds: float) -> None:
    labels = kind_of(call), call.tool if isinstance(call, ToolCall) else ""
    counts = {
        ("calls", *labels, str(BUCKETS[bisect_left(BUCKETS, seconds)])): 1,
        ("seconds", *labels): seconds,
    }
    failure = "timeout" if isinstance(reply, Elapsed) else reply.kind if isinstance(reply, Failed) else None
    if failure:
        counts["failures", *labels, failure] = 1
    if not isinstance(reply, Elapsed) and reply.cost:
        counts["spend", labels[0]] = float(reply.cost)
    _add(counts)
    logger.info("The call of the step %r took %.3f s: %s.", call.step, seconds, failure or "ok")


def count_ending(run: Run, event: RunEnded) -> None:
    transaction.on_commit(partial(_count_committed_ending, run.id, run.status))


def _count_committed_ending(run_id: UUID, status: str) -> None:
    _add({("ended", status): 1})
    if logger.isEnabledFor(logging.INFO):
        with about_run(run_id):
            logger.info("The run ended as %s.", status)


def _add(counts: dict[Series, float]) -> None:
    with _lock:
        for series, count in counts.items():
            _unstored[series] += count


def store_counts() -> None:
    with _lock:
        counts = dict(_unstored)
        _unstored.clear()
    try:
        with writing(), connection.cursor() as cursor:
            # In order, so that two processes cannot each wait for a row that the other holds.
            cursor.executemany(_ADD, sorted((json.dumps(series), count) for series, count in counts.items()))
    except DatabaseError:
        _add(counts)
        raise


@asynccontextmanager
async def storing_counts() -> AsyncIterator[None]:
    """This is no periodic task, because a web process beside workers runs none, yet has counts too."""
    stop = asyncio.Event()

    async def repeat() -> None:
        while not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _STORE_SECONDS)
            if _unstored:
                with suppress(DatabaseError):  # they are kept for the next time
                    await in_thread(store_counts)

    storing = asyncio.create_task(repeat())
    try:
        yield
    finally:
        stop.set()
        await storing


def totals() -> dict[Series, float]:
    """Only what is stored: with its own counts added, one process would show more than the next."""
    stored = Tally.objects.order_by("series").values_list("series", "value")
    return {tuple(json.loads(series)): value for series, value in stored}
