"""Runs that came back from a backup, and may have gone further before they were lost."""

from functools import cache

from django.db.models import Max

from flowstudio.runs.models import Restoration, Run


def is_doubted(run: Run) -> bool:
    return run.started_at <= _doubted_up_to()


@cache  # a restore needs every server stopped
def _doubted_up_to() -> int:
    return Restoration.objects.aggregate(at=Max("doubts_runs_up_to"))["at"] or -1
