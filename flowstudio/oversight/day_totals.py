"""What each day adds to the dashboard. A day that can no longer change is added up just once."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise

import msgspec
from django.db.models import Count, F, Sum, Value

from flowstudio.agents.models import AgentSpend
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.database.transactions import writing
from flowstudio.engine.core.events import Status
from flowstudio.language.moments import from_ms, to_ms
from flowstudio.oversight.models import SettledDay
from flowstudio.runs import clock
from flowstudio.runs.models import OpenEffect, Run
from flowstudio.workspaces.models import Workspace

MAX_DAYS = 366
_GRACE_MS = 3_600_000  # far longer than a commit takes to become visible, even if the servers' clocks differ
_SECONDS_PER_PASS = 3


class Totals(msgspec.Struct, array_like=True):
    """Of one flow on one day. Costs are in millionths."""

    runs: list[tuple[Status, str | None, int, int]] = []  # that ended: status, outcome, count, cost
    calls: list[tuple[str, int, int]] = []  # agent, count, cost
    # Of the cards that were answered, because one that opened on the day may be answered at any time.
    openings: list[int] = []  # ascending
    waits: list[int] = []
    # Those of the `runs` with a card that ran out of time: status, outcome, count.
    unanswered: list[tuple[Status, str | None, int]] = []


_decoder = msgspec.json.Decoder(dict[int, Totals])


def last_days(workspace: Workspace, length: int) -> tuple[list[date], list[int]]:
    """In the workspace's time zone, today included, and the midnights before, between and after them."""
    today = from_ms(clock.now()).astimezone(workspace.zone).date()
    days = [today + timedelta(offset) for offset in range(1 - length, 2)]
    return days[:-1], [to_ms(datetime.combine(day, datetime.min.time(), workspace.zone)) for day in days]


def totals_of(
    workspace_id: int, midnights: list[int], flow_id: int | None, left_out: Collection[int] = ()
) -> Iterator[tuple[int, int, Totals]]:
    """Each with the day's place among the `midnights`, and the flow's id."""
    rows = SettledDay.objects.filter(workspace_id=workspace_id, since__gte=midnights[0])
    settled = {(since, until): text for since, until, text in rows.values_list("since", "until", "totals")}
    for place, span in _days_in_use(workspace_id, midnights):
        if span in settled:
            flows = _decoder.decode(settled[span])
        else:
            flows = _add_up(workspace_id, *span, by_flow=flow_id is not None or bool(left_out))
        for flow, totals in flows.items():
            if flow_id in (None, flow) and flow not in left_out:
                yield place, flow, totals


def settle_days() -> bool:
    """False if it ran out of time before it had done all that it could."""
    deadline = time.monotonic() + _SECONDS_PER_PASS
    for workspace in Workspace.objects.all():
        _, midnights = last_days(workspace, MAX_DAYS)
        spans = [span for _, span in _days_in_use(workspace.id, midnights)]
        stored = SettledDay.objects.filter(workspace=workspace)
        settled = set(stored.values_list("since", "until"))
        if outdated := settled.difference(spans):  # too old, or of another time zone
            with writing():
                stored.filter(since__in=[since for since, _ in outdated]).delete()
        for span in reversed(spans):
            if span not in settled and _is_final(workspace.id, *span):
                _settle(workspace.id, *span)
                if time.monotonic() > deadline:
                    return False
    return True


def _days_in_use(workspace_id: int, midnights: list[int]) -> list[tuple[int, tuple[int, int]]]:
    starts = Run.objects.filter(workspace_id=workspace_id).values_list("started_at", flat=True)
    first = starts.order_by("started_at").first()
    return [day for day in enumerate(pairwise(midnights)) if first is not None and first < day[1][1]]


def _is_final(workspace_id: int, since: int, until: int) -> bool:
    """A call that was in flight when its run ended is charged when it replies."""
    ended = Run.objects.filter(workspace_id=workspace_id, finished_at__gte=since, finished_at__lt=until)
    calls = OpenEffect.objects.filter(is_call=True, run__in=ended)
    return until + _GRACE_MS <= clock.now() and not calls.exists()


def _settle(workspace_id: int, since: int, until: int) -> None:
    totals = msgspec.json.encode(_add_up(workspace_id, since, until, by_flow=True)).decode()
    day = SettledDay(workspace_id=workspace_id, since=since, until=until, totals=totals)
    with writing():
        SettledDay.objects.bulk_create([day], ignore_conflicts=True)  # another process may have been first


def _add_up(workspace_id: int, since: int, until: int, *, by_flow: bool) -> dict[int, Totals]:
    """Finding the flow of each call and card takes longest. Unless `by_flow`, they all go under 0."""
    flows, span = defaultdict[int, Totals](Totals), (since, until - 1)
    flow_of = F("run__flow") if by_flow else Value(0)
    sums = {"count": Count("*"), "cost": Sum("cost_millionths")}
    runs = Run.objects.filter(workspace_id=workspace_id, finished_at__range=span)
    for flow, *line in runs.values_list("flow", "status", "outcome").annotate(**sums):
        flows[flow].runs.append(tuple(line))
    expired = Checkpoint.objects.filter(workspace_id=workspace_id, status="expired").values("run")
    unanswered = runs.filter(id__in=expired).values_list("flow", "status", "outcome")
    for flow, *line in unanswered.annotate(Count("id")):
        flows[flow].unanswered.append(tuple(line))
    calls = AgentSpend.objects.filter(workspace_id=workspace_id, at__range=span)
    for flow, *line in calls.values_list(flow_of, "agent").annotate(**sums):
        flows[flow].calls.append(tuple(line))
    # Not filtered or sorted in SQL, where that would draw SQLite to an index of all the workspace's cards.
    cards = Checkpoint.objects.filter(workspace_id=workspace_id, closed_at__range=span)
    for opened, closed, status, flow in sorted(
        cards.values_list("created_at", "closed_at", "status", flow_of)
    ):
        if status == "answered":
            flows[flow].openings.append(opened)
            flows[flow].waits.append(closed - opened)
    return flows
