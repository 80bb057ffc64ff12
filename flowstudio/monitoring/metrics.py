"""The whole installation's metrics. No query here reads more rows because more runs are waiting."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from django.db.models import Min, QuerySet
from django.utils.timezone import now
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from flowstudio.batches.models import BatchRow
from flowstudio.mail.models import Mail
from flowstudio.monitoring.tallies import BUCKETS, Series, totals
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect
from flowstudio.triggers.models import Trigger

MAX_COUNTED = 100_000
_ENDINGS = ("completed", "failed", "cancelled")


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _owed_work()
        counts = totals()
        yield _step_times(counts)
        yield _counter(counts, "failures", "step_failures", "Calls that failed.", "kind", "tool", "error")
        yield _counter(counts, "spend", "spend_minor_units", "What calls have cost.", "kind")
        endings = {("ended", status): 0.0 for status in _ENDINGS} | counts
        yield _counter(endings, "ended", "runs_ended", "Runs that have ended.", "status")


def _owed_work() -> Iterator[Metric]:
    moment = clock.now()
    due = OpenEffect.objects.filter(due_at__lte=moment)
    queues: dict[str, QuerySet[Any]] = {
        "steps": due,
        "schedules": Trigger.objects.filter(next_at__lte=moment),
        "batch_rows": BatchRow.objects.filter(input__isnull=False),
        "mail": Mail.objects.filter(due_at__lte=now()),
    }
    backlog = GaugeMetricFamily("flowstudio_backlog", "Work that is due and not begun.", labels=["queue"])
    for name, rows in queues.items():
        backlog.add_metric([name], rows.values("pk")[:MAX_COUNTED].count())
    yield backlog
    oldest = due.aggregate(at=Min("due_at"))["at"] or moment
    yield GaugeMetricFamily(
        "flowstudio_oldest_overdue_run_seconds",
        "How long the most overdue run has been owed work.",
        (moment - oldest) / 1000,
    )


def _step_times(counts: dict[Series, float]) -> Metric:
    times = HistogramMetricFamily("flowstudio_step_seconds", "How long calls took.", labels=["kind", "tool"])
    for (name, *labels), seconds in counts.items():
        if name == "seconds":
            up_to = accumulate(counts.get(("calls", *labels, str(bound)), 0) for bound in BUCKETS)
            times.add_metric(labels, list(zip(map(floatToGoString, BUCKETS), up_to, strict=True)), seconds)
    return times


def _counter(counts: dict[Series, float], tally: str, name: str, meaning: str, *labels: str) -> Metric:
    counter = CounterMetricFamily(f"flowstudio_{name}", meaning, labels=labels)
    for series, count in counts.items():
        if series[0] == tally:
            counter.add_metric(series[1:], count)
    return counter
