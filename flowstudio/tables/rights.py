"""Changing who may use a table."""

from typing import Annotated

from pydantic import Field

from flowstudio.flows.models import Flow
from flowstudio.flows.outline import with_article
from flowstudio.tables import access
from flowstudio.tables.actions import changing
from flowstudio.tables.definitions import audit_table
from flowstudio.tables.limits import MAX_NAMED
from flowstudio.tables.models import Table
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import Group, User, fold, groups_of
from flowstudio.workspaces.profiles import Groups

_Ids = Annotated[list[Name], Field(max_length=MAX_NAMED)]
_NAMED = {"reader_flows": "flow", "editor_flows": "flow", "reader_agents": "agent", "editor_agents": "agent"}


class TableAccess(Reply):
    owner: str
    reader_groups: list[str]
    editor_groups: list[str]
    reader_flows: list[str]
    editor_flows: list[str]
    reader_agents: list[str]
    editor_agents: list[str]
    only_flows: bool


class TableAccessChange(Body):
    """What is left out stays as it is."""

    owner: Name | None = None
    reader_groups: Groups | None = None
    editor_groups: Groups | None = None
    reader_flows: _Ids | None = None
    editor_flows: _Ids | None = None
    reader_agents: _Ids | None = None
    editor_agents: _Ids | None = None
    only_flows: bool | None = None


def access_of(table: Table) -> TableAccess:
    return TableAccess.of(
        table,
        owner=table.owner.name,
        reader_groups=sorted(group.name for group in table.reader_groups.all()),
        editor_groups=sorted(group.name for group in table.editor_groups.all()),
    )


def change_access(table: Table, change: TableAccessChange, *, actor: User) -> None:
    with changing(table):
        access.require_manage(actor, table)
        before = access_of(table)
        if change.owner:
            table.owner = _owner(table, change.owner)
        if change.only_flows is not None:
            table.only_flows = change.only_flows
        for name, kind in _NAMED.items():
            if (ids := getattr(change, name)) is not None:
                setattr(table, name, _known(table, kind, ids))
        if change.reader_groups is not None:
            table.reader_groups.set(_groups(table, change.reader_groups))
        if change.editor_groups is not None:
            table.editor_groups.set(_groups(table, change.editor_groups))
        table.save(update_fields=["owner", "only_flows", *_NAMED])
        after = access_of(table)
        # Or its owner could lift the limit, change a bank account, and put the limit back.
        if before.only_flows and _opens_up(before, after) and not may(actor, Permission.MANAGE_WORKSPACE):
            raise Problem(403, "Only flows may change this table, so only an admin may let others change it.")
        old, new = before.model_dump(), after.model_dump()
        if details := {key: {"from": old[key], "to": new[key]} for key in new if new[key] != old[key]}:
            audit_table(table, "access-changed", details, actor=actor)


def _opens_up(before: TableAccess, after: TableAccess) -> bool:
    more = {*after.editor_flows} - {*before.editor_flows} or {*after.editor_agents} - {*before.editor_agents}
    return bool(more) or not after.only_flows


def _owner(table: Table, name: str) -> User:
    owner = User.objects.known_as(name).filter(workspace_id=table.workspace_id).first()
    if owner is None or (owner != table.owner and not may(owner, Permission.EDIT_FLOWS)):
        raise Problem(422, f"“{name}” is not an author or admin of this workspace, so cannot own a table.")
    return owner


def _known(table: Table, kind: str, ids: list[str]) -> list[str]:
    """An id that nothing has yet would give the right to whoever takes it first."""
    ours = Flow.of_any_kind.filter(workspace_id=table.workspace_id, kind=kind, key__in=ids)
    if unknown := set(ids) - set(ours.values_list("key", flat=True)):
        raise Problem(422, f"“{min(unknown)}” is not {with_article(kind)} of this workspace.")
    return sorted(set(ids))


def _groups(table: Table, names: list[str]) -> list[Group]:
    ours = groups_of(table.workspace_id)
    if unknown := [name for name in names if fold(name) not in ours]:
        raise Problem(422, f"There is no group called “{unknown[0]}”.")
    return [ours[fold(name)] for name in names]
