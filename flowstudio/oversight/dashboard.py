"""A workspace's last days at a glance. Its sums are read from indexes alone."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from uuid import UUID

from django.db import connection
from django.db.models import Count, F, QuerySet, Sum

from flowstudio.agents.models import AgentSpend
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
    "WHERE workspace_id = %s AND finished_at >= %s AND finished_at < %s "
    "AND flow_id = coalesce(%s, flow_id) GROUP BY flow_id, status, outcome"
)


class OutcomeSeries(Reply):
    status: Status
    outcome: str | None
    counts: list[int]  # one for each of the dashboard's days


class Spending(Reply):
    id: str
    name: str
    count: int  # of a flow's runs, or an agent's model calls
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
        runs, cards = runs.filter(flow=flow), cards.filter(run__in=flow.runs.values("id"))
    outcomes, flows = _ended_runs(workspace.id, midnights, flow)
    overdue, attention = cards.filter(status="open", overdue_at__lte=now), runs.filter(needs_attention=True)
    return Dashboard(
        days=days[:-1],
        outcomes=outcomes,
        under_way=runs.filter(status__in=("running", "waiting")).count(),
        flows=flows,
        agents=_agents(workspace.id, midnights[0], flow),
        answers=_answer_times(cards.filter(status="answered", created_at__gte=midnights[0])),
        overdue_count=overdue.count(),
        overdue=[_overdue(card) for card in overdue.order_by("created_at").select_related("run")[:_SHOWN]],
        attention_count=attention.count(),
        attention=summaries(person, list(attention.order_by("-started_at")[:_SHOWN])),
    )


def _ended_runs(
    workspace_id: int, midnights: list[int], only: Flow | None
) -> tuple[list[OutcomeSeries], list[Spending]]:
    series = defaultdict[tuple[Status, str | None], list[int]](lambda: [0] * (len(midnights) - 1))
    runs, costs = Counter[int](), Counter[int]()
    with connection.cursor() as cursor:
        # A day at a time: days differ in length, and many small sorts are quicker than one large.
        for day, bounds in enumerate(pairwise(midnights)):
            cursor.execute(_ENDED_IN_A_DAY, [workspace_id, *bounds, only.id if only else None])
            for status, outcome, flow_id, count, cost in cursor.fetchall():
                series[status, outcome][day] += count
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


def _agents(workspace_id: int, since: int, only: Flow | None) -> list[Spending]:
    agents = Flow.of_any_kind.filter(workspace_id=workspace_id, kind="agent")
    names = dict(agents.values_list("key", "newest__name"))
    calls = AgentSpend.objects.filter(workspace_id=workspace_id, agent__in=names, at__gte=since)
    if only:
        calls = calls.filter(run__in=only.runs.values("id"))
    sums = calls.values_list("agent").annotate(count=Count("*"), cost=Sum("cost_millionths"))
    return _dearest_first([_spending(key, names[key], count, cost) for key, count, cost in sums])


def _spending(key: str, name: str, count: int, millionths: int) -> Spending:
    return Spending(id=key, name=name, count=count, cost_minor_units=Decimal(millionths) / 1_000_000)


def _dearest_first(lines: list[Spending]) -> list[Spending]:
    return sorted(lines, key=lambda line: (-line.cost_minor_units, -line.count, line.name))


def _answer_times(cards: QuerySet[Checkpoint]) -> AnswerTimes:
    with connection.cursor() as cursor:  # the ORM would take longer over each row than the database
        cursor.execute(*cards.values_list(F("closed_at") - F("created_at")).query.sql_with_params())
        waits = sorted(wait for (wait,) in cursor.fetchall())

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
