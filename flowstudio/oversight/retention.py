"""Erases the data of requests that ended longer ago than their workspace keeps it."""

import logging
import time

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from flowstudio.audit.actions import record
from flowstudio.oversight.clock_jumps import JumpDetector
from flowstudio.oversight.models import Retention
from flowstudio.runs import clock
from flowstudio.runs.erasure import erase_run
from flowstudio.runs.models import Run
from flowstudio.tables.models import Hold
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_DAY_MS = 86_400_000
_SECONDS_PER_PASS = 5
_RUNS_PER_PASS = 2_000

logger = logging.getLogger(__name__)
_jumps = JumpDetector()


def days_kept(workspace_id: int) -> int | None:
    return Retention.objects.filter(workspace_id=workspace_id).values_list("days", flat=True).first()


def set_retention(days: int | None, *, actor: User) -> None:
    with transaction.atomic():
        before = days_kept(actor.workspace_id)
        if days == before:
            return
        if days is None:
            Retention.objects.filter(workspace_id=actor.workspace_id).delete()
        else:
            Retention.objects.update_or_create(workspace_id=actor.workspace_id, defaults={"days": days})
        details = {"days": days, "before": before}
        record(actor.workspace_id, "retention.changed", "retention", actor=actor, details=details)


def runs_older_than(workspace_id: int, days: int) -> QuerySet[Run]:
    # An erasure cannot be undone once a wrong clock is corrected.
    cutoff = clock.now() - _jumps.ahead_ms() - days * _DAY_MS
    runs = Run.objects.filter(workspace_id=workspace_id, finished_at__lt=cutoff, erased_at=None)
    # A request needs its earlier runs, which hold what was sent, its thread and its approvals.
    newest = Run.objects.filter(flow=OuterRef("flow"), number=OuterRef("number"), continued_as=None)
    runs = runs.filter(Q(continued_as=None) | Exists(newest.filter(finished_at__lt=cutoff)))
    # Erasing a failed run gives back what it holds, and that is for a person to decide.
    return runs.exclude(request_id__in=Hold.objects.filter(released=False).values("request_id"))


def apply_retention() -> None:
    """Works for a few seconds, so that a large backlog holds nothing else up. The next call continues."""
    rules = list(Retention.objects.all())
    for rule in rules:
        deadline = time.monotonic() + _SECONDS_PER_PASS / len(rules)
        due = runs_older_than(rule.workspace_id, rule.days).order_by("finished_at")
        for run_id in due.values_list("id", flat=True)[:_RUNS_PER_PASS]:
            # An admin who sees that they typed too few days can still stop it.
            if time.monotonic() > deadline or days_kept(rule.workspace_id) != rule.days:
                break
            try:
                erase_run(run_id, actor=None, reason=f"Kept for {rule.days} day{'s' * (rule.days != 1)}")
            except Problem:
                pass  # a call of it is still in flight, or someone has just erased it
            except Exception:
                logger.exception("The run %s could not be erased.", run_id)
