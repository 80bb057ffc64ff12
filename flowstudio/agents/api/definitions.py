"""Agents and teams are saved, read and published by the calls that flows have."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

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
    show_version,
)
from flowstudio.flows.catalog import faults_of, stored
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.needs import needs_of
from flowstudio.language.faults import Fault
from flowstudio.language.values import Json
from flowstudio.runs.api import WaitQuery, created
from flowstudio.runs.shapes import RunDetail
from flowstudio.text.search import holding
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.endpoints import IDEMPOTENCY_KEY, Decorator, Method, endpoint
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


def _for_both_kinds(
    method: Method, address: str, status: int = 200, name: str = "", **options: Any
) -> Decorator:
    """Serves a function under agents/ and teams/, and gives it the `kind`. `name` ends the operation's id."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for kind in ("agent", "team"):
            named = options | {"fixed": {"kind": kind}, "operation_id": name and f"{kind}s_{name}"}
            endpoint(method, f"{kind}s/{address}", status, **named)(function)
        return function

    return decorate


@_for_both_kinds("GET", "", name="list")
def list_all(request: Request, actor: User, kind: str, query: FlowQuery) -> Page[AgentOrTeamSummary]:
    require(actor, Permission.READ_FLOWS)
    rows = _rows(actor, kind).filter(holding(query.q, "newest__folded_words"), archived=query.archived)
    return paginate(request, query, rows, ["-updated_at", "-id"], _summary)


@_for_both_kinds("POST", "", 201)
def create(actor: User, kind: str, body: NewFlow) -> AgentOrTeamVersion:
    """Kept even with faults. Its id is `definition.id`."""
    require(actor, Permission.EDIT_FLOWS)
    return _saved(actions.create_flow(actor, body.definition, body.note or "", actor=actor, kind=kind).newest)


@_for_both_kinds("GET", "<str:id>/")
def get(actor: User, kind: str, id: str) -> AgentOrTeamDetail:
    return _detail(_find(actor, kind, id, Permission.READ_FLOWS))


@_for_both_kinds("PATCH", "<str:id>/")
def change(actor: User, kind: str, id: str, body: FlowChange) -> AgentOrTeamDetail:
    """Archiving takes it off the list. The flows that use it carry on."""
    actions.set_archived(_find(actor, kind, id, Permission.EDIT_FLOWS), body.archived, actor=actor)
    return _detail(_find(actor, kind, id, Permission.EDIT_FLOWS))


@_for_both_kinds("GET", "<str:id>/versions/", name="versions_list")
def list_versions(
    request: Request, actor: User, kind: str, id: str, query: PageQuery
) -> Page[VersionSummary]:
    return page_of_versions(request, query, _find(actor, kind, id, Permission.READ_FLOWS))


@_for_both_kinds("POST", "<str:id>/versions/", 201)
def save_version(actor: User, kind: str, id: str, body: NewVersion) -> AgentOrTeamVersion:
    """Kept even with faults. 409, with `newestVersion`, if `baseVersion` is not the newest."""
    row = _find(actor, kind, id, Permission.EDIT_FLOWS)
    return _saved(actions.save_version(row, body.definition, body.base_version, body.note or "", actor=actor))


@_for_both_kinds("GET", "<str:id>/versions/<int:number>/")
def get_version(actor: User, kind: str, id: str, number: int) -> Version:
    return show_version(_find(actor, kind, id, Permission.READ_FLOWS), number)


@_for_both_kinds("GET", "<str:id>/publish/")
def get_publish_preview(actor: User, kind: str, id: str, query: VersionQuery) -> PublishPreview:
    """What publishing that version would do. Nothing changes."""
    return preview_publish(_find(actor, kind, id, Permission.READ_FLOWS), query.version)


@_for_both_kinds("POST", "<str:id>/publish/")
def publish(actor: User, kind: str, id: str, body: NewPublication) -> Publication:
    """422, with `faults`, if it has errors. Runs that start from now on use it."""
    return published(_find(actor, kind, id, Permission.EDIT_FLOWS), body, actor=actor)


@_for_both_kinds("POST", "<str:id>/try/", 201, returns=RunDetail, parameters=[IDEMPOTENCY_KEY])
def start_trial(request: Request, actor: User, kind: str, id: str, query: WaitQuery, body: Trial) -> Response:
    """Starts a real run with one step, named “try”. With no `version`, of the newest."""
    row = _find(actor, kind, id, Permission.EDIT_FLOWS)
    key = request.headers.get("Idempotency-Key")
    run = try_out(row, body.version, body.prompt, body.attachments, actor=actor, idempotency_key=key)
    return created(request, actor, run, query.wait)


def _rows(person: User, kind: str) -> QuerySet[Flow]:
    return Flow.of_any_kind.filter(workspace_id=person.workspace_id, kind=kind).select_related("owner")


def _find(person: User, kind: str, key: str, permission: Permission) -> Flow:
    require(person, permission)
    if row := _rows(person, kind).filter(key=key).first():
        return row
    raise Problem(404, f"There is no such {kind}.")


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
