from django.http import Http404
from rest_framework.request import Request

from flowstudio.connections import actions
from flowstudio.connections.models import Connection
from flowstudio.connections.opening import find
from flowstudio.connections.shapes import (
    ConnectionChange,
    ConnectionKind,
    ConnectionSummary,
    ConnectionTest,
    NewConnection,
    SavedConnection,
    list_kinds,
    saved_as,
    summary_of,
)
from flowstudio.files.access import openable_file
from flowstudio.language import codec
from flowstudio.web.endpoints import endpoint
from flowstudio.web.limits import MAX_JSON_BYTES, MEGABYTE
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


@endpoint("GET", "connections/", operation_id="connections_list")
def list_connections(request: Request, actor: User, query: PageQuery) -> Page[ConnectionSummary]:
    require(actor, Permission.READ_FLOWS)
    whole = may(actor, Permission.MANAGE_CONNECTIONS)
    rows = Connection.objects.filter(workspace_id=actor.workspace_id)
    rows = rows.select_related("toolset").defer("toolset__declarations")
    return paginate(request, query, rows, ["name"], lambda row: summary_of(row, whole=whole))


@endpoint("POST", "connections/", 201)
def add_connection(actor: User, body: NewConnection) -> SavedConnection:
    require(actor, Permission.MANAGE_CONNECTIONS)
    return saved_as(actions.add_connection(body, _description(actor, body), actor=actor), body)


@endpoint("GET", "connections/<str:name>/")
def get_connection(actor: User, name: str) -> ConnectionSummary:
    return summary_of(find_managed(actor, name))


@endpoint("PATCH", "connections/<str:name>/")
def change_connection(actor: User, name: str, body: ConnectionChange) -> SavedConnection:
    """`settings`, `limits` and `rules` are replaced whole. A secret left out is kept; null removes it."""
    row = actions.change_connection(find_managed(actor, name), body, _description(actor, body), actor=actor)
    return saved_as(row, body)


@endpoint("DELETE", "connections/<str:name>/", 204)
def delete_connection(actor: User, name: str) -> None:
    actions.delete_connection(find_managed(actor, name), actor=actor)


@endpoint("POST", "connections/<str:name>/test/")
def check_connection(actor: User, name: str) -> ConnectionTest:
    ok, message = actions.check_connection(find_managed(actor, name))
    return ConnectionTest(ok=ok, message=message)


@endpoint("POST", "connections/<str:name>/refresh/")
def refresh_tools(actor: User, name: str) -> ConnectionSummary:
    """Reads its tools again, from its server or from its description's address."""
    return summary_of(actions.refresh_tools(find_managed(actor, name), actor=actor))


@endpoint("GET", "connection-kinds/")
def list_connection_kinds(actor: User) -> Page[ConnectionKind]:
    require(actor, Permission.READ_FLOWS)
    return Page(results=list_kinds(), next=None)


def find_managed(actor: User, name: str) -> Connection:
    row = find(actor.workspace_id, name)
    if row is None:
        raise Http404
    require(actor, Permission.MANAGE_CONNECTIONS)
    return row


def _description(actor: User, body: ConnectionChange) -> bytes | None:
    if body.description_file is None:
        given = body.description
        return None if given is None else (given if isinstance(given, str) else codec.dumps(given)).encode()
    file = openable_file(actor, body.description_file)
    if file is None:
        raise Problem(422, "The description's file is not there. Upload it again.")
    if file.size > MAX_JSON_BYTES:
        raise Problem(422, f"The description is larger than {MAX_JSON_BYTES // MEGABYTE} MB.")
    with file.content.open("rb") as content:
        return bytes(content.read())
