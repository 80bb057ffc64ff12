"""Adding and changing people. An actor of None is the operator, on the command line."""

from django.db import IntegrityError, transaction
from django.db.models import F

from flowstudio.audit.actions import record
from flowstudio.language.faults import fault
from flowstudio.language.values import JsonObject
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import Group, User, Workspace, fold, groups_of
from flowstudio.workspaces.passwords import hash_new_password
from flowstudio.workspaces.profiles import NewPerson, PersonChange, Profile
from flowstudio.workspaces.roles import Role
from flowstudio.workspaces.signals import manager_changed, send_access_lost
from flowstudio.workspaces.tokens import revoke_token


def add_person(workspace: Workspace, new: NewPerson, *, actor: User | None) -> User:
    password = hash_new_password(new.password, new.name, new.email)
    with transaction.atomic():
        lock_people(workspace)
        person = User(workspace=workspace, name=new.name, folded_name=fold(new.name), password=password)
        _refuse_if_taken(person, "name", new.name)
        _apply(person, new)
        record(workspace.id, "person.added", person.name, actor=actor, details=_profile(person))
    return person


def change_person(person: User, change: PersonChange, *, actor: User | None, via: str | None = None) -> User:
    """`via` says, for the record, what other than an admin brought the change about."""
    email = change.email or person.email
    password = hash_new_password(change.password, person.name, email) if change.password else None
    with transaction.atomic():
        lock_people(person.workspace)
        person = User.objects.get(id=person.id)
        before, was_admin = _profile(person), _is_admin(person)
        person.password = password or person.password
        removed = person.is_active and change.active is False
        if change.active is not None:
            person.is_active = change.active
        if removed:
            person.login_epoch += 1
        _apply(person, change)
        if was_admin and not any(map(_is_admin, person.workspace.people.all())):
            raise Problem(409, f"{person.name} is the only admin. Make someone else an admin first.")
        after = _profile(person)
        details: JsonObject = {
            key: {"from": before.get(key), "to": after.get(key)}
            for key in before | after
            if after.get(key) != before.get(key)
        }
        if password:
            details["password"] = "changed"
        if removed or password:
            send_access_lost(person)
        if details:
            details |= {"via": via} if via else {}
            record(person.workspace_id, "person.changed", person.name, actor=actor, details=details)
        if "manager" in details:
            manager_changed.send(User, person=person)
        if change.reports_to:
            _pass_on_reports(person, change.reports_to, actor=actor)
        for token in person.tokens.all() if removed else ():
            revoke_token(token, actor=actor)
    return person


def _pass_on_reports(person: User, login: str, *, actor: User | None) -> None:
    """A successor who is one of the reports moves up, under the person's own manager."""
    successor = User.objects.known_as(login).filter(workspace=person.workspace, is_active=True).first()
    if successor is None or successor == person:
        raise refusal(422, "reportsTo", f"Nobody else in this workspace is called “{login}”.")
    above = User.objects.filter(reports=person, is_active=True).exclude(id=successor.id).first()
    for report in person.reports.filter(is_active=True).order_by("folded_name"):
        manager = above if report == successor else successor
        change_person(report, PersonChange(manager=manager.name if manager else None), actor=actor)


def end_logins(person: User) -> None:
    User.objects.filter(id=person.id).update(login_epoch=F("login_epoch") + 1)
    send_access_lost(person)


def validate_new_person(workspace: Workspace, new: Profile) -> None:
    """Refuses what `add_person` would, and adds nobody."""
    person = User(workspace=workspace, name=new.name)
    _refuse_if_taken(person, "name", new.name)
    if new.email:
        _refuse_if_taken(person, "email", new.email)
    if new.manager:
        _manager(person, new.manager)


def lock_people(workspace: Workspace) -> None:
    """One change of people at a time, so that two admins cannot each remove the other."""
    Workspace.objects.select_for_update(no_key=True).get(id=workspace.id)


def _apply(person: User, wanted: NewPerson | PersonChange) -> None:
    if "full_name" in wanted.model_fields_set:
        person.full_name = wanted.full_name or ""
    if "email" in wanted.model_fields_set:
        person.email = wanted.email or ""
        person.folded_email = fold(person.email) or None
        if person.email:
            _refuse_if_taken(person, "email", person.email)
    if wanted.roles is not None:
        person.roles = [role.value for role in Role if role in wanted.roles]
    if "manager" in wanted.model_fields_set:
        person.manager = _manager(person, wanted.manager) if wanted.manager else None
    try:
        person.save()
    except IntegrityError:
        raise Problem(409, "Someone else has just taken this name or email address.") from None
    if wanted.groups is not None:
        groups = groups_of(person.workspace_id)
        for name in wanted.groups:
            if fold(name) not in groups:
                groups[fold(name)] = Group.objects.create(workspace=person.workspace, name=name)
        person.groups.set({groups[fold(name)] for name in wanted.groups})


def _refuse_if_taken(person: User, key: str, login: str) -> None:
    if any(other != person for other in User.objects.known_as(login)):
        raise refusal(409, key, f"Someone already logs in as “{login}”.")


def _manager(person: User, name: str) -> User:
    manager = User.objects.known_as(name).filter(workspace=person.workspace).first()
    if manager is None:
        raise refusal(422, "manager", f"Nobody in this workspace is called “{name}”.")
    if not manager.is_active and manager.id != person.manager_id:
        raise refusal(422, "manager", f"{manager.name} has been removed, and cannot be a manager.")
    if manager == person:
        raise refusal(422, "manager", "Nobody can be their own manager.")
    return manager


def refusal(status: int, key: str, message: str) -> Problem:
    return Problem(status, message, faults=[fault("bad-input", f"/{key}", message)])


def _is_admin(person: User) -> bool:
    return person.is_active and Role.ADMIN in person.roles


def _profile(person: User) -> JsonObject:
    return {
        "email": person.email or None,
        "roles": person.roles,
        "groups": sorted(person.groups.values_list("name", flat=True)),
        "manager": person.manager.name if person.manager else None,
        "active": person.is_active,
        **({"fullName": person.full_name} if person.full_name else {}),
    }
