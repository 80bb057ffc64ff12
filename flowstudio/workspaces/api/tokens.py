from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.timezone import now
from pydantic import Field
from rest_framework.request import Request

from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces import tokens
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.authentication import bearer_token
from flowstudio.workspaces.models import Token, User


class TokenQuery(PageQuery):
    everyone: bool = False


class NewToken(Body):
    name: Name
    expires_in_days: int | None = Field(default=None, ge=1, le=3_650)


class TokenSummary(Reply):
    id: UUID
    name: str
    holder: str
    created_at: datetime
    expires_at: datetime | None


class CreatedToken(TokenSummary):
    token: str


@endpoint("GET", "tokens/")
def list_tokens(request: Request, actor: User, query: TokenQuery) -> Page[TokenSummary]:
    """One's own; with `everyone`, for admins, the whole workspace's."""
    if query.everyone:
        require(actor, Permission.MANAGE_PEOPLE)
    return paginate(request, query, _tokens(actor, query.everyone), ["-created_at", "id"], _summary)


@endpoint("POST", "tokens/", 201)
def create_token(request: Request, actor: User, body: NewToken) -> CreatedToken:
    """A token that is made with another expires no later than that one."""
    ends = [now() + timedelta(days=body.expires_in_days)] if body.expires_in_days else []
    if used := bearer_token(request):
        parent = Token.objects.filter(digest=tokens.digest_of(used))
        ends.extend(filter(None, parent.values_list("expires_at", flat=True)))
    token, secret = tokens.create_token(actor, body.name, min(ends, default=None), actor=actor)
    return CreatedToken.of(_summary(token), token=secret)


@endpoint("DELETE", "tokens/<uuid:id>/", 204)
def revoke_token(actor: User, id: UUID) -> None:
    token = get_object_or_404(_tokens(actor, may(actor, Permission.MANAGE_PEOPLE)), id=id)
    tokens.revoke_token(token, actor=actor)


def _tokens(person: User, everyone: bool) -> QuerySet[Token]:
    ours = Token.objects.filter(user__workspace_id=person.workspace_id).select_related("user")
    return ours if everyone else ours.filter(user=person)


def _summary(token: Token) -> TokenSummary:
    return TokenSummary.of(token, holder=token.user.name)
