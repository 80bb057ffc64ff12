"""A card as its reviewer sees it. It shows nothing of the run but what the step chose to show."""

from collections.abc import Iterable
from typing import Any, Literal
from uuid import UUID

from flowstudio.checkpoints.changed_facts import EarlierFacts
from flowstudio.checkpoints.models import Answer, Checkpoint, load_details
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.database.chunks import chunked
from flowstudio.engine.agents import steering
from flowstudio.engine.core import votes
from flowstudio.engine.core.effects import step_of
from flowstudio.engine.core.events import SentBack
from flowstudio.engine.core.execution import Execution
from flowstudio.engine.core.storage import load_head
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.flows.facts import Fact
from flowstudio.language.moments import iso
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.models import Run
from flowstudio.runs.parts import StoredParts
from flowstudio.web.bodies import Reply

CardStatus = Literal["open", "answered", "expired", "cancelled"]
_CARDS_A_QUERY = 500
_COPIED_FROM_CARD = (
    "form",
    "options",
    "fields",
    "enough",
    "quorum",
    "unverified_sender",
    "send_back",
    "refusals",
    "allows",
)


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


class MessageForAgent(Reply):
    by: str
    text: str


class CardHeading(Reply):
    id: UUID
    run_id: UUID
    flow_id: str
    flow_name: str
    run_title: str
    request_number: int
    step: str
    label: str
    question: str
    asked_by: str | None
    created_at: str
    due_at: str | None
    restored: bool  # its run came from a backup, so it may have been answered already


class CardView(CardHeading):
    form: Literal["choice", "yes-no", "text", "fields"]
    options: list[Json] | None
    fields: list[JsonObject] | None
    enough: str | None
    quorum: int
    veto: Json  # the option that one vote decides
    unverified_sender: bool  # the request came by a public form
    send_back: bool  # it can send the request back
    refusals: list[Json]  # the choices whose comment goes to the request's thread, as the reason
    comment_count: int  # in that thread
    sent_back: SentBack | None  # it was closed because this or another card did
    corrected: bool  # it was closed because the requester sent a correction
    resubmitted: bool  # it is about a corrected request
    reads: list[Fact]
    allows: list[str]  # what approving lets happen, under the rules as they stood when it opened
    files: list[UUID]
    status: CardStatus
    settled_by: Literal[votes.SettledBy, "default"] | None
    assumed: Json  # the answer that the flow took at the deadline
    erased: bool
    closed_at: str | None
    reminded_at: str | None
    escalated_at: str | None
    answers: list[Vote]
    notes: list[CardNote]
    agent_messages: list[MessageForAgent]  # sent to the agent that asks, and not read by it yet
    can_answer: bool
    on_behalf_of: str | None  # whose vote an answer would use


def heading_of(checkpoint: Checkpoint) -> dict[str, Any]:
    run = checkpoint.run
    flow = stored(run.version_id)
    return {
        "id": checkpoint.id,
        "run_id": run.id,
        "flow_id": flow.definition["id"],
        "flow_name": flow.version.name,
        "run_title": run.title,
        "request_number": run.number,
        "step": checkpoint.card.step,
        "label": checkpoint.label,
        "question": checkpoint.card.question,
        "asked_by": run.starter.name if run.starter else None,
        "created_at": iso(checkpoint.created_at),
        "due_at": _time(checkpoint.due_at),
        "restored": run.doubted,
    }


def show_cards(reviewer: Reviewer | None, cards: Iterable[Checkpoint]) -> list[CardView]:
    """The cards come from `with_runs`."""
    shown, earlier = [], EarlierFacts()
    for chunk in chunked(list(cards), _CARDS_A_QUERY):
        load_details(chunk)
        shown += [show_card(reviewer, card, earlier) for card in chunk]
    return shown


def show_card(
    reviewer: Reviewer | None, checkpoint: Checkpoint, earlier: EarlierFacts | None = None
) -> CardView:
    """With no reviewer, as an onlooker sees it."""
    card, right = checkpoint.card, reviewer.voting_right(checkpoint) if reviewer else None
    files = list(map(str, checkpoint.file_ids))
    veto, assumed = votes.veto_option(card.options, card.veto), _assumed_answer(checkpoint)
    marked = (earlier or EarlierFacts()).marked(checkpoint)
    run, was_stopped = checkpoint.run, checkpoint.status == "cancelled"
    return CardView.model_validate(
        {
            **heading_of(checkpoint),
            **{key: getattr(card, key) for key in _COPIED_FROM_CARD},
            **{key: _time(getattr(checkpoint, key)) for key in ("closed_at", "reminded_at", "escalated_at")},
            "reads": [
                fact | {"type": "file"} if fact["value"] in files else fact for fact in marked or card.reads
            ],
            "comment_count": vars(checkpoint).get("comment_count") or 0,  # `with_runs` sets it
            "resubmitted": marked is not None,
            "sent_back": load_head(run.head).sent_back if was_stopped and run.is_sent_back else None,
            "corrected": was_stopped and run.is_corrected,
            "files": files,
            "status": checkpoint.status,
            "veto": veto,
            "settled_by": "default" if assumed is not None else _settled_by(checkpoint, veto),
            "assumed": assumed,
            "erased": checkpoint.run.erased_at is not None,
            "answers": list(map(_vote, checkpoint.given_answers)),
            "notes": [
                CardNote(
                    by=note.person.name, text=note.text, reassigned_to=note.reassigned_to, at=iso(note.at)
                )
                for note in checkpoint.written_notes
            ],
            "agent_messages": _agent_messages(checkpoint),
            "can_answer": right is not None,
            "on_behalf_of": right.on_behalf_of.name if right and right.on_behalf_of else None,
        }
    )


def _vote(answer: Answer) -> Vote:
    absent = answer.on_behalf_of.name if answer.on_behalf_of else None
    return Vote(
        by=answer.by,
        value=answer.value,
        comment=answer.comment,
        at=iso(answer.at),
        on_behalf_of=absent,
    )


def _settled_by(checkpoint: Checkpoint, veto: Json) -> votes.SettledBy | None:
    values = [answer.value for answer in checkpoint.given_answers]
    if checkpoint.status != "answered" or checkpoint.run.erased_at is not None or not values:
        return None
    return votes.settled_by(checkpoint.card.quorum, veto, values)


def _assumed_answer(checkpoint: Checkpoint) -> Json:
    if checkpoint.status != "expired":
        return None
    step = step_of(pinning.load(checkpoint.run.version_id, checkpoint.run.pins), checkpoint.card)
    return step.default if isinstance(step, CheckpointStep) else None


def _agent_messages(checkpoint: Checkpoint) -> list[MessageForAgent]:
    """They are read anew each time, since "do not pay this" may be sent after the card opened."""
    if checkpoint.status != "open" or not checkpoint.card.by_agent:
        return []
    run = Run.objects.get(id=checkpoint.run_id)
    flow, execution = pinning.load(run.version_id, run.pins), Execution(load_head(run.head), StoredParts(run))
    queued = steering.queued_around(flow, execution, checkpoint.card.frame)
    return [MessageForAgent(by=message.by, text=message.text) for message in queued]


def _time(moment: int | None) -> str | None:
    return None if moment is None else iso(moment)
