from typing import Annotated
from uuid import UUID

from pydantic import Field

from flowstudio.checkpoints import reassigning, sending_back
from flowstudio.checkpoints.actions import add_comment, answer_card
from flowstudio.checkpoints.models import with_runs
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.checkpoints.views import CardView, show_card, show_cards
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import Json
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_ANSWERS_AT_ONCE = 200
MAX_ADDRESSEES = 200


class NewAnswer(Body):
    value: Json
    comment: Text | None = None
    locale: Name | None = None


class NewAnswers(NewAnswer):
    ids: list[Annotated[UUID, Field(strict=False)]] = Field(min_length=1, max_length=MAX_ANSWERS_AT_ONCE)


class AnswerResult(Reply):
    id: UUID
    status: int  # as a single answer would have got
    detail: str | None
    card: CardView | None


class AnswerResults(Reply):
    results: list[AnswerResult]


class NewComment(Body):
    text: Text


class SendingBack(Body):
    comment: Text | None = None


class Reassignment(Body):
    people: list[Name] = Field(default_factory=list, max_length=MAX_ADDRESSEES)
    groups: list[Name] = Field(default_factory=list, max_length=MAX_ADDRESSEES)
    comment: Text | None = None


class Candidates(Reply):
    people: list[str]


@endpoint("GET", "checkpoints/<uuid:id>/")
def get_card(actor: User, id: UUID) -> CardView:
    return _show(actor, id)


@endpoint("POST", "checkpoints/<uuid:id>/answer/")
def answer(actor: User, id: UUID, body: NewAnswer) -> CardView:
    card = answer_card(id, body.value, actor=actor, comment=written(body.comment), locale=body.locale)
    return show_card(Reviewer(actor), card)


@endpoint("POST", "checkpoints/answers/")
def answer_many(actor: User, body: NewAnswers) -> AnswerResults:
    """Each card is answered or refused by itself."""
    ids, refusals = list(dict.fromkeys(body.ids)), dict[UUID, tuple[int, str | None]]()
    for id in ids:
        try:
            answer_card(id, body.value, actor=actor, comment=written(body.comment), locale=body.locale)
        except Problem as problem:
            refusals[id] = problem.status, problem.detail
        except FaultsError as error:
            refusals[id] = 422, str(error)
    reviewer, results = Reviewer(actor), []
    cards = {card.id: card for card in show_cards(reviewer, with_runs(reviewer.cards()).filter(id__in=ids))}
    for id in ids:
        status, detail = refusals.get(id, (200, None))
        results.append(AnswerResult(id=id, status=status, detail=detail, card=cards.get(id)))
    return AnswerResults(results=results)


@endpoint("POST", "checkpoints/<uuid:id>/comments/", 201)
def comment(actor: User, id: UUID, body: NewComment) -> CardView:
    if (text := written(body.text)) is None:
        raise Problem(422, "A comment must not be blank.")
    add_comment(id, text, actor=actor)
    return _show(actor, id)


@endpoint("POST", "checkpoints/<uuid:id>/send-back/")
def send_back(actor: User, id: UUID, body: SendingBack) -> CardView:
    sending_back.send_back(id, written(body.comment), actor=actor)
    return _show(actor, id)


@endpoint("POST", "checkpoints/<uuid:id>/reassign/", 204)
def reassign(actor: User, id: UUID, body: Reassignment) -> None:
    reassigning.reassign_card(id, body.people, body.groups, actor=actor, comment=written(body.comment))


@endpoint("POST", "checkpoints/<uuid:id>/guest-link/", 204)
def send_new_link(actor: User, id: UUID) -> None:
    reassigning.send_new_link(id, actor=actor)


@endpoint("GET", "checkpoints/<uuid:id>/candidates/")
def list_candidates(actor: User, id: UUID) -> Candidates:
    return Candidates(people=reassigning.candidates(actor, id))


def _show(actor: User, card_id: UUID) -> CardView:
    reviewer = Reviewer(actor)
    return show_card(reviewer, reviewer.card(card_id))


def written(text: str | None) -> str | None:
    return (text or "").strip() or None
