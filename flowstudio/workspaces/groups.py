"""Groups as a whole. None is ever renamed: flows name the groups that they ask, and versions never change."""

from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import change_person, lock_people, refusal
from flowstudio.workspaces.models import Group, User, fold, groups_of
from flowstudio.workspaces.profiles import MAX_GROUPS, PersonChange


@transaction.atomic
def create_group(name: str, members: list[str], *, actor: User) -> Group:
    lock_people(actor.workspace)
    if fold(name) in groups_of(actor.workspace_id):
        raise refusal(409, "name", f"There is already a group called “{name}”.")
    group = Group.objects.create(workspace=actor.workspace, name=name)
    record(actor.workspace_id, "group.created", name, actor=actor)
    set_members(group, members, actor=actor)
    return group


@transaction.atomic
def set_members(group: Group, names: list[str], *, actor: User) -> None:
    """Recorded as a change of each person, so that one search finds all that happened to them."""
    lock_people(actor.workspace)
    wanted = list(actor.workspace.people.filter(folded_name__in=map(fold, names)))
    found = {person.folded_name for person in wanted}
    if unknown := [name for name in names if fold(name) not in found]:
        raise refusal(422, "members", f"Nobody in this workspace is called “{unknown[0]}”.")
    for person in sorted({*wanted} ^ {*group.people.all()}, key=lambda member: member.folded_name):
        groups = sorted({*person.group_names} ^ {group.name})
        if len(groups) > MAX_GROUPS:
            raise refusal(422, "members", f"{person.name} is already in {MAX_GROUPS} groups, the limit.")
        change_person(person, PersonChange(groups=groups), actor=actor)


@transaction.atomic
def delete_group(group: Group, *, actor: User) -> None:
    lock_people(actor.workspace)
    if group.people.exists():
        raise Problem(409, f"“{group.name}” still has people. Take them out first.")
    for use in Group._meta.get_fields(include_hidden=True):
        if use.one_to_many and use.related_model._base_manager.filter(**{use.field.name: group}).exists():  # type: ignore[union-attr]
            raise Problem(409, f"“{group.name}” has been asked a question or given a right, so it stays.")
    group.delete()
    record(actor.workspace_id, "group.deleted", group.name, actor=actor)
