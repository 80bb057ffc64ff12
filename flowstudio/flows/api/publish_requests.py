from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework.request import Request

from flowstudio.flows.access import require_on
from flowstudio.flows.approvals import actions
from flowstudio.flows.approvals.rule import eligible_approvers
from flowstudio.flows.breakage import broken_by
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow, PublishRequest
from flowstudio.flows.outline import Kind
from flowstudio.language.values import Json
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class PublishRequestQuery(PageQuery):
    open: bool | None = None
    kind: Kind | None = None
    subject: Name | None = None


class NewPublishRequest(Body):
    kind: Kind = "flow"
    subject: Name  # the id of the flow, agent or team
    version: int = Field(ge=1, lt=2**31)
    note: Text | None = None


class PublishDecision(Body):
    comment: Text | None = None


class PublishRequestSummary(Reply):
    id: UUID
    kind: Kind
    subject: str
    name: str
    version: int
    replaces: int | None
    note: str
    requested_by: str
    requested_at: datetime
    status: Literal["open", "approved", "declined", "withdrawn"]
    decided_by: str | None
    decided_at: datetime | None
    comment: str
    approvers: list[str]  # who may approve it now; empty once it is closed


class PublishRequestDetail(PublishRequestSummary):
    before: Json  # the definition that it replaces, or null
    after: Json


class ApprovedRequest(PublishRequestSummary):
    breaks: list[str]  # as for a publish


@endpoint("GET", "publish-requests/", operation_id="publish_requests_list")
def list_requests(request: Request, actor: User, query: PublishRequestQuery) -> Page[PublishRequestSummary]:
    require(actor, Permission.READ_FLOWS)
    wanted = {"flow__kind": query.kind, "flow__key": query.subject}
    rows = _requests(actor).filter(**{key: value for key, value in wanted.items() if value})
    if query.open is not None:
        rows = rows.filter(status="open") if query.open else rows.exclude(status="open")
    return paginate(request, query, rows, ["-requested_at", "id"], _summary)


@endpoint("POST", "publish-requests/", 201)
def request_publish(actor: User, body: NewPublishRequest) -> PublishRequestSummary:
    """422, with `faults`, if that version has errors."""
    require(actor, Permission.EDIT_FLOWS)
    flow = get_object_or_404(Flow.of_any_kind, workspace=actor.workspace, kind=body.kind, key=body.subject)
    return _summary(actions.request_publish(flow, body.version, body.note or "", actor=actor))


@endpoint("GET", "publish-requests/<uuid:id>/")
def get_request(actor: User, id: UUID) -> PublishRequestDetail:
    asked = _find(actor, id, Permission.READ_FLOWS)
    before = stored(asked.replaces_id).definition if asked.replaces_id else None
    after = stored(asked.version_id).definition
    return PublishRequestDetail(**dict(_summary(asked)), before=before, after=after)


@endpoint("POST", "publish-requests/<uuid:id>/approve/")
def approve_request(actor: User, id: UUID, body: PublishDecision) -> ApprovedRequest:
    """Publishes the version."""
    asked = _find(actor, id, Permission.EDIT_FLOWS)
    actions.approve(asked, body.comment or "", actor=actor)
    return ApprovedRequest(**dict(_summary(asked)), breaks=broken_by(asked.flow))


@endpoint("POST", "publish-requests/<uuid:id>/decline/")
def decline_request(actor: User, id: UUID, body: PublishDecision) -> PublishRequestSummary:
    """From whoever asked, it withdraws the request."""
    asked = _find(actor, id, Permission.EDIT_FLOWS)
    actions.decline(asked, body.comment or "", actor=actor)
    return _summary(asked)


def _requests(person: User) -> QuerySet[PublishRequest]:
    ours = PublishRequest.objects.filter(flow__workspace_id=person.workspace_id)
    related = ours.select_related("flow", "version", "replaces", "requester", "decider")
    return related.defer("version__text", "replaces__text")


def _find(person: User, request_id: UUID, permission: Permission) -> PublishRequest:
    asked = get_object_or_404(_requests(person), id=request_id)
    require_on(person, asked.flow, permission)
    return asked


def _summary(asked: PublishRequest) -> PublishRequestSummary:
    number = asked.version.number
    approvers = eligible_approvers(asked.flow, number, asked.requester) if asked.status == "open" else []
    return PublishRequestSummary.of(
        asked,
        kind=asked.flow.kind,
        subject=asked.flow.key,
        name=asked.version.name,
        version=number,
        replaces=asked.replaces.number if asked.replaces else None,
        requested_by=asked.requester.name,
        decided_by=asked.decider.name if asked.decider else None,
        approvers=[approver.name for approver in approvers],
    )
