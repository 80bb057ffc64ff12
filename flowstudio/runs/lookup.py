"""Finds runs as one person may see them.

A run is seen from inside, with its state and events, or from outside, as a request: by its starter, and by
its flow's viewers. `flows/access.py` has the rules on groups.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When

from flowstudio.database.prepared import prepared
from flowstudio.engine.core.execution import TOP, scope_key
from flowstudio.flows.access import is_bound, is_open_run, viewed_flows
from flowstudio.flows.models import FlowVersion
from flowstudio.runs.models import Run, RunPart
from flowstudio.runs.sent_input import first_events
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User


class RunVisibility(NamedTuple):
    """People with the same visibility see the same runs, and the same of each."""

    workspace_id: int
    person_id: int | None  # None for those who see every run from inside
    reads_runs: bool  # by their role


def visibility_of(person: User) -> RunVisibility:
    own = person.id if is_bound(person, Permission.READ_RUNS) else None
    return RunVisibility(person.workspace_id, own, may(person, Permission.READ_RUNS))


def visible_runs(person: User) -> QuerySet[Run]:
    return Run.objects.filter(seen_by(person), workspace_id=person.workspace_id)


def seen_by(person: User) -> Q:
    """For rows with a run's `flow`, `pins` and `starter`."""
    # Given as a list, so that someone who views no flow is served by the index of starters.
    return _seen(visibility_of(person), list(viewed_flows(person.id)))


def inside_runs(person: User) -> QuerySet[Run]:
    runs = Run.objects.filter(workspace_id=person.workspace_id)
    if not may(person, Permission.READ_RUNS):
        return runs.none()
    return runs.filter(is_open_run(person.id)) if is_bound(person, Permission.READ_RUNS) else runs


def ids_seen_inside(person: User, runs: Sequence[Run]) -> set[UUID]:
    """`runs` are of the person's workspace."""
    ids = {run.id for run in runs}
    if not is_bound(person, Permission.READ_RUNS):
        return ids
    return set(inside_runs(person).filter(id__in=ids).values_list("id", flat=True))


def sees_inside(person: User, run: Run) -> bool:
    return bool(ids_seen_inside(person, [run]))


def find_run(person: User, run_id: UUID, permission: Permission) -> Run:
    run = _only(_with_id(visibility_of(person), run_id))
    require(person, permission)
    if is_bound(person, permission) and not _is_open(person.id, run_id):
        raise Problem(403, f"You may not {permission.value} here. Only the flow's editors and admins may.")
    return run


def find_with_state(visibility: RunVisibility, run_id: UUID) -> tuple[Run, str | None]:
    """In one query, so that the state is the one that goes with the run's `seq`. From outside it is None."""
    run = _only(_with_state(visibility, run_id))
    return run, vars(run).get("state")


def shows_inside(visibility: RunVisibility, run_id: UUID) -> bool:
    """For a run that is known to be of its workspace."""
    _, person_id, reads_runs = visibility
    return person_id is None or (reads_runs and bool(_is_open(person_id, run_id)))


def _seen(visibility: tuple[int, int | None, bool], viewed: Iterable[int] | None = None) -> Q:
    _, person_id, reads_runs = visibility
    if person_id is None:
        return Q()
    from_outside = Q(starter_id=person_id) | Q(flow__in=viewed_flows(person_id) if viewed is None else viewed)
    return from_outside | is_open_run(person_id) if reads_runs else from_outside


def _visible(visibility: tuple[int, int | None, bool], run_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(_seen(visibility), workspace_id=visibility[0], id=run_id)


_with_id = prepared(_visible)


@prepared
def _with_state(visibility: tuple[int, int | None, bool], run_id: UUID) -> QuerySet[Run]:
    _, person_id, reads_runs = visibility
    runs = _visible(visibility, run_id).annotate(first_events=first_events())
    state = Subquery(RunPart.objects.filter(run_id=OuterRef("id"), key=scope_key(TOP)).values("text"))
    if person_id is None:
        return runs.annotate(state=state)
    return runs.annotate(state=Case(When(is_open_run(person_id), then=state))) if reads_runs else runs


@prepared
def _is_open(person_id: int, run_id: UUID) -> QuerySet[Run, UUID]:
    return Run.objects.filter(is_open_run(person_id), id=run_id).values_list("id", flat=True)


def _only(runs: list[Run]) -> Run:
    if not runs:
        raise Problem(404, "There is no such run, or you may not see it.")
    return runs[0]


def version_id_in(run: Run, called_flow: str | None) -> UUID:
    """The run's version of a flow that it calls, or for None of its own flow."""
    if called_flow is None:
        return run.version_id
    versions = FlowVersion.objects.filter(flow__workspace_id=run.workspace_id, flow__kind="flow")
    return versions.values_list("id", flat=True).get(
        flow__key=called_flow, number=run.pins["flows"][called_flow]
    )
