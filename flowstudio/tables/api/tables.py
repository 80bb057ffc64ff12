from uuid import UUID

from django.http import Http404
from rest_framework.request import Request

from flowstudio.connections.rule_book import broken_flows, unknown_approvers
from flowstudio.language.rules import RuleList
from flowstudio.language.values import JsonObject
from flowstudio.tables import access, definitions, rights, rules
from flowstudio.tables.definitions import TableChange
from flowstudio.tables.flow_use import flows_shut_out
from flowstudio.tables.models import Import, ImportStatus, Table
from flowstudio.tables.rights import TableAccess, TableAccessChange
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


class NewTable(Body):
    id: Name
    name: Name
    columns: list[JsonObject]  # the language's fields
    key: Name
    rules: RuleList | None = None


class TableDetail(Reply):
    id: str
    name: str
    columns: list[JsonObject]
    key: str
    revision: int
    row_count: int | None  # null for someone who may not read the rows
    importing: bool
    may_read: bool
    may_edit: bool
    may_manage: bool
    may_erase: bool
    access: TableAccess
    rules: list[JsonObject]


class TableWithBreaks(TableDetail):
    breaks: list[str]  # sentences on the flows in use that may not use it


class SavedTable(TableDetail):
    breaks: list[str]  # with `rules`: a sentence for each published flow that breaks one
    warnings: list[str]


class TableImport(Reply):
    id: UUID
    status: ImportStatus
    total: int  # the rows that differ from the table's; while it is staging, those found so far
    checked: int
    done: int
    added: int
    changed: int
    problem: str | None


def detail_of(table: Table, person: User) -> TableDetail:
    may_read = access.may_read(person, table)
    return TableDetail.of(
        table,
        **definitions.as_json(table.definition),
        row_count=table.row_count if may_read else None,
        may_read=may_read,
        may_edit=access.may_edit(person, table),
        may_manage=access.may_manage(person, table),
        may_erase=may(person, Permission.ERASE_RUNS),
        access=rights.access_of(table),
    )


@endpoint("GET", "tables/", operation_id="tables_list")
def list_tables(request: Request, actor: User, query: PageQuery) -> Page[TableDetail]:
    tables = (
        access.visible_tables(actor)
        .select_related("owner")
        .prefetch_related("reader_groups", "editor_groups")
    )
    return paginate(request, query, tables, ["key"], lambda table: detail_of(table, actor))


@endpoint("POST", "tables/", 201)
def create_table(actor: User, body: NewTable) -> SavedTable:
    require(actor, Permission.EDIT_FLOWS)
    definition = definitions.read_definition({key: value for key, value in body if key != "rules"})
    return _saved(definitions.create_table(definition, actor=actor, with_rules=body.rules), body.rules, actor)


def _saved(table: Table, given: RuleList | None, person: User) -> SavedTable:
    return SavedTable(
        **dict(detail_of(table, person)),
        breaks=broken_flows(table.workspace_id, rules.target_of(table)) if given else [],
        warnings=unknown_approvers(table.workspace_id, given or ()),
    )


@endpoint("GET", "tables/<str:id>/")
def get_table(actor: User, id: str) -> TableDetail:
    return detail_of(access.find_table(actor, id), actor)


@endpoint("PATCH", "tables/<str:id>/")
def change_table(actor: User, id: str, body: TableChange) -> SavedTable:
    """Where a column leaves `required` out, that stays as it was, and a new column is optional."""
    table = access.find_table(actor, id)
    definitions.change_table(table, body, actor=actor)
    return _saved(table, body.rules, actor)


@endpoint("DELETE", "tables/<str:id>/", 204)
def delete_table(actor: User, id: str) -> None:
    """Only one that has no rows, and that no flow in use needs."""
    definitions.delete_table(access.find_table(actor, id), actor=actor)


@endpoint("PATCH", "tables/<str:id>/access/")
def change_table_access(actor: User, id: str, body: TableAccessChange) -> TableWithBreaks:
    table = access.find_table(actor, id)
    rights.change_access(table, body, actor=actor)
    return TableWithBreaks(**dict(detail_of(table, actor)), breaks=flows_shut_out(table))


@endpoint("GET", "tables/<str:id>/imports/<uuid:import_id>/")
def get_table_import(actor: User, id: str, import_id: UUID) -> TableImport:
    table = access.find_table(actor, id)
    access.require_read(actor, table)
    if job := Import.objects.filter(table=table, id=import_id).first():
        return TableImport.of(job)
    raise Http404
