from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.checkpoints.actions import answer_card
from flowstudio.checkpoints.audience import cards_of
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.views import CardStatus, CardView, cards_to_show, show_card
from flowstudio.language.values import Json
from flowstudio.web.bodies import Body, Name, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


class CardsQuery(PageQuery):
    status: CardStatus | None = None
    run: UUID | None = None


class NewAnswer(Body):
    value: Json
    comment: Text | None = None
    locale: Name | None = None


class CardsView(APIView):
    @endpoint(operation_id="checkpoints_list")
    def get(self, request: Request, actor: User, query: CardsQuery) -> Page[CardView]:
        wanted = {"status": query.status, "run_id": query.run}
        cards = cards_to_show(actor).filter(**{key: value for key, value in wanted.items() if value})
        # Open cards are a queue; the others are a history.
        order = [("" if query.status == "open" else "-") + key for key in ("created_at", "number", "id")]
        return paginate(request, query, cards, order, lambda card: show_card(actor, card))


class OneCardView(APIView):
    @endpoint()
    def get(self, actor: User, id: UUID) -> CardView:
        return show_card(actor, _find(cards_to_show(actor), id))


class AnswerView(APIView):
    @endpoint()
    def post(self, actor: User, id: UUID, body: NewAnswer) -> CardView:
        comment = (body.comment or "").strip() or None
        answer_card(_find(cards_of(actor), id), body.value, actor=actor, comment=comment, locale=body.locale)
        return show_card(actor, _find(cards_to_show(actor), id))


def _find(cards: QuerySet[Checkpoint], card_id: UUID) -> Checkpoint:
    try:
        return cards.get(id=card_id)
    except Checkpoint.DoesNotExist:
        raise Problem(404, "There is no such card, or it is not addressed to you.") from None


urlpatterns = [
    path("checkpoints/", CardsView.as_view()),
    path("checkpoints/<uuid:id>/", OneCardView.as_view()),
    path("checkpoints/<uuid:id>/answer/", AnswerView.as_view()),
]
