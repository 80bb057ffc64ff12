"""Finds flows and versions as one person may see them."""

from uuid import UUID

from django.db.models import QuerySet

from flowstudio.flows.models import Flow
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


def visible_flows(person: User) -> QuerySet[Flow]:
    flows = Flow.objects.filter(workspace_id=person.workspace_id)
    return flows if may(person, Permission.READ_FLOWS) else flows.filter(published__isnull=False)


def find_flow(person: User, key: str, permission: Permission) -> Flow:
    try:
        flow = visible_flows(person).get(key=key)
    except Flow.DoesNotExist:
        raise Problem(404, "There is no such flow, or you may not see it.") from None
    require(person, permission)
    return flow


def version_id_of(flow: Flow, number: int) -> UUID:
    version_id = flow.versions.filter(number=number).values_list("id", flat=True).first()
    if version_id is None:
        raise Problem(404, f"This {flow.kind} has no version {number}.")
    return version_id
