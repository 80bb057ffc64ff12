"""Who may read and edit a table's rows: people, flows and agents."""

from uuid import UUID

from django.db.models import Q, QuerySet

from flowstudio.database.prepared import prepared
from flowstudio.files.models import File
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Publication
from flowstudio.tables.models import Table
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User
from flowstudio.workspaces.roles import Role


def tables_of(workspace_id: int) -> QuerySet[Table]:
    return Table.objects.filter(workspace_id=workspace_id, key__isnull=False)


def visible_tables(person: User) -> QuerySet[Table]:
    """Those who build flows see every table's columns, though not its rows."""
    return tables_of(person.workspace_id) if may(person, Permission.READ_FLOWS) else readable_tables(person)


def readable_tables(person: User) -> QuerySet[Table]:
    tables = tables_of(person.workspace_id)
    return tables if _reads_all(person) else tables.filter(Q(owner=person) | _through_groups(person.id))


def find_table(person: User, table_id: str) -> Table:
    for table in _with_id(person.workspace_id, table_id):
        if may(person, Permission.READ_FLOWS) or may_read(person, table):
            return table
    raise Problem(404, "There is no such table, or you may not see it.")


def may_manage(person: User, table: Table) -> bool:
    return Role.ADMIN in person.roles or table.owner_id == person.id


def may_edit(person: User, table: Table) -> bool:
    if table.only_flows:
        return False
    return may_manage(person, table) or table.editor_groups.filter(people=person).exists()


def may_read(person: User, table: Table) -> bool:
    if _reads_all(person) or table.owner_id == person.id:
        return True
    return bool(_named_in_rights(person.id, table.id))


@prepared
def _with_id(workspace_id: int, table_id: str) -> QuerySet[Table]:
    return Table.objects.filter(workspace_id=workspace_id, key=table_id)


@prepared
def _named_in_rights(person_id: int, table_id: int) -> QuerySet[Table, int]:
    return Table.objects.filter(_through_groups(person_id), id=table_id).values_list("id", flat=True)


def _through_groups(person_id: int) -> Q:
    links = (groups.through.objects for groups in (Table.reader_groups, Table.editor_groups))
    reading, editing = (Q(id__in=each.filter(group__people=person_id).values("table")) for each in links)
    return reading | editing


def require_read(person: User, table: Table) -> None:
    if not may_read(person, table):
        raise Problem(403, f"You may not read the rows of {table.title}. {_ask(table)}")


def require_edit(person: User, table: Table) -> None:
    if table.only_flows:
        raise Problem(403, f"Only flows may change the rows of {table.title}.")
    if not may_edit(person, table):
        raise Problem(403, f"You may not change the rows of {table.title}. {_ask(table)}")


def require_manage(person: User, table: Table) -> None:
    if not may_manage(person, table):
        raise Problem(403, f"Only this table's owner, {table.owner.name}, or an admin may change this.")


def flow_refusal(table: Table, version_id: UUID, *, edits: bool, starter: User | None = None) -> str | None:
    """Why this version of a flow may not use the table. A draft does not count as the flow that is named.

    A flow that Flowstudio made itself, such as the trial of an agent, has the rights of its `starter`.
    """
    version, definition, _ = stored(version_id)
    if _is_named(table, definition["id"], edits) and Publication.objects.filter(version=version).exists():
        return None
    saver = User.objects.filter(name=version.author).first() if version.author else starter
    return draft_refusal(table, None, saver, edits=edits)


def draft_refusal(table: Table, flow_id: str | None, saver: User | None, *, edits: bool) -> str | None:
    """A flow that the table does not name can do what the person who saved it could do by hand."""
    if _is_named(table, flow_id, edits) or (saver and (may_edit if edits else may_read)(saver, table)):
        return None
    return (
        f"This flow may not {'change' if edits else 'read'} the table {table.title}. "
        f"Its owner, {table.owner.name}, or an admin can name the flow in the table's rights."
    )


def agent_refusal(table: Table, agent_id: str, *, edits: bool) -> str | None:
    """A model chooses its table itself, and can be talked into any. So it needs naming, besides its flow."""
    if agent_id in table.editor_agents or (not edits and agent_id in table.reader_agents):
        return None
    return (
        f"This agent may not {'change' if edits else 'read'} the table {table.title}. "
        "The table's owner or an admin can name the agent in its rights."
    )


def may_open_as_part_of_a_row(person: User, file: File) -> bool:
    return readable_tables(person).filter(rows__files__file=file).exists()


def _is_named(table: Table, flow_id: str | None, edits: bool) -> bool:
    return flow_id in table.editor_flows or (not edits and flow_id in table.reader_flows)


def _reads_all(person: User) -> bool:
    return Role.ADMIN in person.roles or Role.AUDITOR in person.roles


def _ask(table: Table) -> str:
    return f"Ask its owner, {table.owner.name}, or an admin."
