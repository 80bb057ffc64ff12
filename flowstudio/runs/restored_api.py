from typing import Annotated
from uuid import UUID

from pydantic import Field
from rest_framework.request import Request

from flowstudio.runs.lookup import find_run, inside_runs
from flowstudio.runs.restored import able_to_go_on, release_run
from flowstudio.runs.shapes import RunSummary
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

MAX_RELEASES = 200


class Release(Body):
    ids: list[Annotated[UUID, Field(strict=False)]] = Field(min_length=1, max_length=MAX_RELEASES)


class ReleaseResult(Reply):
    id: UUID
    released: bool
    retried_as: UUID | None = None
    detail: str | None = None


class ReleaseResults(Reply):
    results: list[ReleaseResult]


@endpoint("GET", "restored-runs/", operation_id="restored_runs_list")
def list_restored_runs(request: Request, actor: User, query: PageQuery) -> Page[RunSummary]:
    require(actor, Permission.READ_RUNS)
    runs = able_to_go_on().filter(doubted=True) & inside_runs(actor)
    page = paginate(request, query, runs, ["-started_at", "-id"], lambda run: run)
    return Page(results=summaries(actor, page.results), next=page.next)


@endpoint("POST", "restored-runs/release/")
def release_runs(actor: User, body: Release) -> ReleaseResults:
    require(actor, Permission.MANAGE_WORKSPACE)
    return ReleaseResults(results=[_release(run_id, actor) for run_id in dict.fromkeys(body.ids)])


def _release(run_id: UUID, actor: User) -> ReleaseResult:
    try:
        retry = release_run(find_run(actor, run_id, Permission.MANAGE_RUNS).id, actor=actor)
    except Problem as problem:
        return ReleaseResult(id=run_id, released=False, detail=problem.detail)
    return ReleaseResult(id=run_id, released=True, retried_as=retry.id if retry else None)
