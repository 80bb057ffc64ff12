"""Creates a person from the command line, with their workspace and groups if those are new."""

from collections.abc import Callable

from django.db import transaction

from flowstudio.web.bodies import Name
from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import add_person, change_person
from flowstudio.workspaces.models import MAIN_NAME, User, Workspace, fold
from flowstudio.workspaces.profiles import NewPerson, PersonChange

# Each is given the first person of a new workspace, in the transaction that makes both.
on_new_workspace: list[Callable[[User], None]] = []


class Enrolment(NewPerson):
    workspace: Name | None = None


def set_up_workspace(founder: User) -> None:
    for hook in on_new_workspace:
        hook(founder)


@transaction.atomic
def enrol(wanted: Enrolment) -> User:
    """Adds only what is missing: someone who exists keeps the roles and groups that they have."""
    person = User.objects.filter(folded_name=fold(wanted.name)).first()
    if person:
        return _extend(person, wanted)
    workspace, is_new = _workspace(wanted.workspace)
    person = add_person(workspace, wanted, actor=None)
    if is_new:
        set_up_workspace(person)
    return person


def _workspace(name: str | None) -> tuple[Workspace, bool]:
    main = Workspace.objects.filter(is_main=True).first()
    if main and name is None:
        return main, False
    name = name or MAIN_NAME
    return Workspace.objects.get_or_create(name=name, defaults={"is_main": not main and name == MAIN_NAME})


def _extend(person: User, wanted: Enrolment) -> User:
    if wanted.workspace not in (None, person.workspace.name):
        raise Problem(
            409, f"{person.name} is in the workspace {person.workspace.name}. An account belongs to only one."
        )
    change = PersonChange(
        roles=[*person.roles, *wanted.roles],
        active=True,
        groups=[*person.group_names, *(wanted.groups or [])],
        fullName=wanted.full_name or person.full_name,
        email=person.email if wanted.email is None else wanted.email,
        # Setting the same password again would log the person out everywhere.
        password=None if wanted.password and person.check_password(wanted.password) else wanted.password,
    )
    return change_person(person, change, actor=None)
