"""Finds the runs that are owed work. In plain SQL, and by index alone, however many runs are waiting."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from flowstudio.database.transactions import writing
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.worker.lanes import LANE_LENGTH, Lane

SWEEP_MS = 1_000  # the longest between sweeps, and so the delay of work that no message told of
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


class Owed(NamedTuple):
    lanes: dict[Lane, list[UUID]]  # the longest overdue first
    behind: set[Lane]  # those that may be owed more than this
    next_due: int | None


def sweep() -> Owed:
    now, lanes = clock.now(), dict[Lane, list[UUID]]()
    due = _rows(_DUE, now, LANE_LENGTH)
    if len(due) == LANE_LENGTH:  # a backlog, behind which other flows may be waiting
        due = [
            (*lane, run_id)
            for lane in _rows(_FLOWS, now)
            for (run_id,) in _rows(_DUE_IN_LANE, *lane, now, LANE_LENGTH)
        ]
    for flow_id, is_call, run_id in due:
        lanes.setdefault(Lane(flow_id, bool(is_call)), []).append(UUID(str(run_id)))
    behind = {lane for lane, runs in lanes.items() if len(runs) == LANE_LENGTH}
    return Owed(lanes, behind, _rows(_NEXT_DUE, now)[0][0])


def postpone(run_id: UUID) -> None:
    """For a run that cannot be driven, so that it does not hold up the sweep."""
    now = clock.now()
    with writing():
        OpenEffect.objects.filter(run_id=run_id, due_at__lte=now).update(due_at=now + _POSTPONE_MS)


def _rows(query: str, *values: int) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())
