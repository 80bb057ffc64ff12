"""Tells listeners of each commit. A push only says what to read, so a lost one loses nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

from channels.layers import BaseChannelLayer, channel_layers

from flowstudio.checkpoints.keeper import card_changed
from flowstudio.runs.models import Run
from flowstudio.runs.runner import run_committed
from flowstudio.workspaces.signals import access_lost


def layer() -> BaseChannelLayer:
    return channel_layers["default"]


def run_group(run_id: UUID) -> str:
    return f"run.{run_id.hex}"


def inbox_group(workspace_id: int) -> str:
    return f"inbox.{workspace_id}"


def person_group(person_id: int) -> str:
    return f"person.{person_id}"


@asynccontextmanager
async def pushing() -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()

    def push(group: str, message: dict[str, Any]) -> None:
        # Commits happen on worker threads, and the in-memory layer may be used only on its own loop.
        asyncio.run_coroutine_threadsafe(layer().group_send(group, message), loop)

    def on_run(run: Run, **_: object) -> None:
        if run.revision > 1:  # nobody can be listening to a run before it exists
            push(
                run_group(run.id),
                {"type": "run.changed", "id": run.id.hex, "seq": run.seq, "status": run.status},
            )

    def on_card(workspace_id: int, card_id: UUID, **_: object) -> None:
        push(inbox_group(workspace_id), {"type": "card.changed", "id": card_id.hex})

    def on_lost_access(person_id: int, **_: object) -> None:
        push(person_group(person_id), {"type": "access.lost"})

    access_lost.connect(on_lost_access)
    run_committed.connect(on_run)
    card_changed.connect(on_card)
    try:
        yield
    finally:
        access_lost.disconnect(on_lost_access)
        run_committed.disconnect(on_run)
        card_changed.disconnect(on_card)
