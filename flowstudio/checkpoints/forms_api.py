"""Checks a card's form while it is filled in."""

from uuid import UUID

from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.engine.core.card_forms import fill_card_form
from flowstudio.engine.core.effects import Card
from flowstudio.runs.forms import FormCheck, TypedForm, form_context, show_form
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.models import User, Workspace


def check_card_form(card: Card, typed: TypedForm, workspace: Workspace) -> FormCheck:
    return show_form(fill_card_form(card, typed.input, form_context(workspace), locale=typed.locale))


@endpoint("POST", "checkpoints/<uuid:id>/form/check/")
def check_answer(actor: User, id: UUID, body: TypedForm) -> FormCheck:
    """Says what the card's form makes of what has been typed so far. It answers nothing."""
    return check_card_form(Reviewer(actor).card(id).card, body, actor.workspace)
