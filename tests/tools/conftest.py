import asyncio
import threading

import pytest

from flowstudio.tools import registry


@pytest.fixture
def call():
    """Performs `http.request` on one event loop, in a thread of its own, as the server does."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def perform(timeout_ms=20_000, **given):
        tool_call = registry.ToolCall(1, "run", "key-1", timeout_ms)
        return asyncio.run_coroutine_threadsafe(
            registry.perform("http.request", given, tool_call), loop
        ).result()

    yield perform
    asyncio.run_coroutine_threadsafe(registry.close(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def failure(call):
    def perform(**given):
        with pytest.raises(registry.StepError) as caught:
            call(**given)
        return caught.value

    return perform
