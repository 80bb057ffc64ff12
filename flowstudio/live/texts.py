"""A model's reply as it is written. Nothing is stored: a lost piece is in the reply all the same."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from flowstudio.agents.performing import text_written
from flowstudio.language.values import JsonObject
from flowstudio.live.hub import current_hub
from flowstudio.live.pushes import Push

# One push a run in this time, however many agents write: a flood would crowd out the news of its commits.
_GATHER_SECONDS = 0.1


def text_group(run_id: UUID) -> str:
    return f"text.{run_id.hex}"


def text_push(run_id: UUID, pieces: list[JsonObject]) -> Push:
    return {"type": "text.written", "group": text_group(run_id), "id": run_id.hex, "pieces": pieces}


@asynccontextmanager
async def passing_text_on() -> AsyncIterator[None]:
    gathered: dict[UUID, dict[str, JsonObject]] = {}
    written = asyncio.Event()

    def gather(run_id: UUID, piece: JsonObject, **_: object) -> None:
        pieces = gathered.setdefault(run_id, {})
        if piece["offset"] and (earlier := pieces.get(piece["call"])):
            piece = earlier | {"text": earlier["text"] + piece["text"]}
        pieces[piece["call"]] = piece
        written.set()

    async def push() -> None:
        while await written.wait():
            written.clear()
            for run_id in list(gathered):
                current_hub().publish(text_push(run_id, [*gathered.pop(run_id).values()]))
            await asyncio.sleep(_GATHER_SECONDS)

    pushing = asyncio.create_task(push())
    text_written.connect(gather)
    try:
        yield
    finally:
        text_written.disconnect(gather)
        pushing.cancel()
