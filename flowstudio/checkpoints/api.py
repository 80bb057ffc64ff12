from typing import Annotated, Literal
from uuid import UUID

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.checkpoints import absence_api, reassigning
from flowstudio.checkpoints.actions import add_comment, answer_card
from flowstudio.checkpoints.audience import Reviewer
from flowstudio.checkpoints.models import Answer, Checkpoint, with_details, with_runs
from flowstudio.checkpoints.roster import Roster
from flowstudio.checkpoints.search import saying
from flowstudio.checkpoints.views import (
    CardHeading,
    CardStatus,
    CardView,
    heading_of,
    show_card,
)
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import Json
from flowstudio.web.bodies import Body, Name, Query, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

MAX_ANSWERS_AT_ONCE = 200
MAX_ADDRESSEES = 200
_NEVER = 2**62
_QUEUE = ["created_at", "number", "id"]


class CardFilters(Query):
    flow: Text | None = None
    q: Text | None = None


class CardsQuery(CardFilters, PageQuery):
    status: CardStatus | Literal["closed"] | None = None
    run: UUID | None = None
    mine: bool = False  # those that the caller answered
    order: Literal["due", "closed"] | None = None


class OpenCardsQuery(CardFilters, PageQuery):
    stranded: bool = False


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


class Reassignment(Body):
    people: list[Name] = Field(default_factory=list, max_length=MAX_ADDRESSEES)
    groups: list[Name] = Field(default_factory=list, max_length=MAX_ADDRESSEES)
    comment: Text | None = None


class Candidates(Reply):
    people: list[str]


class OpenCard(CardHeading):
    people: list[str]  # the first few of those whom it waits for
    people_count: int
    votes_needed: int
    stranded: bool


class OpenCards(Page[OpenCard]):
    stranded: int  # in the whole workspace


class CardsView(APIView):
    @endpoint(operation_id="checkpoints_list")
    def get(self, request: Request, actor: User, query: CardsQuery) -> Page[CardView]:
        reviewer = Reviewer(actor)
        cards = _filtered(with_details(reviewer.cards()), query, actor)
        if query.status:
            cards = (
                cards.exclude(status="open")
                if query.status == "closed"
                else cards.filter(status=query.status)
            )
        if query.run:
            cards = cards.filter(run_id=query.run)
        if query.mine:
            cards = cards.filter(Exists(Answer.objects.filter(checkpoint=OuterRef("id"), person=actor)))
        # Open cards are a queue; the others are a history.
        order = _QUEUE if query.status == "open" else [f"-{key}" for key in _QUEUE]
        if query.order == "due":
            cards, order = _with_rank(cards, "due_at"), ["rank", *_QUEUE]
        elif query.order == "closed" and query.status not in (None, "open"):
            order = ["-closed_at", "-id"]  # none is null, so an index serves
        elif query.order == "closed":
            cards, order = _with_rank(cards, "closed_at"), ["-rank", "-id"]
        return paginate(request, query, cards, order, lambda card: show_card(reviewer, card))


class OneCardView(APIView):
    @endpoint()
    def get(self, actor: User, id: UUID) -> CardView:
        return _show(actor, id)


class AnswerView(APIView):
    @endpoint()
    def post(self, actor: User, id: UUID, body: NewAnswer) -> CardView:
        answer_card(id, body.value, actor=actor, comment=_written(body.comment), locale=body.locale)
        return _show(actor, id)


class AnswersView(APIView):
    @endpoint()
    def post(self, actor: User, body: NewAnswers) -> AnswerResults:
        """Each card is answered or refused by itself."""
        ids, refusals = list(dict.fromkeys(body.ids)), dict[UUID, tuple[int, str | None]]()
        for id in ids:
            try:
                answer_card(id, body.value, actor=actor, comment=_written(body.comment), locale=body.locale)
            except Problem as problem:
                refusals[id] = problem.status, problem.detail
            except FaultsError as error:
                refusals[id] = 422, str(error)
        reviewer, results = Reviewer(actor), []
        cards = {
            card.id: show_card(reviewer, card) for card in with_details(reviewer.cards()).filter(id__in=ids)
        }
        for id in ids:
            status, detail = refusals.get(id, (200, None))
            results.append(AnswerResult(id=id, status=status, detail=detail, card=cards.get(id)))
        return AnswerResults(results=results)


class CommentsView(APIView):
    @endpoint(201)
    def post(self, actor: User, id: UUID, body: NewComment) -> CardView:
        if (text := _written(body.text)) is None:
            raise Problem(422, "A comment must not be blank.")
        add_comment(id, text, actor=actor)
        return _show(actor, id)


class ReassignView(APIView):
    @endpoint(204)
    def post(self, actor: User, id: UUID, body: Reassignment) -> None:
        reassigning.reassign_card(id, body.people, body.groups, actor=actor, comment=_written(body.comment))


class CandidatesView(APIView):
    @endpoint()
    def get(self, actor: User, id: UUID) -> Candidates:
        return Candidates(people=reassigning.candidates(actor, id))


class OpenCardsView(APIView):
    @endpoint()
    def get(self, request: Request, actor: User, query: OpenCardsQuery) -> OpenCards:
        require(actor, Permission.MANAGE_PEOPLE)
        roster = Roster(actor.workspace_id)
        stranded = set(roster.stranded())
        ours = Checkpoint.objects.filter(workspace_id=actor.workspace_id)
        cards = _with_rank(_filtered(with_runs(ours.filter(status="open")), query, actor), "due_at")
        cards = cards.filter(id__in=stranded) if query.stranded else cards
        page = paginate(request, query, cards, ["rank", *_QUEUE], lambda card: card)
        audiences = roster.audiences(ours.filter(id__in=[card.id for card in page.results]))
        results = [
            OpenCard(
                **heading_of(card),
                people=roster.names(people := audiences[card.id].waited_for),
                people_count=len(people),
                votes_needed=card.votes_needed,
                stranded=card.id in stranded,
            )
            for card in page.results
        ]
        return OpenCards(results=results, next=page.next, stranded=len(stranded))


def _filtered(cards: QuerySet[Checkpoint], filters: CardFilters, person: User) -> QuerySet[Checkpoint]:
    if filters.flow:
        cards = cards.filter(run__flow__key=filters.flow)
    if filters.q:
        cards = cards.filter(saying(person.workspace_id, filters.q))
    return cards


def _with_rank(cards: QuerySet[Checkpoint], moment: str) -> QuerySet[Checkpoint]:
    return cards.annotate(rank=Coalesce(moment, Value(_NEVER, BigIntegerField())))


def _show(actor: User, card_id: UUID) -> CardView:
    reviewer = Reviewer(actor)
    return show_card(reviewer, reviewer.card(card_id))


def _written(text: str | None) -> str | None:
    return (text or "").strip() or None


urlpatterns = [
    path("checkpoints/", CardsView.as_view()),
    path("checkpoints/answers/", AnswersView.as_view()),
    path("checkpoints/<uuid:id>/", OneCardView.as_view()),
    path("checkpoints/<uuid:id>/answer/", AnswerView.as_view()),
    path("checkpoints/<uuid:id>/comments/", CommentsView.as_view()),
    path("checkpoints/<uuid:id>/reassign/", ReassignView.as_view()),
    path("checkpoints/<uuid:id>/candidates/", CandidatesView.as_view()),
    path("open-cards/", OpenCardsView.as_view()),
    path("away/", absence_api.AwayView.as_view()),
]
