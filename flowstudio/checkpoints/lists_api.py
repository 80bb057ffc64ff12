"""A reviewer's cards, and for an admin all the open ones."""

from typing import Literal
from uuid import UUID

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.checkpoints.models import Answer, Checkpoint, with_runs
from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.checkpoints.roster import Roster
from flowstudio.checkpoints.views import CardHeading, CardStatus, CardView, heading_of, show_cards
from flowstudio.checkpoints.wait_handler import describe_audience
from flowstudio.text.search import holding
from flowstudio.web.bodies import Query, Search, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

_NEVER = 2**62
_QUEUE = ["created_at", "number", "id"]


class CardFilters(Query):
    flow: Text | None = None
    q: Search | None = None


class CardsQuery(CardFilters, PageQuery):
    status: CardStatus | Literal["closed"] | None = None
    run: UUID | None = None
    mine: bool = False  # those that the caller answered
    order: Literal["due", "closed"] | None = None


class OpenCardsQuery(CardFilters, PageQuery):
    stranded: bool = False


class OpenCard(CardHeading):
    people: list[str]  # the first few of those whom it waits for
    people_count: int
    stand_ins: list[str]
    votes_needed: int
    stranded: bool


class OpenCards(Page[OpenCard]):
    stranded: int  # in the whole workspace


class CardsView(APIView):
    @endpoint(operation_id="checkpoints_list")
    def get(self, request: Request, actor: User, query: CardsQuery) -> Page[CardView]:
        reviewer = Reviewer(actor)
        cards = _filtered(with_runs(reviewer.cards()), query)
        if query.status == "closed":
            cards = cards.exclude(status="open")
        elif query.status:
            cards = cards.filter(status=query.status)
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
        page = paginate(request, query, cards, order, lambda card: card)
        return Page(results=show_cards(reviewer, page.results), next=page.next)


class OpenCardsView(APIView):
    @endpoint()
    def get(self, request: Request, actor: User, query: OpenCardsQuery) -> OpenCards:
        require(actor, Permission.MANAGE_PEOPLE)
        roster = Roster(actor.workspace_id)
        stranded = set(roster.stranded())
        ours = Checkpoint.objects.filter(workspace_id=actor.workspace_id)
        cards = _with_rank(_filtered(with_runs(ours.filter(status="open")), query), "due_at")
        cards = cards.filter(id__in=stranded) if query.stranded else cards
        page = paginate(request, query, cards, ["rank", *_QUEUE], lambda card: card)
        audiences = roster.audiences(card.id for card in page.results)
        results = [
            OpenCard(
                **heading_of(card),
                **describe_audience(roster, audiences[card.id]),
                stranded=card.id in stranded,
            )
            for card in page.results
        ]
        return OpenCards(results=results, next=page.next, stranded=len(stranded))


def _filtered(cards: QuerySet[Checkpoint], filters: CardFilters) -> QuerySet[Checkpoint]:
    if filters.flow:
        cards = cards.filter(run__flow__key=filters.flow)
    if filters.q:
        cards = cards.filter(holding(filters.q, "folded_text"))
    return cards


def _with_rank(cards: QuerySet[Checkpoint], moment: str) -> QuerySet[Checkpoint]:
    return cards.annotate(rank=Coalesce(moment, Value(_NEVER, BigIntegerField())))
