"""Who may start a flow. A limit binds admins and authors too, but not a flow that calls this one."""

from django.db.models import Q, QuerySet

from flowstudio.flows.access import why_not_to_run
from flowstudio.flows.approvals.rule import refuse_unpublished_run
from flowstudio.flows.catalog import stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, StartLimit
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


def require_start(person: User, flow: Flow, version: int | None = None) -> None:
    """For every way of starting: the form, the API, and a trigger on behalf of whoever set it up."""
    require(person, Permission.START_FLOWS)
    if not is_within_limit(person, flow):
        raise _refusal(flow)
    if version and not (flow.published_id and stored(flow.published_id).version.number == version):
        require(person, Permission.EDIT_FLOWS)
        refuse_unpublished_run(person)
        if reason := why_not_to_run(person, flow, stored(version_id_of(flow, version)).version):
            raise Problem(403, reason)


def require_retry(person: User, flow: Flow, version: int, starter: User | None) -> None:
    """A run that failed before a limit or the rule was set does not get round it by being retried."""
    if not any(is_within_limit(user, flow) for user in (person, starter) if user):
        raise _refusal(flow)
    if version not in flow.ever_published():
        refuse_unpublished_run(person)


def is_within_limit(person: User, flow: Flow) -> bool:
    if flow.start_limit == StartLimit.GROUPS:
        return any(group.name in person.group_names for group in flow.start_groups.all())
    return flow.start_limit == StartLimit.ANYONE


def within_limit(person: User, flows: QuerySet[Flow]) -> QuerySet[Flow]:
    theirs = Flow.start_groups.through.objects.filter(group__people=person).values("flow")
    return flows.filter(Q(start_limit=StartLimit.ANYONE) | Q(start_limit=StartLimit.GROUPS, id__in=theirs))


def _refusal(flow: Flow) -> Problem:
    if flow.start_limit == StartLimit.FLOWS:
        return Problem(403, "This flow runs only as a step of other flows. It cannot be started by itself.")
    groups = " or ".join(sorted(group.name for group in flow.start_groups.all()))
    if not groups:
        return Problem(403, "Nobody may start this flow until its owner chooses who may.")
    return Problem(403, f"Only people in {groups} may start this flow.")
