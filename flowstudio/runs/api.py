from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator
from rest_framework.request import Request
from rest_framework.response import Response

from flowstudio.engine.core.events import Status
from flowstudio.engine.core.retry import Decision, ItHappened, SendAgain
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.starters import require_start
from flowstudio.language.values import Json
from flowstudio.runs import actions, resubmitting, retrying, starting
from flowstudio.runs.held_replies import hold_reply, must_wait
from flowstudio.runs.history import next_events
from flowstudio.runs.lookup import find_run, visible_runs
from flowstudio.runs.models import WAS_SENT_BACK, Run
from flowstudio.runs.search import matching
from flowstudio.runs.shapes import RunDetail, RunEvent, RunSummary
from flowstudio.runs.views import show_run, summaries
from flowstudio.web.bodies import Body, Name, Query, Search, Text
from flowstudio.web.endpoints import IDEMPOTENCY_KEY, endpoint
from flowstudio.web.paging import Page, PageQuery, next_url, paginate, read_cursor
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.authentication import later_authentication
from flowstudio.workspaces.models import User

MAX_EVENTS_A_PAGE = 10_000


class NewRun(Body):
    input: Json = Field(default_factory=dict)
    version: int | None = Field(default=None, ge=1, lt=2**31)
    locale: Name | None = None


class Resubmission(Body):
    input: Json
    locale: Name | None = None
    if_status: Literal["waiting"] | None = None  # so that a sending back which came first is not missed


class WaitQuery(Query):
    wait: float = Field(default=0, ge=0, allow_inf_nan=False)


class RunsQuery(PageQuery):
    flow: Text | None = None
    status: Status | None = None
    q: Search | None = None
    mine: bool = False
    attention: bool = False
    sent_back: bool | None = None


class EventsQuery(Query):
    cursor: str | None = None
    after: int = Field(default=0, ge=0)
    limit: int = Field(default=1_000, ge=1, le=MAX_EVENTS_A_PAGE)


class CallDecision(Body):
    send: Literal[True] | None = None
    result: Json = None

    @model_validator(mode="after")
    def _is_one_of_the_two(self) -> Self:
        if bool(self.send) == ("result" in self.model_fields_set):
            raise ValueError("must have either “send” or “result”")
        return self


class Retry(Body):
    decisions: dict[str, CallDecision] = Field(default_factory=dict)


def created(request: Request, actor: User, run: Run, wait: float) -> Response:
    if must_wait(request, run, wait):
        caller = later_authentication(request)
        response = hold_reply(request, run, wait, lambda: show_run(caller(), run.id))
    else:
        response = Response(show_run(actor, run.id), 201)
    response["Location"] = f"/api/v1/runs/{run.id}/"
    return response


@endpoint("POST", "flows/<str:id>/runs/", 201, returns=RunDetail, parameters=[IDEMPOTENCY_KEY])
def start_run(request: Request, actor: User, id: str, query: WaitQuery, body: NewRun) -> Response:
    flow = find_flow(actor, id, Permission.START_FLOWS)
    require_start(actor, flow, body.version)
    run = starting.start_run(
        flow,
        {} if body.input is None else body.input,
        actor=actor,
        version=body.version,
        locale=body.locale,
        idempotency_key=request.META.get("HTTP_IDEMPOTENCY_KEY"),
    )
    return created(request, actor, run, query.wait)


@endpoint("GET", "runs/", operation_id="runs_list")
def list_runs(request: Request, actor: User, query: RunsQuery) -> Page[RunSummary]:
    """One row for each request: its newest run."""
    wanted = {
        "flow__key": query.flow,
        "status": query.status,
        "starter": query.mine and actor,
        "needs_attention": query.attention,
    }
    runs = visible_runs(actor).filter(**{key: value for key, value in wanted.items() if value})
    runs = runs.filter(matching(query.q or "", actor.workspace_id), continued_as=None)
    if query.sent_back is not None:
        runs = runs.filter(WAS_SENT_BACK if query.sent_back else ~WAS_SENT_BACK)
    page = paginate(request, query, runs, ["-started_at", "-id"], lambda run: run)
    return Page(results=summaries(actor, page.results), next=page.next)


@endpoint("GET", "runs/<uuid:id>/")
def get_run(actor: User, id: UUID) -> RunDetail:
    return show_run(actor, id)


@endpoint("GET", "runs/<uuid:id>/events/", returns=Page[RunEvent])
def list_events(request: Request, actor: User, id: UUID, query: EventsQuery) -> Response:
    run = find_run(actor, id, Permission.READ_RUNS)
    after = read_cursor(request, query.cursor) if query.cursor else query.after
    events = next_events(run, after, query.limit)
    last = after + len(events)
    return Response({"results": events, "next": next_url(request, last) if last < run.seq else None})


@endpoint("POST", "runs/<uuid:id>/cancel/")
def cancel_run(actor: User, id: UUID) -> RunDetail:
    actions.cancel_run(find_run(actor, id, Permission.MANAGE_RUNS).id, actor=actor)
    return show_run(actor, id)


@endpoint("POST", "runs/<uuid:id>/withdraw/")
def withdraw_run(actor: User, id: UUID) -> RunDetail:
    actions.withdraw_run(find_run(actor, id, Permission.START_FLOWS).id, actor=actor)
    return show_run(actor, id)


@endpoint("POST", "runs/<uuid:id>/retry/", 201, returns=RunDetail)
def retry_run(request: Request, actor: User, id: UUID, query: WaitQuery, body: Retry) -> Response:
    decisions: dict[str, Decision] = {
        call: SendAgain() if decision.send else ItHappened(decision.result)
        for call, decision in body.decisions.items()
    }
    run = retrying.retry_run(find_run(actor, id, Permission.MANAGE_RUNS).id, decisions, actor=actor)
    return created(request, actor, run, query.wait)


@endpoint("POST", "runs/<uuid:id>/resubmit/", 201, returns=RunDetail, parameters=[IDEMPOTENCY_KEY])
def resubmit_run(request: Request, actor: User, id: UUID, query: WaitQuery, body: Resubmission) -> Response:
    run = resubmitting.resubmit_run(
        find_run(actor, id, Permission.START_FLOWS),
        {} if body.input is None else body.input,
        actor=actor,
        locale=body.locale,
        idempotency_key=request.headers.get("Idempotency-Key"),
        if_status=body.if_status,
    )
    return created(request, actor, run, query.wait)


@endpoint("POST", "runs/<uuid:id>/release/")
def release_values(actor: User, id: UUID) -> RunDetail:
    actions.release_values(find_run(actor, id, Permission.MANAGE_RUNS).id, actor=actor)
    return show_run(actor, id)


@endpoint("POST", "runs/<uuid:id>/signals/<path:name>/", 202, parameters=[IDEMPOTENCY_KEY])
def send_signal(request: Request, actor: User, id: UUID, name: str, body: Json) -> None:
    run = find_run(actor, id, Permission.MANAGE_RUNS)
    actions.send_signal(
        run.id, name, body, actor=actor, idempotency_key=request.headers.get("Idempotency-Key")
    )
