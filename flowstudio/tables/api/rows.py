from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve
from pydantic import Field
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.language.tables import order_of
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tables import access, actions, erasure, search
from flowstudio.tables.actions import RowEdit
from flowstudio.tables.cells import key_of
from flowstudio.tables.holds import held_in
from flowstudio.tables.limits import MAX_EDITS
from flowstudio.tables.models import Change, ChangeKind, Table
from flowstudio.tables.search import RowQuery
from flowstudio.tables.storage import StoredRow
from flowstudio.tools.declaration import ToolData
from flowstudio.tools.families.rows import Conditions
from flowstudio.web.bodies import Body, ExactNumber, Name, Query, Reply, Search, Text, parse
from flowstudio.web.endpoints import endpoint
from flowstudio.web.exact_json import parse_json
from flowstudio.web.paging import Page, PageQuery, next_url, paginate, read_cursor
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

# Keys match in their NFKC form, so these signs name the same row, and no proxy or browser acts on them.
_SLASH, _DOT = "\N{FULLWIDTH SOLIDUS}", "\N{FULLWIDTH FULL STOP}"


class TableRow(Reply):
    key: Json
    address: str  # the key as it can stand in a URL, once it is percent-encoded
    values: JsonObject
    held: dict[str, ExactNumber]  # for each column in which requests hold something
    revision: int


class EditedRows(Reply):
    results: list[TableRow]  # one for each edit that deleted nothing


class RowChange(Reply):
    at: str
    kind: ChangeKind
    by: str | None
    run_id: UUID | None
    flow: str | None
    before: JsonObject  # of the columns that changed
    after: JsonObject
    amounts: dict[str, ExactNumber]  # held or released
    erased: bool


class RowsFilter(Query):
    where: Text | None = None  # JSON: a list of {column, operator, value}, or {column: value}
    sort: Search | None = None  # a column, after a minus for the reverse order
    q: Search = ""


class RowsQuery(RowsFilter, PageQuery):
    pass


class _Where(ToolData):
    where: Conditions


class NewRow(Body):
    values: JsonObject
    locale: Name | None = None  # for numbers and dates that are given as text


class ChangedRow(NewRow):
    revision: int


class Revision(Query):
    revision: int | None = None


class SeenRevision(Body):
    revision: int | None = None


class RowEdits(Body):
    edits: Annotated[list[RowEdit], Field(min_length=1, max_length=MAX_EDITS)]
    locale: Name | None = None


class RowErasure(Body):
    reason: Name


class _BelowRow(APIView):
    """A server decodes %2F before routing, so the key "a/history" would pass for the history of "a"."""

    def dispatch(self, request: HttpRequest, *args: Any, **parts: Any) -> HttpResponseBase:
        start, _, last = request.path_info[:-1].rpartition("/")
        sent = request.META.get("asgi.scope", {}).get("raw_path", b"")
        if not sent.lower().endswith(f"%2f{last}/".encode()):
            return super().dispatch(request, *args, **parts)
        row = resolve(f"{start}{_SLASH}{last}/")
        response: HttpResponseBase = row.func(request, **row.kwargs)
        return response


def query_of(table: Table, given: RowsFilter) -> RowQuery:
    where = parse(_Where, {"where": parse_json(given.where)}).where if given.where else []
    sort, descending = order_of(table.definition, given.sort or "")
    return RowQuery(where, sort or None, descending, given.q)


def shown(table: Table, rows: list[StoredRow]) -> list[TableRow]:
    held = held_in(rows)
    return [
        TableRow.of(row, key=key_of(table, row), address=_address(key_of(table, row)), held=held[row.id])
        for row in rows
        if row.values
    ]


def _address(key: Json) -> str:
    text = spell(key).replace("/", _SLASH)
    return text if text.strip(".") else text.replace(".", _DOT)


def _readable(actor: User, table_id: str) -> Table:
    table = access.find_table(actor, table_id)
    access.require_read(actor, table)
    return table


@endpoint("GET", "tables/<str:id>/rows/", operation_id="tables_rows_list")
def list_rows(request: Request, actor: User, id: str, query: RowsQuery) -> Page[TableRow]:
    """By default in the order in which they were added. Empty cells come last in any order."""
    table = _readable(actor, id)
    wanted, order = query_of(table, query), [query.sort or ""]
    after = read_cursor(request, query.cursor, order) if query.cursor else None
    rows = search.find_rows(table, wanted, limit=query.limit + 1, after=after and tuple(after))
    following = None
    if len(rows) > query.limit:
        following = next_url(request, search.position_of(table, wanted, rows[-2]), order)
    return Page(results=shown(table, rows[: query.limit]), next=following)


@endpoint("POST", "tables/<str:id>/rows/", 201)
def add_row(actor: User, id: str, body: NewRow) -> TableRow:
    table = access.find_table(actor, id)
    return shown(
        table, actions.edit_rows(table, [RowEdit(values=body.values)], actor=actor, locale=body.locale)
    )[0]


@endpoint("POST", "tables/<str:id>/edits/")
def edit_rows(actor: User, id: str, body: RowEdits) -> EditedRows:
    """Adds, changes and deletes rows, all or nothing."""
    table = access.find_table(actor, id)
    return EditedRows(
        results=shown(table, actions.edit_rows(table, body.edits, actor=actor, locale=body.locale))
    )


# A key may hold slashes, so these two come before the row itself.
@endpoint("GET", "tables/<str:id>/rows/<path:key>/history/", base=_BelowRow)
def list_row_changes(request: Request, actor: User, id: str, key: str, query: PageQuery) -> Page[RowChange]:
    """Newest first. A deleted row still has its history."""
    row = actions.existing_row(_readable(actor, id), key, or_deleted=True)
    return paginate(request, query, Change.objects.filter(row_id=row.id), ["-id"], _shown_change)


def _shown_change(change: Change) -> RowChange:
    content = {"before": {}, "after": {}, "amounts": {}} | codec.loads(change.text)
    return RowChange.of(
        change, **content, at=iso(change.at), by=change.actor, flow=change.flow_id, erased=not change.salt
    )


@endpoint("POST", "tables/<str:id>/rows/<path:key>/erase/", 204, base=_BelowRow)
def erase_row(actor: User, id: str, key: str, body: RowErasure) -> None:
    """Deletes the row, and erases its history. Runs that read it keep what they read."""
    table = access.find_table(actor, id)
    require(actor, Permission.ERASE_RUNS)
    erasure.erase_row(table, key, actor=actor, reason=body.reason)


@endpoint("GET", "tables/<str:id>/rows/<path:key>/")
def get_row(actor: User, id: str, key: str) -> TableRow:
    table = _readable(actor, id)
    return shown(table, [actions.existing_row(table, key)])[0]


@endpoint("PATCH", "tables/<str:id>/rows/<path:key>/")
def change_row(actor: User, id: str, key: str, body: ChangedRow) -> TableRow:
    """Changes the given columns. Null empties a cell."""
    table = access.find_table(actor, id)
    edit = RowEdit(key=key, revision=body.revision, values=body.values)
    return shown(table, actions.edit_rows(table, [edit], actor=actor, locale=body.locale))[0]


@endpoint("DELETE", "tables/<str:id>/rows/<path:key>/", 204)
def delete_row(actor: User, id: str, key: str, query: Revision, body: SeenRevision) -> None:
    """With a `revision`, in the query or in the body, it is refused if the row has changed since."""
    revision = query.revision if body.revision is None else body.revision
    edit = RowEdit(key=key, revision=revision, delete=True)
    actions.edit_rows(access.find_table(actor, id), [edit], actor=actor)
