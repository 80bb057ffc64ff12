"""What a socket is sent, read from the database with the same look-ups as HTTP."""

from itertools import islice
from typing import NamedTuple
from uuid import UUID

from flowstudio.checkpoints.audience import Reviewer
from flowstudio.checkpoints.models import with_details
from flowstudio.checkpoints.views import show_card
from flowstudio.language import codec
from flowstudio.runs.history import events_of
from flowstudio.runs.lookup import visible_runs
from flowstudio.runs.views import show_run
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_EVENTS_AT_ONCE = 2_000


class RunNews(NamedTuple):
    messages: list[str]
    seq: int
    more: bool


def run_news(person: User, run_id: UUID, after: int) -> RunNews:
    run, shown = show_run(person, run_id)
    events = list(islice(events_of(run, after), _EVENTS_AT_ONCE)) if may(person, Permission.READ_RUNS) else []
    messages = [codec.dumps({"type": "event", "runId": run_id, "event": event}) for event in events]
    if events and events[-1]["seq"] < run.seq:
        return RunNews(messages, events[-1]["seq"], more=True)
    return RunNews([*messages, codec.dumps({"type": "run", "run": shown.model_dump()})], run.seq, more=False)


def may_read(person: User, run_id: UUID) -> bool:
    return may(person, Permission.READ_RUNS) and visible_runs(person).filter(id=run_id).exists()


def card_news(person: User, card_id: UUID | None) -> dict[UUID, str]:
    """With no id, every open card."""
    reviewer = Reviewer(person)
    cards = with_details(reviewer.cards())
    cards = (
        cards.filter(id=card_id) if card_id else cards.filter(status="open").order_by("created_at", "number")
    )
    shown = (show_card(reviewer, card).model_dump() for card in cards.iterator(chunk_size=500))
    return {card["id"]: codec.dumps({"type": "checkpoint", "checkpoint": card}) for card in shown}
