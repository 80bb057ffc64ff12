"""A link with which someone chooses their own password. The admin fixes the rest: flows go by names."""

import secrets
from datetime import timedelta
from typing import Literal, NamedTuple

from django.db import transaction
from django.utils.timezone import now

from flowstudio.accounts.models import Invitation
from flowstudio.audit.actions import record
from flowstudio.mail.outbox import link, queue
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.actions import add_person, lock_people, refusal, validate_new_person
from flowstudio.workspaces.enrolment import set_up_workspace
from flowstudio.workspaces.models import User, Workspace, fold
from flowstudio.workspaces.passwords import hash_new_password
from flowstudio.workspaces.profiles import NewPerson, Profile
from flowstudio.workspaces.tokens import digest_of

LIFETIME = timedelta(days=7)

Status = Literal["open", "expired", "void"]


class Sent(NamedTuple):
    invitation: Invitation
    link: str | None  # None if it was mailed


@transaction.atomic
def invite(workspace: Workspace, profile: Profile, *, actor: User, by_mail: bool = True) -> Sent:
    lock_people(workspace)
    validate_new_person(workspace, profile)
    logins = _logins(profile)
    if any(logins & _logins(Profile(**other.profile)) for other in workspace.invitations.all()):
        raise refusal(409, "name", "Someone with this name or email has been invited. Renew that invitation.")
    kept = profile.model_dump(mode="json", by_alias=True) | {"email": profile.email or None}
    return _send(Invitation(workspace=workspace, profile=kept), "invitation.created", actor, by_mail=by_mail)


@transaction.atomic
def invite_first_admin(workspace: Workspace, profile: Profile, *, actor: User, by_mail: bool = True) -> Sent:
    """Replaces any earlier invitation. Refused once the workspace has people: it is theirs from then on."""
    lock_people(workspace)
    if workspace.people.exists():
        raise Problem(409, f"“{workspace.name}” has its own admin now, who invites everyone else.")
    for earlier in workspace.invitations.all():
        withdraw(earlier, actor=actor)
    return invite(workspace, profile, actor=actor, by_mail=by_mail)


@transaction.atomic
def renew(invitation: Invitation, *, actor: User, by_mail: bool = True) -> Sent:
    """The earlier link stops working."""
    lock_people(invitation.workspace)
    if not Invitation.objects.filter(id=invitation.id).exists():
        raise Problem(409, "This invitation has just been accepted or withdrawn.")
    return _send(invitation, "invitation.renewed", actor, by_mail=by_mail)


@transaction.atomic
def withdraw(invitation: Invitation, *, actor: User) -> None:
    if Invitation.objects.filter(id=invitation.id).delete()[0]:
        record(invitation.workspace_id, "invitation.withdrawn", invitation.profile["name"], actor=actor)


def status_of(invitation: Invitation) -> Status:
    if invitation.expires_at <= now():
        return "expired"
    # It ends with its sender's rights, or an admin on their way out could leave themselves a way back in.
    return "open" if may(invitation.inviter, Permission.MANAGE_PEOPLE) else "void"


def find_open(key: str) -> Invitation:
    invitation = Invitation.objects.filter(digest=digest_of(key)).first()
    if invitation is None or status_of(invitation) != "open":
        raise Problem(410, "This invitation has been used, withdrawn or has expired. Ask for a new one.")
    return invitation


def accept(key: str, password: str) -> User:
    profile = find_open(key).profile
    hashed = hash_new_password(password, profile["name"], profile["email"])
    with transaction.atomic():
        lock_people(find_open(key).workspace)
        invitation = find_open(key)
        workspace, is_first = invitation.workspace, not invitation.workspace.people.exists()
        invitation.delete()
        person = add_person(workspace, NewPerson(**invitation.profile), actor=invitation.inviter)
        person.password = hashed
        person.save(update_fields=["password"])
        record(workspace.id, "invitation.accepted", person.name, actor=person)
        if is_first:
            set_up_workspace(person)
    return person


def _logins(profile: Profile) -> set[str]:
    return {fold(login) for login in (profile.name, profile.email) if login}


def _send(invitation: Invitation, action: str, actor: User, *, by_mail: bool = True) -> Sent:
    key, profile = secrets.token_urlsafe(32), invitation.profile
    invitation.inviter, invitation.digest, invitation.expires_at = actor, digest_of(key), now() + LIFETIME
    url = link(f"/accounts/invitation/{key}/")
    subject = f"{actor.shown_name} invites you to {invitation.workspace.name} on Flowstudio"
    body = (
        f"{subject}.\n\nChoose your password here. You will log in as {profile['name']}.\n\n{url}\n\n"
        f"The link works once, for {LIFETIME.days} days."
    )
    invitation.mail_id = queue(profile["email"] or "", subject, body) if by_mail else None
    invitation.save()
    mailed = invitation.mail_id is not None
    record(
        invitation.workspace_id, action, profile["name"], actor=actor, details=profile | {"mailed": mailed}
    )
    return Sent(invitation, None if mailed else url)
