"""Cancels a batch, such as one started from the wrong file or on a version with a mistake."""

import time
from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.db.models import Case, When

from flowstudio.batches.actions import stop_batch
from flowstudio.batches.attempts import count_last_attempts
from flowstudio.batches.models import Batch
from flowstudio.runs.actions import cancel_if_waiting
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_REQUEST_SECONDS = 3


def cancel_waiting_runs(batch: Batch, *, actor: User) -> None:
    """Stops after a few seconds, to be called again. It never interrupts a call, such as a payment."""
    with suppress(Problem):  # every row has been started
        stop_batch(batch, actor=actor)
    ends_at = time.monotonic() + _REQUEST_SECONDS
    for run_id in _waiting(batch):
        cancel_if_waiting(run_id, actor=actor)  # an answer may have come since it was listed
        if time.monotonic() >= ends_at:
            return


def _waiting(batch: Batch) -> Iterator[UUID]:
    id_if_waiting = Case(When(status="waiting", then="id"))
    return (run_id for (run_id,), _ in count_last_attempts(batch, id_if_waiting) if run_id)
