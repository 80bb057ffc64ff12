"""Finds runs as one person may see them."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from flowstudio.database.prepared import prepared
from flowstudio.engine.core.execution import TOP, scope_key
from flowstudio.runs.models import Run, RunPart
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


class RunVisibility(NamedTuple):
    """People with the same visibility see the same runs, and the same of each."""

    workspace_id: int
    starter_id: int | None  # for someone who sees only their own runs, without their state

    @property
    def sees_state(self) -> bool:
        return self.starter_id is None


def visibility_of(person: User) -> RunVisibility:
    return RunVisibility(person.workspace_id, None if may(person, Permission.READ_RUNS) else person.id)


def visible_runs(person: User) -> QuerySet[Run]:
    return _visible(*visibility_of(person))


def find_run(person: User, run_id: UUID, permission: Permission) -> Run:
    run = _one(_with_id(*visibility_of(person), run_id))
    require(person, permission)
    return run


def find_with_state(visibility: RunVisibility, run_id: UUID) -> tuple[Run, str]:
    """In one query, so that the state is the one that goes with the run's `seq`."""
    run = _one(_with_state(*visibility, run_id))
    return run, vars(run)["state"]


def _visible(workspace_id: int, starter_id: int | None) -> QuerySet[Run]:
    runs = Run.objects.filter(workspace_id=workspace_id)
    return runs if starter_id is None else runs.filter(starter_id=starter_id)


@prepared
def _with_id(workspace_id: int, starter_id: int | None, run_id: UUID) -> QuerySet[Run]:
    return _visible(workspace_id, starter_id).filter(id=run_id)


@prepared
def _with_state(workspace_id: int, starter_id: int | None, run_id: UUID) -> QuerySet[Run]:
    state = RunPart.objects.filter(run_id=OuterRef("id"), key=scope_key(TOP)).values("text")
    return _visible(workspace_id, starter_id).filter(id=run_id).annotate(state=Subquery(state))


def _one(runs: list[Run]) -> Run:
    if not runs:
        raise Problem(404, "There is no such run, or you may not see it.")
    return runs[0]
