"""A workspace's last days at a glance."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from itertools import pairwise
from uuid import UUID

from django.db.models import Exists, F, OuterRef

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.core.events import Status
from flowstudio.flows.access import closed_flows, is_bound
from flowstudio.flows.models import Flow
from flowstudio.language.moments import iso
from flowstudio.oversight.day_totals import Totals, last_days, totals_of
from flowstudio.runs import clock
from flowstudio.runs.lookup import inside_runs
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunSummary
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User

_SHOWN = 10
_HOUR_MS = 3_600_000
_ANSWER_BANDS = (_HOUR_MS, 4 * _HOUR_MS, 24 * _HOUR_MS, 72 * _HOUR_MS)


class OutcomeSeries(Reply):
    status: Status
    outcome: str | None
    counts: list[int]  # one for each of the dashboard's days
    unanswered: int  # how many of all these runs had a question that nobody answered in time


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
    days, midnights = last_days(workspace, length)
    sums = _Sums(midnights)
    closed = set[int]()
    if is_bound(person, Permission.READ_RUNS):
        closed.update(closed_flows(person.id).filter(workspace=workspace).values_list("id", flat=True))
    for day, flow_id, totals in totals_of(workspace.id, midnights, flow.id if flow else None, closed):
        sums.add(day, flow_id, totals)
    runs, cards = Run.objects.filter(workspace=workspace), Checkpoint.objects.filter(workspace=workspace)
    if closed:
        runs = inside_runs(person)
        cards = cards.filter(Exists(runs.filter(id=OuterRef("run"))))
    if flow:  # “+ 0”: the flow's own index would lead through all its runs, and those wanted here are few
        runs = runs.alias(of_flow=F("flow") + 0).filter(of_flow=flow.id)
        cards = cards.alias(of_flow=F("run__flow") + 0).filter(of_flow=flow.id)
    overdue, attention = cards.filter(status="open", overdue_at__lte=now), runs.filter(needs_attention=True)
    return Dashboard(
        days=days,
        outcomes=sums.outcomes(),
        under_way=runs.filter(status__in=("running", "waiting")).count(),
        flows=sums.by_flow(workspace.id),
        agents=sums.by_agent(workspace.id),
        answers=_answer_times(sorted(sums.waits)),
        overdue_count=overdue.count(),
        overdue=[_overdue(card) for card in overdue.order_by("created_at").select_related("run")[:_SHOWN]],
        attention_count=attention.count(),
        attention=summaries(person, list(attention.order_by("-started_at")[:_SHOWN])),
    )


class _Sums:
    def __init__(self, midnights: list[int]) -> None:
        self._since = midnights[0]
        self._series = defaultdict[tuple[Status, str | None], list[int]](lambda: [0] * (len(midnights) - 1))
        self._counts, self._costs = Counter[int | str](), Counter[int | str]()  # by flow's id or agent's key
        self._unanswered = Counter[tuple[Status, str | None]]()
        self.waits: list[int] = []

    def add(self, day: int, flow_id: int, totals: Totals) -> None:
        for status, outcome, count, cost in totals.runs:
            self._series[status, outcome][day] += count
            self._counts[flow_id] += count
            self._costs[flow_id] += cost
        for status, outcome, count in totals.unanswered:
            self._unanswered[status, outcome] += count
        for agent, count, cost in totals.calls:
            self._counts[agent] += count
            self._costs[agent] += cost
        self.waits += totals.waits[bisect_left(totals.openings, self._since) :]

    def outcomes(self) -> list[OutcomeSeries]:
        series = [
            OutcomeSeries(
                status=status, outcome=outcome, counts=counts, unanswered=self._unanswered[status, outcome]
            )
            for (status, outcome), counts in self._series.items()
        ]
        return sorted(series, key=lambda line: (-sum(line.counts), line.status, line.outcome or ""))

    def by_flow(self, workspace_id: int) -> list[Spending]:
        flows = Flow.objects.filter(workspace_id=workspace_id)
        return self._by_cost(flows.values_list("id", "key", "newest__name"))

    def by_agent(self, workspace_id: int) -> list[Spending]:
        agents = Flow.of_any_kind.filter(workspace_id=workspace_id, kind="agent")
        return self._by_cost((key, key, name) for key, name in agents.values_list("key", "newest__name"))

    def _by_cost(self, spenders: Iterable[tuple[int | str, str, str]]) -> list[Spending]:
        lines = [
            Spending(id=key, name=name, count=count, cost_minor_units=Decimal(self._costs[who]) / 1_000_000)
            for who, key, name in spenders
            if (count := self._counts[who])
        ]
        return sorted(lines, key=lambda line: (-line.cost_minor_units, -line.count, line.name))


def _answer_times(waits: list[int]) -> AnswerTimes:
    def within(percent: int) -> int | None:
        return waits[(len(waits) * percent - 1) // 100] if waits else None

    edges = [0, *(bisect_left(waits, limit) for limit in _ANSWER_BANDS), len(waits)]
    bands = [
        AnswerBand(under_ms=limit, cards=high - low)
        for limit, (low, high) in zip((*_ANSWER_BANDS, None), pairwise(edges), strict=True)
    ]
    return AnswerTimes(cards=len(waits), median_ms=within(50), nine_in_ten_ms=within(90), bands=bands)


def _overdue(card: Checkpoint) -> OverdueCard:
    due_at = None if card.due_at is None else iso(card.due_at)
    return OverdueCard.of(card, run_title=card.run.title, created_at=iso(card.created_at), due_at=due_at)
