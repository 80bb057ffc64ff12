"""What is left of an erased run's cards: who answered, commented or reassigned, and when."""

from uuid import UUID

from flowstudio.checkpoints.models import Answer, Checkpoint, GuestLink, Note, PendingCardEmail
from flowstudio.checkpoints.wait_handler import announce
from flowstudio.engine.core.effects import Card
from flowstudio.language import codec

# Erasure names what it keeps, so that a field which is added to `Card` goes back to its default.
_KEPT_PLACE = ("id", "frame", "step", "flow_id", "by_agent", "unverified_sender")
_KEPT_RULES = ("quorum", "veto", "due_at", "remind_at", "escalate_at")
_EMPTIED = ("options", "fields", "enough", "assignees", "escalate_to")


def erase_cards(run_id: UUID) -> None:
    for checkpoint in Checkpoint.objects.filter(run_id=run_id):
        checkpoint.text, checkpoint.folded_text = codec.dumps(blank_card(checkpoint.card)), ""
        checkpoint.save(update_fields=["text", "folded_text"])
        announce(checkpoint.workspace_id, checkpoint.id)  # so that open tabs drop what it showed
    Checkpoint.files.through.objects.filter(checkpoint__run_id=run_id).delete()
    PendingCardEmail.objects.filter(checkpoint__run_id=run_id).delete()
    Note.objects.filter(checkpoint__run_id=run_id).update(text=None)
    Answer.objects.filter(checkpoint__run_id=run_id).update(value=None, comment=None, guest=None)
    GuestLink.objects.filter(checkpoint__run_id=run_id).delete()


def blank_card(card: Card) -> Card:
    kept = {name: getattr(card, name) for name in _KEPT_PLACE + _KEPT_RULES}
    return Card(**kept | dict.fromkeys(_EMPTIED), question="", form="text", reads=[], excluded=[])
