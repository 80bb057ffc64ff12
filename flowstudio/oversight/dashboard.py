"""A workspace's last days at a glance. Its sums come from indexes, and none reads a run's own row."""

from bisect import bisect_left
from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from uuid import UUID

from django.db import connection
from django.db.models import F, QuerySet

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.execution import Status
from flowstudio.flows.models import Flow
from flowstudio.language.moments import from_ms, iso, to_ms
from flowstudio.runs import clock
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunSummary
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.workspaces.models import User

_SHOWN = 10
_HOUR_MS = 3_600_000
_ANSWER_BANDS = (_HOUR_MS, 4 * _HOUR_MS, 24 * _HOUR_MS, 72 * _HOUR_MS)
_ENDED_IN_A_DAY = (
    "SELECT status, outcome, flow_id, count(*), sum(cost_millionths) FROM runs_run "
    "WHERE workspace_id = %s AND finished_at >= %s AND finished_at < %s GROUP BY status, outcome, flow_id"
)


class OutcomeSeries(Reply):
    status: Status
    outcome: str | None
    counts: list[int]  # one for each of the dashboard's days


class Spending(Reply):
    id: str
    name: str
    runs: int
    cost_minor_units: ExactNumber


class AnswerBand(Reply):
    under_ms: int | None
    cards: int


class AnswerTimes(Reply):
    cards: int
    median_ms: int | None
    nine_in_ten_ms: int | None
    bands: list[AnswerBand]


class OverdueCard(Reply):
    id: UUID
    run_id: UUID
    run_title: str
    label: str
    created_at: str
    due_at: str | None


class Dashboard(Reply):
    days: list[date]
    outcomes: list[OutcomeSeries]
    under_way: int
    flows: list[Spending]
    agents: list[Spending]
    answers: AnswerTimes
    overdue_count: int
    overdue: list[OverdueCard]
    attention_count: int
    attention: list[RunSummary]


def dashboard(person: User, length: int, flow: Flow | None) -> Dashboard:
    """Of the last `length` days in the workspace's time zone, today included."""
    workspace, now = person.workspace, clock.now()
    today = from_ms(now).astimezone(workspace.zone).date()
    days = [today + timedelta(offset) for offset in range(1 - length, 2)]
    midnights = [to_ms(datetime.combine(day, time(), workspace.zone)) for day in days]
    runs, cards = Run.objects.filter(workspace=workspace), Checkpoint.objects.filter(workspace=workspace)
    if flow:
        runs, cards = runs.filter(flow=flow), cards.filter(run__flow=flow)
    outcomes, flows = _ended_runs(workspace.id, midnights, flow)
    overdue, attention = cards.filter(status="open", overdue_at__lte=now), runs.filter(needs_attention=True)
    return Dashboard(
        days=days[:-1],
        outcomes=outcomes,
        under_way=runs.filter(status__in=("running", "waiting")).count(),
        flows=flows,
        agents=[],
        answers=_answer_times(cards.filter(status="answered", created_at__gte=midnights[0])),
        overdue_count=overdue.count(),
        overdue=[_overdue(card) for card in overdue.order_by("created_at").select_related("run")[:_SHOWN]],
        attention_count=attention.count(),
        attention=summaries(person, list(attention.order_by("-started_at")[:_SHOWN])),
    )


def _ended_runs(
    workspace_id: int, midnights: list[int], only: Flow | None
) -> tuple[list[OutcomeSeries], list[Spending]]:
    series: dict[tuple[Status, str | None], list[int]] = {}
    runs, costs = Counter[int](), Counter[int]()
    with connection.cursor() as cursor:
        # A day at a time: days differ in length, and many small sorts are quicker than one large.
        for day, bounds in enumerate(pairwise(midnights)):
            cursor.execute(_ENDED_IN_A_DAY, [workspace_id, *bounds])
            for status, outcome, flow_id, count, cost in cursor.fetchall():
                if only is None or only.id == flow_id:
                    series.setdefault((status, outcome), [0] * (len(midnights) - 1))[day] += count
                    runs[flow_id] += count
                    costs[flow_id] += int(cost)
    names = Flow.objects.filter(workspace_id=workspace_id).values_list("id", "key", "newest__name")
    flows = [_spending(key, name, runs[one], costs[one]) for one, key, name in names if one in runs]
    return (
        [
            OutcomeSeries(status=status, outcome=outcome, counts=counts)
            for (status, outcome), counts in sorted(series.items(), key=lambda one: -sum(one[1]))
        ],
        _dearest_first(flows),
    )


def _spending(key: str, name: str, runs: int, millionths: int) -> Spending:
    return Spending(id=key, name=name, runs=runs, cost_minor_units=Decimal(millionths) / 1_000_000)


def _dearest_first(lines: list[Spending]) -> list[Spending]:
    return sorted(lines, key=lambda line: (-line.cost_minor_units, -line.runs, line.name))


def _answer_times(cards: QuerySet[Checkpoint]) -> AnswerTimes:
    waits = sorted(cards.values_list(F("closed_at") - F("created_at"), flat=True))

    def within(percent: int) -> int | None:
        return waits[(len(waits) * percent - 1) // 100] if waits else None

    edges = [0, *(bisect_left(waits, limit) for limit in _ANSWER_BANDS), len(waits)]
    bands = [
        AnswerBand(under_ms=limit, cards=high - low)
        for limit, (low, high) in zip((*_ANSWER_BANDS, None), pairwise(edges), strict=True)
    ]
    return AnswerTimes(cards=len(waits), median_ms=within(50), nine_in_ten_ms=within(90), bands=bands)


def _overdue(card: Checkpoint) -> OverdueCard:
    return OverdueCard(
        id=card.id,
        run_id=card.run_id,
        run_title=card.run.title,
        label=card.label,
        created_at=iso(card.created_at),
        due_at=None if card.due_at is None else iso(card.due_at),
    )
