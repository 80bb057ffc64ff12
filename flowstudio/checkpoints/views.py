"""A card as its reviewer sees it. It shows nothing of the run but what the step chose to show."""

from typing import Any, Literal
from uuid import UUID

from flowstudio.checkpoints.actions import vote_of
from flowstudio.checkpoints.audience import Reviewer
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.flows.catalog import stored
from flowstudio.flows.facts import Fact
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Reply

CardStatus = Literal["open", "answered", "expired", "cancelled"]


class Vote(Reply):
    by: str
    value: Json
    comment: str | None
    at: str
    on_behalf_of: str | None = None


class CardNote(Reply):
    by: str
    text: str | None
    reassigned_to: list[str] | None
    at: str


class CardHeading(Reply):
    id: UUID
    run_id: UUID
    flow_id: str
    flow_name: str
    run_title: str
    step: str
    label: str
    question: str
    asked_by: str | None
    created_at: str
    due_at: str | None


class CardView(CardHeading):
    form: Literal["choice", "yes-no", "text", "fields"]
    options: list[Json] | None
    fields: list[JsonObject] | None
    enough: str | None
    quorum: int
    reads: list[Fact]
    files: list[UUID]
    status: CardStatus
    closed_at: str | None
    reminded_at: str | None
    escalated_at: str | None
    answers: list[Vote]
    notes: list[CardNote]
    can_answer: bool
    on_behalf_of: str | None  # whose say an answer would use


def heading_of(checkpoint: Checkpoint) -> dict[str, Any]:
    run = checkpoint.run
    flow = stored(run.version_id)
    return {
        "id": checkpoint.id,
        "run_id": run.id,
        "flow_id": flow.definition["id"],
        "flow_name": flow.version.name,
        "run_title": run.title,
        "step": checkpoint.card.step,
        "label": checkpoint.label,
        "question": checkpoint.card.question,
        "asked_by": run.starter.name if run.starter else None,
        "created_at": iso(checkpoint.created_at),
        "due_at": _time(checkpoint.due_at),
    }


def show_card(reviewer: Reviewer | None, checkpoint: Checkpoint) -> CardView:
    """With no reviewer, as an onlooker sees it."""
    card, say = checkpoint.card, reviewer.say_on(checkpoint) if reviewer else None
    files = [str(file.id) for file in checkpoint.shown_files]
    return CardView.model_validate(
        {
            **heading_of(checkpoint),
            **{key: getattr(card, key) for key in ("form", "options", "fields", "enough", "quorum")},
            **{key: _time(getattr(checkpoint, key)) for key in ("closed_at", "reminded_at", "escalated_at")},
            "reads": [fact | {"type": "file"} if fact["value"] in files else fact for fact in card.reads],
            "files": files,
            "status": checkpoint.status,
            "answers": [vote_of(answer) for answer in checkpoint.given_answers],
            "notes": [
                CardNote(
                    by=note.person.name, text=note.text, reassigned_to=note.reassigned_to, at=iso(note.at)
                )
                for note in checkpoint.written_notes
            ],
            "can_answer": say is not None,
            "on_behalf_of": say.on_behalf_of.name if say and say.on_behalf_of else None,
        }
    )


def _time(moment: int | None) -> str | None:
    return None if moment is None else iso(moment)
