"""A card as its reviewer sees it. It shows nothing of the run but what the step chose to show."""

from typing import Literal
from uuid import UUID

from django.db.models import Prefetch, QuerySet

from flowstudio.checkpoints.actions import vote_of
from flowstudio.checkpoints.audience import cards_of
from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.flows.catalog import stored
from flowstudio.language.fields import FieldType
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Reply
from flowstudio.workspaces.models import User

CardStatus = Literal["open", "answered", "expired", "cancelled"]


class Fact(Reply):
    path: str
    label: str
    value: Json
    type: FieldType | None
    currency: str | None
    items: JsonObject | None
    fields: list[JsonObject] | None


class Vote(Reply):
    by: str
    value: Json
    comment: str | None
    at: str


class CardView(Reply):
    id: UUID
    run_id: UUID
    flow_name: str
    run_title: str
    step: str
    label: str
    question: str
    form: Literal["choice", "yes-no", "text", "fields"]
    options: list[Json] | None
    fields: list[JsonObject] | None
    enough: str | None
    quorum: int
    reads: list[Fact]
    files: list[UUID]
    status: CardStatus
    asked_by: str | None
    created_at: str
    due_at: str | None
    answers: list[Vote]
    can_answer: bool


def cards_to_show(person: User) -> QuerySet[Checkpoint]:
    answers = Prefetch("answers", Answer.objects.select_related("person"))
    return (
        cards_of(person).select_related("run__starter").defer("run__head").prefetch_related(answers, "files")
    )


def show_card(person: User, checkpoint: Checkpoint) -> CardView:
    card, run, answers = checkpoint.card, checkpoint.run, checkpoint.answers.all()
    files = [str(file.id) for file in checkpoint.files.all()]
    return CardView.model_validate(
        {
            "id": checkpoint.id,
            "run_id": run.id,
            "flow_name": stored(run.version_id).version.name,
            "run_title": run.title,
            "label": checkpoint.label,
            **{
                key: getattr(card, key)
                for key in ("step", "question", "form", "options", "fields", "enough", "quorum")
            },
            "reads": [fact | {"type": "file"} if fact["value"] in files else fact for fact in card.reads],
            "files": files,
            "status": checkpoint.status,
            "asked_by": run.starter.name if run.starter else None,
            "created_at": iso(checkpoint.created_at),
            "due_at": None if checkpoint.due_at is None else iso(checkpoint.due_at),
            "answers": [vote_of(answer) for answer in answers],
            "can_answer": checkpoint.status == "open" and all(one.person_id != person.id for one in answers),
        }
    )
