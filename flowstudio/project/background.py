"""What runs beside requests in `serve`, and what `worker` runs. Celery and Redis load only if used."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from django.conf import settings

from flowstudio.cluster.stops import listening_for_stops, publishing_stops
from flowstudio.live.publishing import publishing
from flowstudio.live.texts import passing_text_on
from flowstudio.monitoring.tallies import storing_counts
from flowstudio.runs.worker.dispatcher import Dispatcher
from flowstudio.runs.worker.periodic_tasks import running_periodic_tasks


@asynccontextmanager
async def beside_requests() -> AsyncIterator[None]:
    if not settings.REDIS_URL:
        async with working():
            yield
        return
    from flowstudio.cluster.queue import enqueueing

    async with _reporting():
        with enqueueing():
            yield


@asynccontextmanager
async def working() -> AsyncIterator[None]:
    dispatcher = Dispatcher()
    async with AsyncExitStack() as parts:
        await parts.enter_async_context(_reporting())
        await parts.enter_async_context(passing_text_on())
        if settings.REDIS_URL:
            await parts.enter_async_context(listening_for_stops(dispatcher.check_for_stops))
        await parts.enter_async_context(dispatcher.running())
        if settings.REDIS_URL:
            from flowstudio.cluster.queue import consuming

            parts.enter_context(consuming(dispatcher.offer))
        await parts.enter_async_context(running_periodic_tasks())
        yield


@asynccontextmanager
async def _reporting() -> AsyncIterator[None]:
    async with AsyncExitStack() as parts:
        if settings.REDIS_URL:
            from flowstudio.cluster.relay import relaying

            await parts.enter_async_context(relaying())
            parts.enter_context(publishing_stops())
        parts.enter_context(publishing())
        await parts.enter_async_context(storing_counts())
        yield
