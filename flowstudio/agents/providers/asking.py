"""Asks a model. The providers' libraries take seconds to import, so that waits for first use, in a thread."""

import asyncio
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING
from uuid import UUID
from weakref import WeakKeyDictionary

from flowstudio.agents.providers.requests import Completion, Progress, Request
from flowstudio.connections.kinds import OpenConnection

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from flowstudio.agents.providers.clients import Client

# Where the real one is smaller, the server says so and the conversation is shortened then.
DEFAULT_CONTEXT_WINDOW = 128_000


class _Pool:
    """The clients of one event loop, which their sockets belong to."""

    def __init__(self) -> None:
        self.clients: dict[UUID, Client] = {}
        self.making = asyncio.Lock()


_pools: WeakKeyDictionary[asyncio.AbstractEventLoop, _Pool] = WeakKeyDictionary()
_importing = threading.Lock()


async def ask(
    connection: OpenConnection,
    request: Request,
    *,
    on_text: Callable[[str], None] | None = None,
    progress: Progress | None = None,
) -> Completion:
    """Raises ModelError. It waits as long as the server takes: the caller sets the time limit."""
    model = await _model(connection, request.model)
    from flowstudio.agents.providers.exchange import Exchange

    return await Exchange(model, connection, request, on_text, progress or Progress()).run()


async def context_window(connection: OpenConnection, model: str) -> int:
    """In tokens."""
    stated: int | None = getattr(connection.settings, "context_window", None)
    return stated or (await _model(connection, model)).context_window or DEFAULT_CONTEXT_WINDOW


def load_libraries(kind: str) -> None:
    with _importing:  # two threads could each meet a module that the other has half loaded
        import_module("flowstudio.agents.providers.exchange")
        import_module("flowstudio.agents.providers.clients")
        import_module(f"pydantic_ai.models.{'anthropic' if kind == 'anthropic' else 'openai'}")


async def close() -> None:
    pool = _pools.pop(asyncio.get_running_loop(), None)
    for client in pool.clients.values() if pool else ():
        await client.http.aclose()


async def _model(connection: OpenConnection, name: str) -> "Model":
    loop = asyncio.get_running_loop()
    pool = _pools.get(loop) or _pools.setdefault(loop, _Pool())
    if model := _ready(pool, connection, name):
        return model
    async with pool.making:
        if model := _ready(pool, connection, name):
            return model
        return await asyncio.to_thread(_make, pool, connection, name)


def _ready(pool: _Pool, connection: OpenConnection, name: str) -> "Model | None":
    client = pool.clients.get(connection.id)
    return client.models.get(name) if client and client.revision == connection.revision else None


def _make(pool: _Pool, connection: OpenConnection, name: str) -> "Model":
    load_libraries(connection.kind)
    from flowstudio.agents.providers.clients import Client

    client = pool.clients.get(connection.id)
    if client is None or client.revision != connection.revision:
        # The one it replaces is not closed: requests may be using it.
        client = pool.clients[connection.id] = Client(connection)
    return client.model(name)
