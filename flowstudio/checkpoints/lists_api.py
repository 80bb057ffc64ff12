"""A reviewer's cards, and for an admin all the open ones."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from rest_framework.request import Request

from flowstudio.checkpoints.models import Answer, Checkpoint, with_runs
from flowstudio.checkpoints.reviewer import Reviewer, Standing, cards_of
from flowstudio.checkpoints.roster import Roster
from flowstudio.checkpoints.views import CardHeading, CardStatus, CardView, heading_of, show_cards
from flowstudio.checkpoints.wait_handler import describe_audience
from flowstudio.database.prepared import prepared
from flowstudio.text.search import holding
from flowstudio.web.bodies import Query, Search, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, page_of, paginate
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
    guests: list[str]  # their addresses
    link_lapsed: bool  # a guest's link has expired, or its mail could not be delivered


class OpenCards(Page[OpenCard]):
    stranded: int  # in the whole workspace


@dataclass(frozen=True)
class _Listing:
    """What decides the form of the query, as opposed to the values in it."""

    status: str | None
    mine: bool
    order: str | None
    limit: int

    @property
    def ranked_by(self) -> str | None:
        """A column that may be null, which is sorted as `rank`."""
        if self.order == "due":
            return "due_at"
        return "closed_at" if self.order == "closed" and self.status in (None, "open") else None

    @property
    def columns(self) -> list[str]:
        if self.order == "due":
            return ["rank", *_QUEUE]
        if self.order == "closed":
            return ["-rank" if self.ranked_by else "-closed_at", "-id"]
        # Open cards are a queue; the others are a history.
        return _QUEUE if self.status == "open" else [f"-{key}" for key in _QUEUE]


@endpoint("GET", "checkpoints/", operation_id="checkpoints_list")
def list_cards(request: Request, actor: User, query: CardsQuery) -> Page[CardView]:
    reviewer = Reviewer(actor)
    listing = _Listing(query.status, query.mine, query.order, query.limit)
    wanted = (listing, reviewer.standing, query.flow, query.run)
    if query.cursor or query.q:
        cards = _filtered(_listed(*wanted), None, query.q)
        page = paginate(request, query, cards, listing.columns, lambda card: card)
    else:
        page = page_of(request, query, _first_page(*wanted), listing.columns, lambda card: card)
    return Page(results=show_cards(reviewer, page.results), next=page.next)


@endpoint("GET", "open-cards/")
def list_open_cards(request: Request, actor: User, query: OpenCardsQuery) -> OpenCards:
    require(actor, Permission.MANAGE_PEOPLE)
    roster = Roster(actor.workspace_id)
    stranded = set(roster.stranded())
    ours = Checkpoint.objects.filter(workspace_id=actor.workspace_id)
    cards = _with_rank(_filtered(with_runs(ours.filter(status="open")), query.flow, query.q), "due_at")
    cards = cards.filter(id__in=stranded) if query.stranded else cards
    page = paginate(request, query, cards, ["rank", *_QUEUE], lambda card: card)
    audiences = roster.audiences(card.id for card in page.results)
    results = [
        OpenCard(
            **heading_of(card),
            **describe_audience(roster, audiences[card.id]),
            stranded=card.id in stranded,
            guests=list(audiences[card.id].guests),
            link_lapsed=not all(audiences[card.id].guests.values()),
        )
        for card in page.results
    ]
    return OpenCards(results=results, next=page.next, stranded=len(stranded))


def _listed(
    listing: _Listing, standing: Standing, flow: str | None, run: UUID | None
) -> QuerySet[Checkpoint]:
    cards = _filtered(with_runs(cards_of(*standing, run)), flow, None)
    if listing.status == "closed":
        cards = cards.exclude(status="open")
    elif listing.status:
        cards = cards.filter(status=listing.status)
    if listing.mine:
        _, person, *_ = standing
        cards = cards.filter(Exists(Answer.objects.filter(checkpoint=OuterRef("id"), person=person)))
    return _with_rank(cards, listing.ranked_by) if listing.ranked_by else cards


@prepared
def _first_page(
    listing: _Listing, standing: Standing, flow: str | None, run: UUID | None
) -> QuerySet[Checkpoint]:
    return _listed(listing, standing, flow, run).order_by(*listing.columns)[: listing.limit + 1]


def _filtered(cards: QuerySet[Checkpoint], flow: str | None, words: str | None) -> QuerySet[Checkpoint]:
    if flow:
        cards = cards.filter(run__flow__key=flow)
    if not words:
        return cards
    # A full name may change, so it is not among the card's stored words.
    askers = User.objects.filter(full_name__icontains=words).values("id")
    return cards.filter(holding(words, "folded_text") | Q(run__starter__in=askers))


def _with_rank(cards: QuerySet[Checkpoint], moment: str) -> QuerySet[Checkpoint]:
    return cards.annotate(rank=Coalesce(moment, Value(_NEVER, BigIntegerField())))
