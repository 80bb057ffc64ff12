"""Tells listeners of each commit. A push only says what to read, so a lost one loses nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

from channels.layers import BaseChannelLayer, channel_layers

from flowstudio.checkpoints.wait_handler import card_changed
from flowstudio.runs.models import Run
from flowstudio.runs.runner import run_committed
from flowstudio.workspaces.signals import access_lost

Push = dict[str, Any]
RUN, INBOX = "run.", "inbox."


def layer() -> BaseChannelLayer:
    return channel_layers["default"]


def run_group(run_id: UUID) -> str:
    return f"{RUN}{run_id.hex}"


def inbox_group(workspace_id: int) -> str:
    return f"{INBOX}{workspace_id}"


def person_group(person_id: int) -> str:
    return f"person.{person_id}"


def run_push(run_id: UUID, seq: int, status: str) -> Push:
    return {"type": "run.changed", "group": run_group(run_id), "id": run_id.hex, "seq": seq, "status": status}


def card_push(workspace_id: int, card_id: UUID) -> Push:
    return {"type": "card.changed", "group": inbox_group(workspace_id), "id": card_id.hex}


@asynccontextmanager
async def pushing() -> AsyncIterator[None]:
    # Channels makes the layer on first use, with no lock: a commit and a socket could each get their own.
    loop, channels = asyncio.get_running_loop(), layer()

    def push(message: Push) -> None:
        # Commits happen on worker threads, and the in-memory layer may be used only on its own loop.
        asyncio.run_coroutine_threadsafe(channels.group_send(message["group"], message), loop)

    def on_run(run: Run, **_: object) -> None:
        if run.revision > 1:  # nobody can be listening to a run before it exists
            push(run_push(run.id, run.seq, run.status))

    def on_card(workspace_id: int, card_id: UUID, **_: object) -> None:
        push(card_push(workspace_id, card_id))

    def on_lost_access(person_id: int, **_: object) -> None:
        push({"type": "access.lost", "group": person_group(person_id)})

    access_lost.connect(on_lost_access)
    run_committed.connect(on_run)
    card_changed.connect(on_card)
    try:
        yield
    finally:
        access_lost.disconnect(on_lost_access)
        run_committed.disconnect(on_run)
        card_changed.disconnect(on_card)
