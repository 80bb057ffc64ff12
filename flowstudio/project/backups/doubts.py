"""After a restore: the installation went on after its backup, so what was due then may have been done."""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max

from flowstudio.audit.actions import record
from flowstudio.batches.models import BatchRow
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect, Restoration, Run
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.models import Trigger
from flowstudio.workspaces.models import Workspace

_ROW_STOPPED = "Not started: it was restored from a backup, and may have been started since that was taken."


class Doubts(NamedTuple):
    unfinished_runs: int
    calls: int
    schedules: int
    batch_rows: int


@transaction.atomic
def raise_doubts(taken_at: datetime, *, ask_first: bool) -> Doubts:
    now, unfinished = clock.now(), Run.objects.filter(finished_at=None)
    if ask_first and (newest := unfinished.aggregate(at=Max("started_at"))["at"]):
        Restoration.objects.create(doubts_runs_up_to=newest)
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
    return Doubts(unfinished.count(), calls.count(), len(schedules), rows)
