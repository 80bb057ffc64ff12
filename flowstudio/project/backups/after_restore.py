"""Keeps a restored installation from repeating what it did after its backup was taken."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.batches.models import BatchRow
from flowstudio.checkpoints.guest_links import end_links
from flowstudio.checkpoints.models import GuestLink
from flowstudio.database.chunks import chunked
from flowstudio.project.backups.contents import Contents
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect
from flowstudio.runs.restored import able_to_go_on
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.models import Trigger
from flowstudio.workspaces.models import Workspace

_ROW_PROBLEM = "Not started: it was restored from a backup, and may have been started since that was taken."
_CHUNK_SIZE = 500


class RestoreSummary(NamedTuple):
    doubted_runs: int
    free_runs: int
    calls: int
    schedules: int
    batch_rows: int


def runs_advanced_since(backup: Contents, present: Contents) -> list[str]:
    """The backup's runs that have moved on in the present data, or are doubted there."""
    if not {"id", "seq", "doubted"} <= set(present.tables.get("runs_run", ())):
        return []  # a newer release's tables may differ
    runs = backup.columns("runs_run", "id", "seq")
    reached = {run: int(seq or 0) for run, seq in runs}
    return [
        str(run)
        for run, seq, doubted in present.columns("runs_run", "id", "seq", "doubted")
        if run in reached and (doubted or int(seq or 0) > reached[run])
    ]


@transaction.atomic
def prevent_repeats(
    taken_at: datetime, advanced: Sequence[str], *, ask_first: bool, is_move: bool = False
) -> RestoreSummary:
    """After a move, nothing has run since the backup, so schedules and batches go on as after any stop."""
    runs = able_to_go_on()  # a failed one too: it may have been retried since
    if ask_first:
        runs.update(doubted=True)
    for chunk in chunked(advanced, _CHUNK_SIZE):
        runs.filter(id__in=chunk).update(doubted=True)
    # A guest may have used their link since. An admin can send a new one.
    end_links(GuestLink.objects.filter(checkpoint__status="open", checkpoint__run__doubted=True))
    calls = OpenEffect.objects.filter(is_call=True)
    # As if it had been claimed before a crash: it is sent only if that is safe. A run that asks first
    # holds its calls by itself, except for one that a person has confirmed at a retry.
    calls.filter(claims=0).exclude(run__doubted=True, run__retry_of=None).update(claims=1)
    schedules, rows = (0, 0) if is_move else _skip_due_starts()
    details = {"takenAt": taken_at.isoformat(timespec="seconds"), "askFirst": ask_first}
    for workspace in Workspace.objects.order_by("id"):
        record(workspace.id, "backup.restored", workspace.name, actor=None, details=details)
    free = runs.filter(doubted=False, finished_at=None).count()
    return RestoreSummary(runs.filter(doubted=True).count(), free, calls.count(), schedules, rows)


def _skip_due_starts() -> tuple[int, int]:
    """Gives how many schedules and rows of batches were due."""
    now = clock.now()
    schedules = list(Trigger.objects.filter(next_at__lte=now))
    for schedule in schedules:
        schedule.next_at = next_tick(schedule.cron, schedule.timezone, now)
        schedule.save(update_fields=["next_at"])
    rows = BatchRow.objects.filter(input__isnull=False).update(input=None, problem=_ROW_PROBLEM)
    return len(schedules), rows
