"""Changing who owns a flow, and who may start it, change it and see its requests."""

from typing import Annotated

from django.db import transaction
from pydantic import Field
from pydantic.alias_generators import to_camel

from flowstudio.flows.access import group_names, require_all_runs
from flowstudio.flows.actions import audit_flow, lock_flow
from flowstudio.flows.approvals.rule import refuse_unless_admin
from flowstudio.flows.models import Flow, StartLimit
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import Body, Name
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import Group, User, fold, groups_of
from flowstudio.workspaces.profiles import Groups


class AccessChange(Body):
    """What is left out stays as it is."""

    owner: Name | None = None
    start_limit: Annotated[StartLimit, Field(strict=False)] | None = None
    start_groups: Groups | None = None
    viewer_groups: Groups | None = None
    editor_groups: Groups | None = None  # empty: every author


@transaction.atomic
def change_access(flow: Flow, change: AccessChange, *, actor: User) -> None:
    flow = lock_flow(flow)
    if flow.owner != actor and not may(actor, Permission.MANAGE_WORKSPACE):
        raise Problem(403, f"Only this flow's owner, {flow.owner.name}, or an admin may change this.")
    before = _access(flow)
    if {*map(fold, change.viewer_groups or ())} - {*map(fold, before["viewerGroups"])}:
        require_all_runs(actor, flow)
    if change.owner:
        flow.owner = _owner(flow, change.owner)
    flow.start_limit = change.start_limit or flow.start_limit
    flow.save(update_fields=["owner", "start_limit"])
    flow.start_groups.set(_groups(flow, change.start_groups))
    if change.viewer_groups is not None:
        flow.viewer_groups.set(_named(flow, change.viewer_groups))
    if change.editor_groups is not None:
        flow.editor_groups.set(_named(flow, change.editor_groups))
    after = _access(flow)
    if _lets_more_in(before, after):
        refuse_unless_admin(actor, "let more people start a flow")
    if details := {
        key: {"from": before[key], "to": after[key]} for key in after if after[key] != before[key]
    }:
        audit_flow(flow, "access-changed", details, actor=actor)


def _owner(flow: Flow, name: str) -> User:
    owner = User.objects.known_as(name).filter(workspace_id=flow.workspace_id).first()
    if owner is None or (owner != flow.owner and not may(owner, Permission.EDIT_FLOWS)):
        raise Problem(422, f"“{name}” is not an author or admin of this workspace, so cannot own a flow.")
    return owner


def _groups(flow: Flow, names: list[str] | None) -> list[Group]:
    if flow.start_limit != StartLimit.GROUPS:
        if names:
            raise Problem(422, "Groups can be named only if the flow is limited to some groups.")
        return []
    groups = list(flow.start_groups.all() if names is None else _named(flow, names))
    if not groups:
        raise Problem(422, "Choose at least one group whose people may start this flow.")
    return groups


def _named(flow: Flow, names: list[str]) -> set[Group]:
    ours = groups_of(flow.workspace_id)
    if unknown := [name for name in names if fold(name) not in ours]:
        raise Problem(422, f"There is no group called “{unknown[0]}”.")
    return {ours[fold(name)] for name in names}


def _access(flow: Flow) -> JsonObject:
    groups = sorted(flow.start_groups.values_list("name", flat=True))
    starting = {"owner": flow.owner.name, "startLimit": str(flow.start_limit), "startGroups": groups}
    return starting | {to_camel(key): names for key, names in group_names(flow).items()}


def _lets_more_in(before: JsonObject, after: JsonObject) -> bool:
    if before["startLimit"] == StartLimit.ANYONE:
        return False
    return after["startLimit"] == StartLimit.ANYONE or not {*after["startGroups"]} <= {*before["startGroups"]}
