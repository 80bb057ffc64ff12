from datetime import datetime
from uuid import UUID

from django.contrib.auth import update_session_auth_hash
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces import actions, tokens
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import Token, User, fold
from flowstudio.workspaces.profiles import NewPerson, Password, PersonChange, refuse_weak_password
from flowstudio.workspaces.roles import Role


class WorkspaceSummary(Reply):
    name: str
    timezone: str


class Me(Reply):
    name: str
    email: str
    roles: list[Role]
    groups: list[str]
    workspace: WorkspaceSummary


class PasswordChange(Body):
    current: Password
    new: Password


class Person(Reply):
    name: str
    email: str
    roles: list[Role]
    groups: list[str]
    manager: str | None
    active: bool


class Directory(Reply):
    people: list[str]
    groups: list[str]


class NewToken(Body):
    name: Name


class TokenSummary(Reply):
    id: UUID
    name: str
    created_at: datetime


class CreatedToken(TokenSummary):
    token: str


class MeView(APIView):
    @endpoint()
    def get(self, actor: User) -> Me:
        workspace = WorkspaceSummary(name=actor.workspace.name, timezone=actor.workspace.timezone)
        return Me(
            name=actor.name,
            email=actor.email,
            roles=actor.roles,
            groups=actor.group_names,
            workspace=workspace,
        )


class PasswordView(APIView):
    @endpoint(204)
    def post(self, request: Request, actor: User, body: PasswordChange) -> None:
        if not actor.check_password(body.current):
            raise Problem(422, "That is not your current password.")
        _change(request, actor, PersonChange(password=body.new), actor=actor)


class PeopleView(APIView):
    @endpoint()
    def get(self, request: Request, actor: User, query: PageQuery) -> Page[Person]:
        require(actor, Permission.READ_PEOPLE)
        people = actor.workspace.people.select_related("manager").prefetch_related("groups")
        return paginate(request, query, people, ["folded_name"], _person)

    @endpoint(201)
    def post(self, actor: User, body: NewPerson) -> Person:
        require(actor, Permission.MANAGE_PEOPLE)
        refuse_weak_password(body.password)
        return _person(actions.add_person(actor.workspace, body, actor=actor))


class PersonView(APIView):
    @endpoint()
    def patch(self, request: Request, actor: User, name: str, body: PersonChange) -> Person:
        require(actor, Permission.MANAGE_PEOPLE)
        person = get_object_or_404(actor.workspace.people, folded_name=fold(name))
        return _person(_change(request, person, body, actor=actor))


class DirectoryView(APIView):
    @endpoint()
    def get(self, actor: User) -> Directory:
        people = actor.workspace.people.filter(is_active=True).order_by("folded_name")
        groups = actor.workspace.groups.filter(people__is_active=True).distinct().order_by("name")
        return Directory(
            people=list(people.values_list("name", flat=True)),
            groups=list(groups.values_list("name", flat=True)),
        )


class TokensView(APIView):
    @endpoint()
    def get(self, request: Request, actor: User, query: PageQuery) -> Page[TokenSummary]:
        return paginate(request, query, actor.tokens.all(), ["-created_at", "id"], _token)

    @endpoint(201)
    def post(self, actor: User, body: NewToken) -> CreatedToken:
        token, secret = tokens.create_token(actor, body.name, actor=actor)
        return CreatedToken(id=token.id, name=token.name, created_at=token.created_at, token=secret)


class TokenView(APIView):
    @endpoint(204)
    def delete(self, actor: User, id: UUID) -> None:
        tokens.revoke_token(get_object_or_404(actor.tokens, id=id), actor=actor)


def _change(request: Request, person: User, change: PersonChange, *, actor: User) -> User:
    refuse_weak_password(change.password)
    changed = actions.change_person(person, change, actor=actor)
    if change.password and changed == actor and request.session.session_key:
        # A new password ends every login but the one that set it.
        update_session_auth_hash(request, changed)
    return changed


def _person(person: User) -> Person:
    return Person(
        name=person.name,
        email=person.email,
        roles=person.roles,
        groups=person.group_names,
        manager=person.manager.name if person.manager else None,
        active=person.is_active,
    )


def _token(token: Token) -> TokenSummary:
    return TokenSummary(id=token.id, name=token.name, created_at=token.created_at)


urlpatterns = [
    path("me/", MeView.as_view()),
    path("me/password/", PasswordView.as_view()),
    path("people/", PeopleView.as_view()),
    path("people/<str:name>/", PersonView.as_view()),
    path("directory/", DirectoryView.as_view()),
    path("tokens/", TokensView.as_view()),
    path("tokens/<uuid:id>/", TokenView.as_view()),
]
