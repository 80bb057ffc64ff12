"""Finds runs as one person may see them."""

from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from flowstudio.engine.execution import TOP, scope_key
from flowstudio.runs.models import Run, RunPart
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


def visible_runs(person: User) -> QuerySet[Run]:
    runs = Run.objects.filter(workspace_id=person.workspace_id)
    return runs if may(person, Permission.READ_RUNS) else runs.filter(starter=person)


def find_run(person: User, run_id: UUID, permission: Permission) -> Run:
    run = _one(visible_runs(person), run_id)
    require(person, permission)
    return run


def find_with_state(person: User, run_id: UUID) -> tuple[Run, str]:
    """In one query, so that the state is the one that goes with the run's `seq`."""
    state = RunPart.objects.filter(run_id=OuterRef("id"), key=scope_key(TOP)).values("text")
    run = _one(visible_runs(person).annotate(state=Subquery(state)), run_id)
    return run, vars(run)["state"]


def _one(runs: QuerySet[Run], run_id: UUID) -> Run:
    try:
        return runs.get(id=run_id)
    except Run.DoesNotExist:
        raise Problem(404, "There is no such run, or you may not see it.") from None
