"""Checks a card's form while it is filled in."""

from uuid import UUID

from flowstudio.checkpoints.answer_values import card_context
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.engine.core.card_forms import fields_of, fill_card_form
from flowstudio.runs.forms import FormCheck, TypedForm, show_form
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.models import User, Workspace


def check_card_form(checkpoint: Checkpoint, typed: TypedForm, workspace: Workspace) -> FormCheck:
    card, context = checkpoint.card, card_context(checkpoint, workspace)
    return show_form(
        fill_card_form(card, typed.input, context, locale=typed.locale), fields_of(card), typed, context
    )


@endpoint("POST", "checkpoints/<uuid:id>/form/check/")
def check_answer(actor: User, id: UUID, body: TypedForm) -> FormCheck:
    """Says what the card's form makes of what has been typed so far. It answers nothing."""
    return check_card_form(Reviewer(actor).card(id), body, actor.workspace)
