from django.contrib.auth import update_session_auth_hash
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from flowstudio.web.bodies import Reply, left_out_if_empty
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces import actions
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User, fold
from flowstudio.workspaces.profiles import NewPerson, PersonChange
from flowstudio.workspaces.roles import Role


class Person(Reply):
    name: str
    full_name: str = left_out_if_empty("")
    email: str | None
    roles: list[Role]
    groups: list[str]
    manager: str | None
    active: bool


class Directory(Reply):
    people: list[str]
    groups: list[str]
    # By user name, for those who have one. Removed people are there too, since the history names them.
    full_names: dict[str, str] = left_out_if_empty({})


@endpoint("GET", "people/")
def list_people(request: Request, actor: User, query: PageQuery) -> Page[Person]:
    require(actor, Permission.READ_PEOPLE)
    people = actor.workspace.people.select_related("manager").prefetch_related("groups")
    return paginate(request, query, people, ["folded_name"], _person)


@endpoint("POST", "people/", 201)
def add_person(actor: User, body: NewPerson) -> Person:
    require(actor, Permission.MANAGE_PEOPLE)
    return _person(actions.add_person(actor.workspace, body, actor=actor))


@endpoint("PATCH", "people/<str:name>/")
def change_person(request: Request, actor: User, name: str, body: PersonChange) -> Person:
    """`active: false` removes someone: their logins, tokens and sockets end at once."""
    return _person(change_keeping_login(request, managed_person(actor, name), body, actor=actor))


@endpoint("GET", "directory/")
def get_directory(actor: User) -> Directory:
    people = actor.workspace.people.filter(is_active=True).order_by("folded_name")
    groups = actor.workspace.groups.filter(people__is_active=True).distinct().order_by("name")
    return Directory(
        people=list(people.values_list("name", flat=True)),
        groups=list(groups.values_list("name", flat=True)),
        full_names=dict(actor.workspace.people.exclude(full_name="").values_list("name", "full_name")),
    )


def managed_person(admin: User, name: str) -> User:
    require(admin, Permission.MANAGE_PEOPLE)
    return get_object_or_404(admin.workspace.people, folded_name=fold(name))


def change_keeping_login(request: Request, person: User, change: PersonChange, *, actor: User) -> User:
    """A new password ends every login but the one that set it."""
    changed = actions.change_person(person, change, actor=actor)
    if change.password and changed == actor and changed.is_active and request.session.session_key:
        update_session_auth_hash(request, changed)
    return changed


def _person(person: User) -> Person:
    return Person(
        name=person.name,
        full_name=person.full_name,
        email=person.email or None,
        roles=person.roles,
        groups=person.group_names,
        manager=person.manager.name if person.manager else None,
        active=person.is_active,
    )
