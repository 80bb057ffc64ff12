"""Finds the runs that have due work. In plain SQL, and by index alone, however many runs are waiting."""

from typing import NamedTuple
from uuid import UUID

from flowstudio.database import sql
from flowstudio.database.transactions import writing
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.worker.lanes import LANE_LENGTH, Lane

SWEEP_MS = 1_000  # the longest between sweeps, and so the delay of work that no message announced
_POSTPONE_MS = 10_000
_DUE = "SELECT flow_id, is_call, run_id FROM runs_openeffect WHERE due_at <= %s ORDER BY due_at LIMIT %s"
_NEXT_DUE = "SELECT MIN(due_at) FROM runs_openeffect WHERE due_at > %s"
# Hops through the index from flow to flow, so that its cost does not depend on how many runs each has.
_FLOWS = """
WITH RECURSIVE flows (found) AS (
    SELECT MIN(flow_id) FROM runs_openeffect WHERE due_at IS NOT NULL
    UNION ALL
    SELECT (SELECT MIN(flow_id) FROM runs_openeffect WHERE due_at IS NOT NULL AND flow_id > found)
    FROM flows WHERE found IS NOT NULL
)
SELECT found, calls FROM flows CROSS JOIN (SELECT FALSE AS calls UNION ALL SELECT TRUE) AS kinds
WHERE (
    SELECT MIN(due_at) FROM runs_openeffect WHERE flow_id = found AND is_call = calls AND due_at IS NOT NULL
) <= %s
"""
_DUE_IN_LANE = (
    "SELECT run_id FROM runs_openeffect "
    "WHERE flow_id = %s AND is_call = %s AND due_at <= %s ORDER BY due_at LIMIT %s"
)


class DueWork(NamedTuple):
    lanes: dict[Lane, list[UUID]]  # the longest overdue first
    backlogged: set[Lane]  # the lanes for which the database may have more
    next_due: int | None


def sweep() -> DueWork:
    now = clock.now()
    lanes: dict[Lane, list[UUID]] = {}
    due = sql.fetch(_DUE, now, LANE_LENGTH)
    if len(due) == LANE_LENGTH:  # a backlog, behind which other flows may be waiting
        due = [
            (*lane, run_id)
            for lane in sql.fetch(_FLOWS, now)
            for (run_id,) in sql.fetch(_DUE_IN_LANE, *lane, now, LANE_LENGTH)
        ]
    for flow_id, is_call, run_id in due:
        lanes.setdefault(Lane(flow_id, bool(is_call)), []).append(UUID(str(run_id)))
    backlogged = {lane for lane, runs in lanes.items() if len(runs) == LANE_LENGTH}
    return DueWork(lanes, backlogged, sql.fetch(_NEXT_DUE, now)[0][0])


def postpone(run_id: UUID) -> None:
    """For a run that cannot be driven, so that it does not hold up the sweep."""
    now = clock.now()
    with writing():
        OpenEffect.objects.filter(run_id=run_id, due_at__lte=now).update(due_at=now + _POSTPONE_MS)
