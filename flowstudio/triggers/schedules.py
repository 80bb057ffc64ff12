"""Fires the schedules that are due. Every process does, so a tick is claimed in its run's transaction."""

import time
from contextlib import suppress

from django.db.models import Max

from flowstudio.database.transactions import writing
from flowstudio.runs import clock
from flowstudio.triggers.actions import audit
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.firing import fire, recording_refusals, startable_version
from flowstudio.triggers.models import Trigger
from flowstudio.web.problems import Problem

_TIME_BUDGET_SECONDS = 5


def fire_due_schedules() -> None:
    deadline = time.monotonic() + _TIME_BUDGET_SECONDS
    due = Trigger.objects.filter(next_at__lte=clock.now()).order_by("next_at")
    for trigger_id in due.values_list("id", flat=True):
        if time.monotonic() > deadline:
            break
        with writing(), suppress(Trigger.DoesNotExist):  # another process got there first
            _tick(due.select_for_update(skip_locked=True).get(id=trigger_id))


def replan_after_clock_correction() -> None:
    """A time that was planned while the clock was ahead lies beyond the next true one."""
    now = clock.now()
    planned = Trigger.objects.filter(next_at__gt=now)
    for cron, zone, latest in planned.values_list("cron", "timezone").annotate(Max("next_at")).order_by():
        if (soonest := next_tick(cron, zone, now)) and soonest < latest:
            with writing():
                ahead = planned.filter(cron=cron, timezone=zone, next_at__gt=soonest)
                ahead = ahead.select_for_update(skip_locked=True)
                Trigger.objects.filter(id__in=list(ahead.values_list("id", flat=True))).update(
                    next_at=soonest
                )


def _tick(trigger: Trigger) -> None:
    key = f"tick {trigger.next_at}"  # so that a time which the clock reaches twice gives one run
    # Counted from now, so that all the ticks missed while the server was down give this one run.
    trigger.next_at = next_tick(trigger.cron, trigger.timezone, max(clock.now(), trigger.next_at or 0))
    trigger.save(update_fields=["next_at"])
    try:
        with recording_refusals(trigger), writing():
            fire(trigger, startable_version(trigger), trigger.input, key=key)
    except Problem as problem:
        was_refused = (trigger.refused_at or 0) > (trigger.fired_at or 0)
        if not (was_refused and problem.detail.startswith(trigger.refusal)):
            audit(trigger, "trigger.refused", actor=None, reason=problem.detail)
