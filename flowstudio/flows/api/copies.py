from io import BytesIO

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from flowstudio.flows.api.versions import SavedVersion, saved
from flowstudio.flows.bundles import Bundle, read_bundle, tables_in
from flowstudio.flows.copying import duplicate_flow, import_flows
from flowstudio.flows.exporting import export_flow
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.needs import needs_of
from flowstudio.flows.outline import Kind
from flowstudio.language import codec
from flowstudio.web.bodies import Body, Name, Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.exact_json import read_json
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class NewCopy(Body):
    name: Name | None = None


class ExportQuery(Query):
    version: int | None = None  # by default, the newest


class ImportedVersion(SavedVersion):
    kind: Kind


class Reused(Reply):
    kind: Kind
    id: str


class Imported(Reply):
    id: str
    imported: list[ImportedVersion]
    reused: list[Reused]  # what was already here, unchanged
    missing: list[str]
    start_limits: list[str]  # sentences on who may start what was added


@endpoint("POST", "flows/<str:id>/duplicate/", 201)
def duplicate(actor: User, id: str, body: NewCopy) -> SavedVersion:
    """An unpublished copy of the newest version, with the tests."""
    return saved(
        duplicate_flow(find_flow(actor, id, Permission.EDIT_FLOWS), body.name, actor=actor).newest, actor
    )


@endpoint("GET", "flows/<str:id>/export/", returns=Bundle)
def export(actor: User, id: str, query: ExportQuery) -> HttpResponse:
    """The flow with all that it uses, and the tests. What looks like a secret is left out and listed."""
    flow = find_flow(actor, id, Permission.READ_FLOWS)
    text = msgspec.json.format(
        codec.dumps(export_flow(flow, query.version, actor=actor).model_dump(by_alias=True))
    )
    headers = {"Content-Disposition": f'attachment; filename="{flow.key}.flow.json"'}
    return HttpResponse(f"{text}\n", content_type="application/json", headers=headers)


@endpoint("POST", "imports/", 201, request={"application/json": {}})
def import_bundle(request: Request, actor: User) -> Imported:
    """The body is an export or a bare definition. Nothing is overwritten or published."""
    require(actor, Permission.EDIT_FLOWS)
    data = read_json(request.stream or BytesIO())
    added, reused, start_limits = import_flows(read_bundle(data), tables_in(data), actor=actor)
    imported = [ImportedVersion(**dict(saved(flow.newest, actor)), kind=flow.kind) for flow in added]
    needs = (
        need for flow, version in zip(added, imported, strict=True) for need in needs_of(flow, version.faults)
    )
    return Imported(
        id=added[0].key,
        imported=imported,
        reused=[Reused(kind=flow.kind, id=flow.key) for flow in reused],
        missing=list(dict.fromkeys(needs)),
        start_limits=start_limits,
    )
