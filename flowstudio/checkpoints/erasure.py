"""What is left of an erased run's cards: who answered, commented or reassigned, and when."""

from typing import Any
from uuid import UUID

from msgspec.structs import replace

from flowstudio.checkpoints.models import Answer, Checkpoint, Note, PendingCardEmail
from flowstudio.checkpoints.wait_handler import announce
from flowstudio.engine.core.effects import Card
from flowstudio.language import codec


def erase_cards(run_id: UUID) -> None:
    for checkpoint in Checkpoint.objects.filter(run_id=run_id):
        checkpoint.text, checkpoint.folded_text = codec.dumps(blank_card(checkpoint.card)), ""
        checkpoint.save(update_fields=["text", "folded_text"])
        announce(checkpoint.workspace_id, checkpoint.id)  # so that open tabs drop what it showed
    Checkpoint.files.through.objects.filter(checkpoint__run_id=run_id).delete()
    PendingCardEmail.objects.filter(checkpoint__run_id=run_id).delete()
    Note.objects.filter(checkpoint__run_id=run_id).update(text=None)
    Answer.objects.filter(checkpoint__run_id=run_id).update(value=None, comment=None)


def blank_card(card: Card) -> Card:
    shown: dict[str, Any] = {
        "question": "",
        "form": "text",
        "options": None,
        "fields": None,
        "reads": [],
        "enough": None,
    }
    return replace(card, **shown, assignees=None, escalate_to=None, excluded=[])
