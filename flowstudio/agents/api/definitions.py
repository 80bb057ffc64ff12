"""Agents and teams are saved, read and published by the calls that flows have."""

from datetime import datetime

from django.db.models import QuerySet
from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.agents.actions import try_out
from flowstudio.flows import actions
from flowstudio.flows.api.flows import FlowChange, FlowQuery, NewFlow
from flowstudio.flows.api.versions import (
    NewPublication,
    NewVersion,
    Publication,
    PublishPreview,
    Version,
    VersionQuery,
    VersionSummary,
    page_of_versions,
    preview_publish,
    published,
    summary_of,
)
from flowstudio.flows.catalog import faults_of, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.needs import needs_of
from flowstudio.language.faults import Fault
from flowstudio.language.values import Json
from flowstudio.runs.api import WaitQuery, created
from flowstudio.runs.shapes import RunDetail
from flowstudio.text.search import holding
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class AgentOrTeamSummary(Reply):
    """An agent or a team."""

    id: str
    name: str
    owner: str
    newest_version: int
    published_version: int | None
    archived: bool
    updated_at: datetime
    definition: Json  # the newest
    published: Json


class AgentOrTeamDetail(AgentOrTeamSummary):
    missing: list[str]  # what it lacks before it can work


class AgentOrTeamVersion(Reply):
    id: str
    version: int
    faults: list[Fault]


class Trial(Body):
    prompt: Text
    attachments: list[Name] = Field(default_factory=list, max_length=100)
    version: int | None = Field(default=None, ge=1, lt=2**31)


class _View(APIView):
    kind = ""

    def rows(self, person: User) -> QuerySet[Flow]:
        rows = Flow.of_any_kind.filter(workspace_id=person.workspace_id, kind=self.kind)
        return rows.select_related("owner")

    def find(self, person: User, key: str, permission: Permission) -> Flow:
        require(person, permission)
        try:
            return self.rows(person).get(key=key)
        except Flow.DoesNotExist:
            raise Problem(404, f"There is no such {self.kind}.") from None


class _ListView(_View):
    @endpoint()
    def get(self, request: Request, actor: User, query: FlowQuery) -> Page[AgentOrTeamSummary]:
        require(actor, Permission.READ_FLOWS)
        rows = self.rows(actor).filter(holding(query.q, "newest__folded_words"), archived=query.archived)
        return paginate(request, query, rows, ["-updated_at", "-id"], _summary)

    @endpoint(201)
    def post(self, actor: User, body: NewFlow) -> AgentOrTeamVersion:
        """Kept even with faults. Its id is `definition.id`."""
        require(actor, Permission.EDIT_FLOWS)
        row = actions.create_flow(actor, body.definition, body.note or "", actor=actor, kind=self.kind)
        return _saved(row.newest)


class _OneView(_View):
    @endpoint()
    def get(self, actor: User, id: str) -> AgentOrTeamDetail:
        return _detail(self.find(actor, id, Permission.READ_FLOWS))

    @endpoint()
    def patch(self, actor: User, id: str, body: FlowChange) -> AgentOrTeamDetail:
        """Archiving takes it off the list. The flows that use it carry on."""
        actions.set_archived(self.find(actor, id, Permission.EDIT_FLOWS), body.archived, actor=actor)
        return _detail(self.find(actor, id, Permission.EDIT_FLOWS))


class _VersionsView(_View):
    @endpoint()
    def get(self, request: Request, actor: User, id: str, query: PageQuery) -> Page[VersionSummary]:
        return page_of_versions(request, query, self.find(actor, id, Permission.READ_FLOWS))

    @endpoint(201)
    def post(self, actor: User, id: str, body: NewVersion) -> AgentOrTeamVersion:
        """Kept even with faults. 409, with `newestVersion`, if `baseVersion` is not the newest."""
        row = self.find(actor, id, Permission.EDIT_FLOWS)
        return _saved(
            actions.save_version(row, body.definition, body.base_version, body.note or "", actor=actor)
        )


class _VersionView(_View):
    @endpoint()
    def get(self, actor: User, id: str, number: int) -> Version:
        row = self.find(actor, id, Permission.READ_FLOWS)
        version, definition, _ = stored(version_id_of(row, number))
        return Version(**dict(summary_of(version, row)), definition=definition)


class _PublishView(_View):
    @endpoint()
    def get(self, actor: User, id: str, query: VersionQuery) -> PublishPreview:
        """What publishing that version would do. Nothing changes."""
        return preview_publish(self.find(actor, id, Permission.READ_FLOWS), query.version)

    @endpoint()
    def post(self, actor: User, id: str, body: NewPublication) -> Publication:
        """422, with `faults`, if it has errors. Runs that start from now on use it."""
        return published(self.find(actor, id, Permission.EDIT_FLOWS), body, actor=actor)


class _TryView(_View):
    @endpoint(201, returns=RunDetail, parameters=[OpenApiParameter("Idempotency-Key", str, "header")])
    def post(self, request: Request, actor: User, id: str, query: WaitQuery, body: Trial) -> Response:
        """Starts a real run with one step, named “try”. With no `version`, of the newest."""
        row = self.find(actor, id, Permission.EDIT_FLOWS)
        key = request.headers.get("Idempotency-Key")
        run = try_out(row, body.version, body.prompt, body.attachments, actor=actor, idempotency_key=key)
        return created(request, actor, run, query.wait)


def routes(kind: str) -> list[URLPattern]:
    def listing(view: type[_View], operation: str) -> type[_View]:
        named = extend_schema_view(get=extend_schema(operation_id=f"{kind}s_{operation}"))
        return named(type(view.__name__, (view,), {}))

    views: dict[str, type[_View]] = {
        "": listing(_ListView, "list"),
        "<str:id>/": _OneView,
        "<str:id>/versions/": listing(_VersionsView, "versions_list"),
        "<str:id>/versions/<int:number>/": _VersionView,
        "<str:id>/publish/": _PublishView,
        "<str:id>/try/": _TryView,
    }
    return [path(f"{kind}s/{route}", view.as_view(kind=kind)) for route, view in views.items()]


def _saved(version: FlowVersion) -> AgentOrTeamVersion:
    row = version.flow
    return AgentOrTeamVersion(id=row.key, version=version.number, faults=faults_of(row, version.definition))


def _summary(row: Flow) -> AgentOrTeamSummary:
    newest, published = stored(row.newest_id), stored(row.published_id) if row.published_id else None
    return AgentOrTeamSummary(
        id=row.key,
        name=newest.version.name,
        owner=row.owner.name,
        newest_version=newest.version.number,
        published_version=published.version.number if published else None,
        archived=row.archived,
        updated_at=row.updated_at,
        definition=newest.definition,
        published=published and published.definition,
    )


def _detail(row: Flow) -> AgentOrTeamDetail:
    return AgentOrTeamDetail(**dict(_summary(row)), missing=list(needs_of(row, [])))
