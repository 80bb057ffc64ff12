from typing import Annotated
from uuid import UUID

from pydantic import Field

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.flows.lookup import find_flow
from flowstudio.oversight import retention
from flowstudio.oversight.dashboard import Dashboard, dashboard
from flowstudio.oversight.day_totals import MAX_DAYS
from flowstudio.oversight.report import RunReport, report_on
from flowstudio.oversight.reported_calls import RunCalls, summarize_call
from flowstudio.runs.call_log import calls_of, gap_in_history
from flowstudio.runs.erasure import ErasurePlan, erase_with_retries, plan_erasure
from flowstudio.runs.linked import linked_runs, submission_of
from flowstudio.runs.lookup import find_run
from flowstudio.runs.shapes import RunDetail
from flowstudio.runs.views import show_run
from flowstudio.web.bodies import Body, Name, Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

_DaysKept = Annotated[int, Field(ge=1, le=36_500)]


class DashboardQuery(Query):
    days: int = Field(default=30, ge=1, le=MAX_DAYS)
    flow: str | None = None


class Erasure(Body):
    reason: Name


class ErasedRun(RunDetail):
    erasure: ErasurePlan


class RetentionQuery(Query):
    days: _DaysKept | None = None


class NewRetention(Body):
    days: _DaysKept | None


class RetentionRule(Reply):
    days: int | None  # None: for ever
    due: int  # how many runs are older than that, or than the `days` asked about, and not yet erased


@endpoint("GET", "dashboard/")
def get_dashboard(actor: User, query: DashboardQuery) -> Dashboard:
    require(actor, Permission.READ_RUNS)
    flow = find_flow(actor, query.flow, Permission.READ_RUNS) if query.flow else None
    return dashboard(actor, query.days, flow)


@endpoint("GET", "runs/<uuid:id>/report/")
def get_report(actor: User, id: UUID) -> RunReport:
    return report_on(actor, find_run(actor, id, Permission.READ_RUNS).id)


@endpoint("GET", "runs/<uuid:id>/calls/")
def list_calls(actor: User, id: UUID) -> RunCalls:
    """What became of each call that may have changed something outside, in all the runs of the request."""
    run = find_run(actor, id, Permission.START_FLOWS)
    calls = calls_of(run)
    runs = linked_runs(run)
    cards = Checkpoint.objects.filter(run__in=submission_of(runs[-1]))
    expired = cards.filter(status="expired").values_list("label", flat=True)
    return RunCalls(
        results=[summarize_call(call, id) for call in calls],
        gap=gap_in_history(calls, runs[-1]),
        unanswered=sorted(set(expired)),
    )


@endpoint("GET", "runs/<uuid:id>/erase/")
def preview_erasure(actor: User, id: UUID) -> ErasurePlan:
    return plan_erasure(find_run(actor, id, Permission.ERASE_RUNS))


@endpoint("POST", "runs/<uuid:id>/erase/")
def erase_run(actor: User, id: UUID, body: Erasure) -> ErasedRun:
    run = find_run(actor, id, Permission.ERASE_RUNS)
    plan = erase_with_retries(run.id, actor=actor, reason=body.reason)
    return ErasedRun(**dict(show_run(actor, id)), erasure=plan)


@endpoint("GET", "retention/")
def get_retention(actor: User, query: RetentionQuery) -> RetentionRule:
    require(actor, Permission.READ_AUDIT)
    return _rule(actor.workspace_id, query.days)


@endpoint("PATCH", "retention/")
def change_retention(actor: User, body: NewRetention) -> RetentionRule:
    require(actor, Permission.ERASE_RUNS)
    retention.set_retention(body.days, actor=actor)
    return _rule(actor.workspace_id, None)


def _rule(workspace_id: int, asked: int | None) -> RetentionRule:
    kept = retention.days_kept(workspace_id)
    days = asked or kept
    return RetentionRule(days=kept, due=retention.runs_older_than(workspace_id, days).count() if days else 0)
