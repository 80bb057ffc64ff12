"""Who may change a flow and see its requests, beyond what their role allows.

A flow with editor groups is closed to the other authors, but for its owner. The limit follows calls both
ways: a run holds the steps of the flows that it calls, and what a flow uses decides what it does.
Viewer groups see a flow's register and its requests as the requesters do, whatever their role.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, Left, StrIndex, Substr
from django.db.models.lookups import GreaterThan

from flowstudio.flows.catalog import flows_by_ref, published_reach, stored
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import Ref
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User

_BEFORE_CALLED_FLOWS = '{"flows":{'  # how a run's `pins` begin


def sees_every_flow(person: User) -> bool:
    """Admins and auditors do, whatever a flow's groups."""
    return may(person, Permission.READ_AUDIT)


def closed_flows(person_id: int) -> QuerySet[Flow]:
    """Those that have editor groups, and that this person neither owns nor is an editor of."""
    editors = Flow.editor_groups.through.objects
    theirs = editors.filter(group__people__id=person_id).values("flow")
    limited = Flow.objects.filter(id__in=editors.values("flow"))
    return limited.exclude(owner_id=person_id).exclude(id__in=theirs)


def viewed_flows(person_id: int) -> QuerySet[Any, int]:
    """The ids of those that have this person in a viewer group."""
    viewers = Flow.viewer_groups.through.objects.filter(group__people__id=person_id)
    return viewers.values_list("flow", flat=True)


def is_viewer(person: User, flow_id: int) -> bool:
    return viewed_flows(person.id).filter(flow=flow_id).exists()


def is_open_run(person_id: int) -> Q:
    """For rows with a run's `flow` and `pins`: neither its flow nor one that it can call is closed."""
    closed, pins = closed_flows(person_id), OuterRef("pins")
    called = Substr(Left(pins, StrIndex(pins, Value("}"))), len(_BEFORE_CALLED_FLOWS) + 1)
    key = Concat(Value('"'), "key", Value('":'), output_field=TextField())
    calls_closed = closed.filter(GreaterThan(StrIndex(called, key), 0), workspace=OuterRef("flow__workspace"))
    return ~Q(flow__in=closed.values("id")) & (Q(pins={"flows": {}}) | ~Q(Exists(calls_closed)))


def may_on(person: User, flow: Flow, permission: Permission) -> bool:
    """As `may`, for one flow."""
    return may(person, permission) and not (is_bound(person, permission) and _is_closed(person, flow))


def require_on(person: User, flow: Flow, permission: Permission) -> None:
    require(person, permission)
    if not may_on(person, flow, permission):
        verb = "see this flow's runs" if permission == Permission.READ_RUNS else "change this flow"
        raise Problem(403, f"Only {_editors(flow)} may {verb}.")


def is_bound(person: User, permission: Permission) -> bool:
    """Whether editor groups limit where this person has the permission."""
    if permission == Permission.READ_RUNS:
        return not sees_every_flow(person)
    changes = permission in (Permission.EDIT_FLOWS, Permission.MANAGE_RUNS)
    return changes and not may(person, Permission.MANAGE_WORKSPACE)


def why_not_to_run(person: User, flow: Flow, version: FlowVersion) -> str | None:
    """For a version that is not the published one, which could pass on whatever a closed flow gives it."""
    if not is_bound(person, Permission.EDIT_FLOWS):
        return None
    reached = published_reach(flow.workspace_id, stored(version.id).uses)
    for other in (flow, *flows_by_ref(flow.workspace_id, reached).values()):
        if _is_closed(person, other):
            verb = "change it" if other == flow else "use it in another flow"
            return f"“{other.newest.name}” is limited: only {_editors(other)} may {verb}."
    return None


def why_not_to_publish(person: User, flow: Flow, version: FlowVersion) -> str | None:
    """For flows, agents and teams. Publishing one changes every published flow that uses it."""
    if not is_bound(person, Permission.EDIT_FLOWS):
        return None
    if reason := why_not_to_run(person, flow, version):
        return reason
    for user in closed_flows(person.id).filter(workspace_id=flow.workspace_id, archived=False).order_by("id"):
        uses = stored(user.published_id).uses if user.published_id else frozenset()
        if Ref(flow.kind, flow.key) in published_reach(flow.workspace_id, uses):
            return f"“{user.newest.name}” uses this {flow.kind}, so only {_editors(user)} may publish it."
    return None


def require_all_runs(person: User, flow: Flow) -> None:
    """Before showing more of a flow's runs: nobody passes on what is hidden from themselves."""
    if not is_bound(person, Permission.READ_RUNS):
        return
    hidden = flow.runs.exclude(is_open_run(person.id))
    if (flow.published and why_not_to_run(person, flow, flow.published)) or hidden.exists():
        raise Problem(403, "This flow has run one that is closed to you, so only an admin may do this.")


def group_names(flow: Flow) -> dict[str, list[str]]:
    return {
        "viewer_groups": sorted(group.name for group in flow.viewer_groups.all()),
        "editor_groups": sorted(group.name for group in flow.editor_groups.all()),
    }


def _is_closed(person: User, flow: Flow) -> bool:
    return closed_flows(person.id).filter(id=flow.id).exists()


def _editors(flow: Flow) -> str:
    return f"{flow.owner.name}, admins and authors in {' or '.join(group_names(flow)['editor_groups'])}"
