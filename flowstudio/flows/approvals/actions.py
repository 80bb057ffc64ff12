"""Asking to publish, and deciding. The flow's lock puts these and its saves in one order."""

from django.db import transaction
from django.utils.timezone import now

from flowstudio.flows.actions import (
    audit_request,
    close_request,
    lock_flow,
    publish,
    require_publishable,
    require_publisher,
    withdraw_open_request,
)
from flowstudio.flows.approvals.rule import eligible_approvers
from flowstudio.flows.catalog import stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, PublishRequest
from flowstudio.mail.outbox import link, queue
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def request_publish(flow: Flow, number: int, note: str, *, actor: User) -> PublishRequest:
    """It takes the place of an open request for the same flow."""
    if not actor.workspace.second_person_publishes:
        raise Problem(409, "This workspace needs no second person. Publish it yourself.")
    version = stored(version_id_of(flow, number)).version
    require_publisher(actor, flow, version)
    require_publishable(flow, version)
    with transaction.atomic():
        flow = lock_flow(flow)
        if flow.published_id == version.id:
            raise Problem(409, f"Version {number} is published already.")
        withdraw_open_request(flow, f"Replaced by a request for version {number}.", actor)
        request = flow.publish_requests.create(
            version=version, replaces_id=flow.published_id, note=note, requester=actor, requested_at=now()
        )
        for person in eligible_approvers(flow, number, actor):
            _notify(person, request, f"{actor.shown_name} asks you to approve", note)
        audit_request(request, "requested", note, actor)
    return request


@transaction.atomic
def approve(request: PublishRequest, comment: str, *, actor: User) -> None:
    flow, number = _lock_open_request(request), request.version.number
    require_publisher(actor, flow, request.version)
    if actor not in eligible_approvers(flow, number, request.requester):
        part = "asked for this" if actor == request.requester else "saved one of the unpublished versions"
        raise Problem(403, f"You {part}, so someone else has to approve it.")
    # Checked before the first record, which locks the workspace's audit chain.
    require_publishable(flow, request.version)
    _notify(request.requester, request, f"{actor.shown_name} approved and published", comment)
    close_request(request, "approved", comment, actor)
    publish(flow, number, actor=actor, requester=request.requester)


@transaction.atomic
def decline(request: PublishRequest, comment: str, *, actor: User) -> None:
    """Any of its editors may, since saying no publishes nothing. From whoever asked, it is a withdrawal."""
    _lock_open_request(request)
    if actor == request.requester:
        close_request(request, "withdrawn", comment, actor)
    else:
        _notify(request.requester, request, f"{actor.shown_name} declined to publish", comment)
        close_request(request, "declined", comment, actor)


def _lock_open_request(request: PublishRequest) -> Flow:
    flow = lock_flow(request.flow)
    request.refresh_from_db(fields=["status"])
    if request.status != "open":
        raise Problem(409, f"This request has already been {request.status}.")
    return flow


def _notify(person: User, request: PublishRequest, what: str, remark: str) -> None:
    if person.is_active:
        subject = f"{what} version {request.version.number} of “{request.version.name}”"
        queue(person.email, subject, "\n\n".join(filter(None, [f"{subject}.", link("/approvals/"), remark])))
