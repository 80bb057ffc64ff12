"""The one permission check, for HTTP and the socket. Each look-up also filters by workspace."""

from enum import Enum

from django.db.models import Q, QuerySet

from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User
from flowstudio.workspaces.roles import Role


class Permission(Enum):
    START_FLOWS = "start flows"
    READ_FLOWS = "see how flows are built"
    EDIT_FLOWS = "build, test or publish flows"
    READ_RUNS = "see the inside of runs"
    MANAGE_RUNS = "manage runs"
    ERASE_RUNS = "erase runs' data"
    ANSWER_CARDS = "answer cards"
    READ_AUDIT = "read the audit log"
    READ_PEOPLE = "see people's details"
    MANAGE_PEOPLE = "manage people"
    MANAGE_WORKSPACE = "manage the workspace"
    MANAGE_CONNECTIONS = "manage connections"


# An admin has every permission.
_HOLDERS = {
    Permission.START_FLOWS: set(Role),
    Permission.READ_FLOWS: {Role.AUTHOR, Role.AUDITOR},
    Permission.EDIT_FLOWS: {Role.AUTHOR},
    Permission.READ_RUNS: {Role.AUTHOR, Role.AUDITOR},
    Permission.MANAGE_RUNS: {Role.AUTHOR},
    Permission.ERASE_RUNS: set(),
    Permission.ANSWER_CARDS: {Role.REVIEWER},
    Permission.READ_AUDIT: {Role.AUDITOR},
    Permission.READ_PEOPLE: {Role.AUTHOR},
    Permission.MANAGE_PEOPLE: set(),
    Permission.MANAGE_WORKSPACE: set(),
    Permission.MANAGE_CONNECTIONS: set(),
}


def may(person: User, permission: Permission) -> bool:
    holds = Role.ADMIN in person.roles or not _HOLDERS[permission].isdisjoint(person.roles)
    return holds and person.is_active


def holders(workspace_id: int, permission: Permission) -> QuerySet[User]:
    """Everyone in the workspace for whom `may` holds."""
    roles = (Q(roles__contains=f'"{role}"') for role in {*_HOLDERS[permission], Role.ADMIN})
    return User.objects.filter(Q(*roles, _connector=Q.OR), workspace_id=workspace_id, is_active=True)


def require(person: User, permission: Permission) -> None:
    if not may(person, permission):
        roles = " or ".join(sorted({*_HOLDERS[permission], Role.ADMIN}))
        raise Problem(403, f"You may not {permission.value}. That takes the role {roles}.")


def require_main_admin(person: User) -> None:
    """For what concerns the whole installation."""
    require(person, Permission.MANAGE_WORKSPACE)
    if not person.workspace.is_main:
        raise Problem(403, "Only the admins of the main workspace may do this.")
