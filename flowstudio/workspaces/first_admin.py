"""The one-time link with which whoever started the server becomes its first admin."""

from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import add_person
from flowstudio.workspaces.enrolment import set_up_workspace
from flowstudio.workspaces.models import User, Workspace
from flowstudio.workspaces.profiles import NewPerson

_USED = "This link has been used: Flowstudio already has its first admin. Log in instead."


def sign_up_path() -> str | None:
    return None if User.objects.exists() else f"/accounts/setup/{_key()}/"


def require_open(key: str) -> None:
    if not constant_time_compare(key, _key()):
        raise Problem(404, "This is not the link that Flowstudio printed when it started. Copy all of it.")
    if User.objects.exists():
        raise Problem(410, _USED)


@transaction.atomic
def sign_up(admin: NewPerson, workspace_name: str, timezone: str) -> User:
    try:
        # There is one main workspace, so of two sign-ups at the same moment only one succeeds.
        workspace = Workspace.objects.create(name=workspace_name, timezone=timezone, is_main=True)
    except IntegrityError:
        raise Problem(410, _USED) from None
    person = add_person(workspace, admin, actor=None)
    set_up_workspace(person)
    return person


def _key() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]
