"""Runs from a backup. Until an admin releases one, it asks before each call that changes something."""

from uuid import UUID

from django.db.models import Q, QuerySet

from flowstudio.database.transactions import writing
from flowstudio.engine.core.retry import SendAgain, calls_in_doubt
from flowstudio.runs.models import WAS_SENT_BACK, Run
from flowstudio.runs.retrying import retry_run
from flowstudio.runs.runner import lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def able_to_go_on() -> QuerySet[Run]:
    """The unfinished runs, and those that can be retried or resubmitted."""
    unfinished = Q(status__in=("running", "waiting", "failed")) | WAS_SENT_BACK
    return Run.objects.filter(unfinished, continued_as=None, erased_at=None)


def release_run(run_id: UUID, *, actor: User) -> Run | None:
    """A run that has stopped only to ask goes on, as the retry that this gives."""
    with writing():
        with lock_run(run_id) as run:
            if not run.row.is_restored:
                raise Problem(409, "This run has been released or retried already, or has ended.")
            run.row.doubted = False
            run.row.save(update_fields=["doubted"])
            run.audit("run.restore-released", actor=actor)
            has_stopped = run.head.status == "failed" and not run.head.calls
            calls = calls_in_doubt(run.flow, run.execution) if has_stopped else []
        if calls and all(call.held for call in calls):
            return retry_run(run_id, {call.id: SendAgain() for call in calls}, actor=actor)
    return None
