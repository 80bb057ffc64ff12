"""A reviewer hands a request back to its starter. One person is enough, whatever the quorum."""

from uuid import UUID

from flowstudio.checkpoints.actions import lock_open_card, record_action, require_vote
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.checkpoints.wait_handler import location_of
from flowstudio.engine.core.events import CardSentBack
from flowstudio.engine.core.outcomes import Cancel
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def send_back(card_id: UUID, comment: str | None, *, actor: User) -> None:
    reviewer = Reviewer(actor)
    with lock_open_card(reviewer.card, card_id) as (run, checkpoint):
        if not checkpoint.card.send_back:
            raise Problem(409, "This card cannot send its request back. Answer it instead.")
        if comment is None:
            raise Problem(422, "Say what needs correcting. The requester will read it.")
        event: CardSentBack = {
            "type": "card-sent-back",
            **location_of(checkpoint),
            "by": actor.name,
            "comment": comment,
        }
        if absent := require_vote(reviewer, checkpoint).on_behalf_of:
            event["onBehalfOf"] = absent.name
        record_action(run, checkpoint, event, actor=actor)
        run.send(Cancel(actor.name, send_back=comment))
