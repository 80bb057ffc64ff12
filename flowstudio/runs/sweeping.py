"""Finds the runs that are owed work, and moves the due times that say so."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from flowstudio.engine.effects import CANCELLABLE
from flowstudio.runs import clock
from flowstudio.runs.driving import LEASE_MS
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.runner import writing

_BATCH = 200
_POSTPONE_MS = 10_000
_SOONEST = (
    "SELECT run_id, due_at FROM runs_openeffect "
    "WHERE due_at IS NOT NULL AND (%s OR NOT is_call) ORDER BY due_at LIMIT %s"
)


class Owed(NamedTuple):
    runs: list[UUID]
    next_due: int | None


def sweep(*, busy: Collection[UUID] = (), with_calls: bool = True) -> Owed:
    """In plain SQL, because it follows nearly every commit."""
    now, runs, passed_over = clock.now(), dict[UUID, None](), set(busy)
    with connection.cursor() as cursor:
        cursor.execute(_SOONEST, [with_calls, _BATCH + len(busy)])
        soonest = cursor.fetchall()
    for stored, due in soonest:
        if due > now:
            return Owed(list(runs), due)
        if (run_id := UUID(str(stored))) not in passed_over:
            runs[run_id] = None
    return Owed(list(runs), None)


def renew(row_ids: Collection[int]) -> list[int]:
    """Gives those of them that were stopped and should be cancelled."""
    rows = OpenEffect.objects.filter(id__in=row_ids)
    with writing():
        rows.update(due_at=clock.now() + LEASE_MS)
    return list(rows.filter(stopped=True, kind__in=CANCELLABLE).values_list("id", flat=True))


def postpone(run_id: UUID) -> None:
    """For a run that cannot be driven, so that it does not hold up the sweep."""
    now = clock.now()
    with writing():
        OpenEffect.objects.filter(run_id=run_id, due_at__lte=now).update(due_at=now + _POSTPONE_MS)
