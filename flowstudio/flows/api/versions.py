from datetime import datetime

from pydantic import Field
from rest_framework.request import Request

from flowstudio.flows import actions
from flowstudio.flows.breakage import broken_by, passed_over_by
from flowstudio.flows.catalog import faults_of, stored
from flowstudio.flows.lookup import find_flow, version_id_of
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.saved_tests import TestVerdict, run_after_save
from flowstudio.flows.start_form import start_form_of
from flowstudio.language.faults import Fault
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Body, Query, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


class NewVersion(Body):
    definition: Json
    base_version: int
    note: Text | None = None


class VersionQuery(Query):
    version: int


class NewPublication(Body):
    version: int
    replaces: int | None = None  # 409 unless this is the published version; 0 stands for none


class PublishPreview(Reply):
    replaces: int  # the published version, or 0
    passes_over: list[str]  # a sentence for each later version that it would undo or leave out
    breaks: list[str]  # as for a publish


class SavedVersion(Reply):
    id: str
    version: int
    faults: list[Fault]
    tests: list[TestVerdict]


class VersionPublication(Reply):
    by: str  # who published it, or asked to
    at: datetime
    approved_by: str | None  # the second person, where one was needed


class VersionSummary(Reply):
    version: int
    author: str
    created_at: datetime
    note: str
    published: bool  # it is the published version now
    publications: list[VersionPublication]  # oldest first


class Version(VersionSummary):
    definition: Json
    # A flow's `input`, with the currency of each calculated amount.
    form: list[JsonObject] | None = Field(default=None, exclude_if=lambda form: form is None)


class Publication(Reply):
    id: str
    version: int
    faults: list[Fault]  # warnings only
    # A sentence for each published flow that uses it, and each schedule, that cannot start now.
    breaks: list[str]


@endpoint("GET", "flows/<str:id>/versions/", operation_id="flows_versions_list")
def list_versions(request: Request, actor: User, id: str, query: PageQuery) -> Page[VersionSummary]:
    return page_of_versions(request, query, find_flow(actor, id, Permission.READ_FLOWS))


@endpoint("POST", "flows/<str:id>/versions/", 201)
def save_version(actor: User, id: str, body: NewVersion) -> SavedVersion:
    """Kept even with faults. 409, with `newestVersion`, if `baseVersion` is not the newest."""
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    return saved(
        actions.save_version(flow, body.definition, body.base_version, body.note or "", actor=actor),
        actor,
    )


@endpoint("GET", "flows/<str:id>/versions/<int:number>/")
def get_version(actor: User, id: str, number: int) -> Version:
    return show_version(find_flow(actor, id, Permission.READ_FLOWS), number)


@endpoint("GET", "flows/<str:id>/publish/")
def get_publish_preview(actor: User, id: str, query: VersionQuery) -> PublishPreview:
    """What publishing that version would do. Nothing changes."""
    return preview_publish(find_flow(actor, id, Permission.READ_FLOWS), query.version)


@endpoint("POST", "flows/<str:id>/publish/")
def publish(actor: User, id: str, body: NewPublication) -> Publication:
    """422, with `faults`, if it has errors against the published versions of the flows that it calls."""
    return published(find_flow(actor, id, Permission.EDIT_FLOWS), body, actor=actor)


def show_version(flow: Flow, number: int) -> Version:
    version, definition, _ = stored(version_id_of(flow, number))
    return Version(**dict(summary_of(version, flow)), definition=definition, form=start_form_of(version.id))


def preview_publish(flow: Flow, number: int) -> PublishPreview:
    version = stored(version_id_of(flow, number)).version
    has_errors = any(fault.severity == "error" for fault in faults_of(flow, version.definition))
    return PublishPreview(
        replaces=actions.published_number(flow),
        passes_over=passed_over_by(flow, version),
        breaks=[] if has_errors else broken_by(flow, version),
    )


def published(flow: Flow, wanted: NewPublication, *, actor: User) -> Publication:
    warnings = actions.publish(flow, wanted.version, actor=actor, replaces=wanted.replaces)
    return Publication(id=flow.key, version=wanted.version, faults=warnings, breaks=broken_by(flow))


def saved(version: FlowVersion, actor: User) -> SavedVersion:
    flow, definition = version.flow, version.definition
    faults = faults_of(flow, definition)
    return SavedVersion(
        id=flow.key, version=version.number, faults=faults, tests=run_after_save(version, actor=actor)
    )


def page_of_versions(request: Request, query: PageQuery, flow: Flow) -> Page[VersionSummary]:
    rows = flow.versions.defer("text").prefetch_related("publications")
    return paginate(request, query, rows, ["-number"], lambda version: summary_of(version, flow))


def summary_of(version: FlowVersion, flow: Flow) -> VersionSummary:
    return VersionSummary(
        version=version.number,
        author=version.author or "Flowstudio",
        created_at=version.created_at,
        note=version.note,
        published=version.id == flow.published_id,
        publications=[
            VersionPublication(
                by=publication.by or "Flowstudio", at=publication.at, approved_by=publication.approved_by
            )
            for publication in version.publications.all()
        ],
    )
