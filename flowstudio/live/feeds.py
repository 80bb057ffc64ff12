"""What a socket is sent, read from the database with the same look-ups as HTTP."""

from typing import NamedTuple
from uuid import UUID

from flowstudio.checkpoints.models import Checkpoint, with_runs
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.checkpoints.views import show_card, show_cards
from flowstudio.language import codec
from flowstudio.live.reading import Feed
from flowstudio.requests.lookup import find_request
from flowstudio.runs.history import next_events
from flowstudio.runs.lookup import RunVisibility, shows_inside, visibility_of
from flowstudio.runs.views import show_if_visible
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_EVENTS_AT_ONCE = 2_000


class RunUpdate(NamedTuple):
    messages: tuple[str, ...]
    seq: int
    more: bool


class CardUpdate(NamedTuple):
    message: str
    is_open: bool


def _run_update(visibility: RunVisibility, run_id: UUID, after: int) -> RunUpdate:
    run, shown = show_if_visible(visibility, run_id)
    events = next_events(run, after, _EVENTS_AT_ONCE) if shown.state is not None else []
    messages = [codec.dumps({"type": "event", "runId": run_id, "event": event}) for event in events]
    if events and events[-1]["seq"] < run.seq:
        return RunUpdate(tuple(messages), events[-1]["seq"], more=True)
    return RunUpdate(
        (*messages, codec.dumps({"type": "run", "run": shown.model_dump()})), run.seq, more=False
    )


def _card_updates(person: User, card_id: UUID | None) -> dict[UUID, CardUpdate]:
    """With no id, every open card."""
    reviewer = Reviewer(person)
    if card_id is None:
        queue = with_runs(reviewer.cards()).filter(status="open").order_by("created_at", "number")
        cards = show_cards(reviewer, queue)
    else:
        try:
            cards = [show_card(reviewer, _as_of_one_moment(reviewer, card_id))]
        except Problem:
            return {}
    shown = (card.model_dump() for card in cards)
    return {
        card["id"]: CardUpdate(
            codec.dumps({"type": "checkpoint", "checkpoint": card}), card["status"] == "open"
        )
        for card in shown
    }


def _as_of_one_moment(reviewer: Reviewer, card_id: UUID) -> Checkpoint:
    """Its answers are read after its row, so one of them may have closed it in between."""
    card = reviewer.card(card_id)
    return reviewer.card(card_id) if card.status == "open" and card.given_answers else card


def _request_seq(person: User, run_id: UUID) -> int:
    return next(run.seq for run in find_request(person, run_id).runs if run.id == run_id)


REQUEST = Feed(lambda person: person, _request_seq)
RUN = Feed(visibility_of, _run_update)
CARDS = Feed(lambda person: person, _card_updates)
VISIBILITY: Feed[RunVisibility] = Feed(visibility_of, lambda visibility: visibility)
SEES_INSIDE = Feed(visibility_of, shows_inside)
