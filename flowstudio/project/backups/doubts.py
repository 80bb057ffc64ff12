"""After a restore: the installation went on after its backup, so what was due then may have been done."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.batches.models import BatchRow
from flowstudio.database.chunks import chunked
from flowstudio.project.backups.contents import Contents
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect, Run
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.models import Trigger
from flowstudio.workspaces.models import Workspace

_ROW_STOPPED = "Not started: it was restored from a backup, and may have been started since that was taken."
_IDS_A_QUERY = 500


class Doubts(NamedTuple):
    doubted_runs: int
    free_runs: int
    calls: int
    schedules: int
    batch_rows: int


def runs_gone_further(backup: Contents, present: Contents) -> list[str]:
    """The backup's unfinished runs that have moved on in the present data, or are doubted there."""
    if not {"id", "seq", "doubted"} <= set(present.tables.get("runs_run", ())):
        return []  # a newer release's tables may differ
    runs = backup.columns("runs_run", "id", "seq", "finished_at")
    reached = {run: int(seq or 0) for run, seq, finished_at in runs if finished_at is None}
    return [
        str(run)
        for run, seq, doubted in present.columns("runs_run", "id", "seq", "doubted")
        if run in reached and (doubted or int(seq or 0) > reached[run])
    ]


@transaction.atomic
def raise_doubts(taken_at: datetime, gone_further: Sequence[str], *, ask_first: bool) -> Doubts:
    now, unfinished = clock.now(), Run.objects.filter(finished_at=None)
    if ask_first:
        unfinished.update(doubted=True)
    for lot in chunked(gone_further, _IDS_A_QUERY):
        Run.objects.filter(id__in=lot).update(doubted=True)
    calls = OpenEffect.objects.filter(is_call=True)
    # As if it had been claimed before a crash: it is sent only if that is safe.
    calls.filter(claims=0).update(claims=1)
    schedules = list(Trigger.objects.filter(next_at__lte=now))
    for schedule in schedules:
        schedule.next_at = next_tick(schedule.cron, schedule.timezone, now)
        schedule.save(update_fields=["next_at"])
    rows = BatchRow.objects.filter(input__isnull=False).update(input=None, problem=_ROW_STOPPED)
    details = {"takenAt": taken_at.isoformat(timespec="seconds"), "askFirst": ask_first}
    for workspace in Workspace.objects.order_by("id"):
        record(workspace.id, "backup.restored", workspace.name, actor=None, details=details)
    doubted = unfinished.filter(doubted=True).count()
    return Doubts(doubted, unfinished.count() - doubted, calls.count(), len(schedules), rows)
