"""Who an identity at the OpenID Connect provider is here, and what its groups there make them."""

import hashlib
from typing import Annotated, NamedTuple

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from pydantic import Field

from flowstudio.accounts.models import SignOnRule
from flowstudio.audit.actions import record
from flowstudio.web.bodies import Body, Name, parse
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, holders
from flowstudio.workspaces.actions import add_person, change_person, end_logins, lock_people
from flowstudio.workspaces.models import User, Workspace, fold
from flowstudio.workspaces.profiles import Groups, NewPerson, PersonChange
from flowstudio.workspaces.roles import Role

_VIA = "sign-on"
_NO_ACCOUNT = "You have no account here that single sign-on can open. Ask an admin."


class GroupMapping(Body):
    outside_group: Name
    roles: list[Annotated[Role, Field(strict=False)]] = Field(default_factory=list, max_length=len(Role))
    groups: Groups = Field(default_factory=list)


class Identity(NamedTuple):
    issuer: str
    subject: str
    verified_email: str | None
    groups: frozenset[str]
    full_name: str = ""

    @property
    def provider(self) -> str:
        """A subject means something only at its own issuer, and the operator may change that."""
        return hashlib.sha256(self.issuer.encode()).hexdigest()


def mappings_of(workspace: Workspace) -> list[GroupMapping]:
    return [
        GroupMapping(outsideGroup=rule.outside_group, roles=rule.roles, groups=rule.groups)
        for rule in workspace.sign_on_rules.order_by("id")
    ]


@transaction.atomic
def set_mappings(wanted: list[GroupMapping], *, actor: User) -> None:
    workspace = actor.workspace
    lock_people(workspace)
    before, after = (
        [rule.model_dump(mode="json", by_alias=True) for rule in mappings]
        for mappings in (mappings_of(workspace), wanted)
    )
    if before != after:
        workspace.sign_on_rules.all().delete()
        SignOnRule.objects.bulk_create(
            SignOnRule(workspace=workspace, **rule.model_dump(mode="json")) for rule in wanted
        )
        details = {"from": before, "to": after}
        record(workspace.id, "sign-on.mapped", workspace.name, actor=actor, details=details)


@transaction.atomic
def admit(identity: Identity) -> User:
    """Only into the main workspace, so that another's admin cannot claim people by adding a mapping."""
    workspace = Workspace.objects.filter(is_main=True).first()
    if workspace is None:
        raise Problem(403, _NO_ACCOUNT)
    lock_people(workspace)
    mappings = mappings_of(workspace)
    matching = [rule for rule in mappings if rule.outside_group in identity.groups]
    known = SocialAccount.objects.filter(provider=identity.provider, uid=identity.subject).first()
    person: User = known.user if known else _link(identity, workspace, may_join=bool(matching))
    if not person.is_active:
        raise Problem(403, _NO_ACCOUNT)
    change = _mapped(person, mappings, matching)
    if identity.full_name and not person.full_name:  # what an admin has set stays
        change = change.model_copy(update={"full_name": identity.full_name})
    return change_person(person, change, actor=None, via=_VIA)


def is_linked(person: User) -> bool:
    return bool(SocialAccount.objects.filter(user=person).exists())


@transaction.atomic
def unlink(person: User, *, actor: User) -> None:
    if not SocialAccount.objects.filter(user=person).delete()[0]:
        raise Problem(409, f"{person.name} has not used single sign-on.")
    end_logins(person)
    record(person.workspace_id, "sign-on.unlinked", person.name, actor=actor)


def _link(identity: Identity, workspace: Workspace, *, may_join: bool) -> User:
    email = identity.verified_email
    if not email:
        raise Problem(403, "Your sign-on provider has not confirmed your email address. Ask an admin.")
    person = User.objects.known_as(email).first()
    if person is None and may_join:
        # Named by the address: people can often choose their own user name there, and flows ask by name.
        new = parse(NewPerson, {"name": email, "email": email, "roles": [Role.MEMBER.value]})
        person = add_person(workspace, new, actor=None)
    if person is None or person.workspace != workspace or person.email.lower() != email.lower():
        raise Problem(403, _NO_ACCOUNT)
    if SocialAccount.objects.filter(provider=identity.provider, user=person).exists():
        raise Problem(403, "The account with your email address belongs to another sign-on. Ask an admin.")
    SocialAccount.objects.create(user=person, provider=identity.provider, uid=identity.subject)
    record(workspace.id, "sign-on.linked", person.name, actor=person, details={"subject": identity.subject})
    return person


def _mapped(person: User, mappings: list[GroupMapping], matching: list[GroupMapping]) -> PersonChange:
    """What any mapping names follows the provider. The rest stays as an admin set it."""
    roles = {*person.roles} - {role for rule in mappings for role in rule.roles}
    roles |= {role for rule in matching for role in rule.roles}
    mapped = {fold(group) for rule in mappings for group in rule.groups}
    groups = {group for group in person.group_names if fold(group) not in mapped}
    groups |= {group for rule in matching for group in rule.groups}
    admins = holders(person.workspace_id, Permission.MANAGE_PEOPLE)
    if Role.ADMIN in person.roles and not admins.exclude(id=person.id).exists():
        roles.add(Role.ADMIN)
    return parse(PersonChange, {"roles": [*roles] or [Role.MEMBER.value], "groups": sorted(groups)})
