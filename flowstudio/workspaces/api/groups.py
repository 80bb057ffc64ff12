from typing import Annotated

from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework.request import Request

from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces import groups
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import Group, User

_Members = Annotated[list[Name], Field(max_length=10_000)]


class NewGroup(Body):
    name: Name
    members: _Members = Field(default_factory=list)


class GroupChange(Body):
    members: _Members


class GroupSummary(Reply):
    id: int
    name: str
    members: list[str]


@endpoint("GET", "groups/")
def list_groups(request: Request, actor: User, query: PageQuery) -> Page[GroupSummary]:
    require(actor, Permission.READ_PEOPLE)
    return paginate(request, query, actor.workspace.groups.prefetch_related("people"), ["name"], _summary)


@endpoint("POST", "groups/", 201)
def create_group(actor: User, body: NewGroup) -> GroupSummary:
    require(actor, Permission.MANAGE_PEOPLE)
    return _summary(groups.create_group(body.name, body.members, actor=actor))


@endpoint("PATCH", "groups/<int:id>/")
def change_group(actor: User, id: int, body: GroupChange) -> GroupSummary:
    group = _find(actor, id)
    groups.set_members(group, body.members, actor=actor)
    return _summary(group)


@endpoint("DELETE", "groups/<int:id>/", 204)
def delete_group(actor: User, id: int) -> None:
    """409 while it has people, or a card or a flow's limit refers to it."""
    groups.delete_group(_find(actor, id), actor=actor)


def _find(admin: User, group_id: int) -> Group:
    require(admin, Permission.MANAGE_PEOPLE)
    return get_object_or_404(admin.workspace.groups, id=group_id)


def _summary(group: Group) -> GroupSummary:
    members = sorted((person.name for person in group.people.all()), key=str.casefold)
    return GroupSummary(id=group.id, name=group.name, members=members)
