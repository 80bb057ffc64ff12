"""Finds flows and versions as one person may see them."""

from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database.prepared import prepared
from flowstudio.flows.access import require_on
from flowstudio.flows.models import Flow
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


def visible_flows(person: User) -> QuerySet[Flow]:
    return _visible(person.workspace_id, may(person, Permission.READ_FLOWS))


def find_flow(person: User, key: str, permission: Permission) -> Flow:
    for flow in _with_key(person.workspace_id, may(person, Permission.READ_FLOWS), key):
        require_on(person, flow, permission)
        return flow
    raise Problem(404, "There is no such flow, or you may not see it.")


def _visible(workspace_id: int, with_drafts: bool) -> QuerySet[Flow]:
    flows = Flow.objects.filter(workspace_id=workspace_id)
    return flows if with_drafts else flows.filter(published__isnull=False)


@prepared
def _with_key(workspace_id: int, with_drafts: bool, key: str) -> QuerySet[Flow]:
    return _visible(workspace_id, with_drafts).filter(key=key)


def version_id_of(flow: Flow, number: int) -> UUID:
    version_id = flow.versions.filter(number=number).values_list("id", flat=True).first()
    if version_id is None:
        raise Problem(404, f"This {flow.kind} has no version {number}.")
    return version_id
