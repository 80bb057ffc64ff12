"""Fires the schedules that are due. Every process does, so a tick is claimed in its run's transaction."""

import time
from contextlib import suppress

from flowstudio.database.transactions import writing
from flowstudio.runs import clock
from flowstudio.triggers.actions import audit
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.firing import fire, noting_refusals, ready_version
from flowstudio.triggers.models import Trigger
from flowstudio.web.problems import Problem

_SECONDS_A_TURN = 5


def fire_due_schedules() -> None:
    deadline = time.monotonic() + _SECONDS_A_TURN
    due = Trigger.objects.filter(next_at__lte=clock.now()).order_by("next_at")
    for trigger_id in due.values_list("id", flat=True):
        if time.monotonic() > deadline:
            break
        with writing(), suppress(Trigger.DoesNotExist):  # another process got there first
            _tick(due.select_for_update(skip_locked=True).get(id=trigger_id))


def _tick(trigger: Trigger) -> None:
    # Counted from now, so that all the ticks missed while the server was down give this one run.
    trigger.next_at = next_tick(trigger.cron, trigger.timezone, max(clock.now(), trigger.next_at or 0))
    trigger.save(update_fields=["next_at"])
    try:
        with noting_refusals(trigger), writing():
            fire(trigger, ready_version(trigger), trigger.input)
    except Problem as problem:
        was_refused = (trigger.refused_at or 0) > (trigger.fired_at or 0)
        if not (was_refused and problem.detail.startswith(trigger.refusal)):
            audit(trigger, "trigger.refused", actor=None, reason=problem.detail)
