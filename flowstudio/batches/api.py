from io import BytesIO
from pathlib import PurePath
from typing import Literal, get_args
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import FileResponse
from rest_framework.request import Request

from flowstudio.batches import actions
from flowstudio.batches.cancelling import cancel_waiting_runs
from flowstudio.batches.matching import Line
from flowstudio.batches.models import Batch, BatchRow
from flowstudio.batches.planning import BatchFile, Plan, plan_batch
from flowstudio.batches.repeats import duplicate_rows, without_rows_run_before
from flowstudio.batches.results import count_runs, results_of
from flowstudio.engine.core.events import Status
from flowstudio.files.isolation import run_isolated_sync
from flowstudio.files.tables import writing
from flowstudio.files.tables.fields import fits_a_cell
from flowstudio.files.tables.uploads import (
    MAX_FILE_SECONDS,
    LeftOutRow,
    Misfit,
    SheetField,
    SheetPreview,
    header_choices,
)
from flowstudio.flows.access import closed_flows, is_bound, is_open_run
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.models import Flow
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.models import SENT_BACK, Run
from flowstudio.web.bodies import Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may, require
from flowstudio.workspaces.models import User

_MISFITS_SHOWN = 200
_ROWS_SHOWN = 3
_OUTCOMES_SHOWN = 10


class NewBatch(BatchFile):
    skip_misfits: bool = False


class BatchPreview(SheetPreview):
    rows: int
    fitting: int
    first_inputs: list[JsonObject]
    left_out: list[LeftOutRow]  # every row that starts no run, titles and totals too
    misfits: list[Misfit]  # the first 200 of those for which a start needs `skipMisfits`
    warnings: list[Misfit]  # of rows that do fit: the first 200
    started_before: str | None  # when this sheet of a file with these very bytes was last started


class BatchSummary(Reply):
    id: UUID
    flow_id: str
    flow_version: int
    file_name: str
    sheet: str | None
    started_by: str
    started_at: str
    rows: int
    to_start: int
    not_started: int
    runs: dict[str, int]  # by status
    sent_back: int  # of the cancelled runs
    outcomes: dict[str, int]  # of the completed runs: the ten commonest


class ResultsQuery(Query):
    format: Literal["xlsx", "csv"] = "xlsx"


def _visible(person: User) -> QuerySet[Batch]:
    batches = Batch.objects.filter(flow__workspace_id=person.workspace_id).select_related("flow", "starter")
    if not may(person, Permission.READ_RUNS):
        return batches.filter(starter=person)
    if is_bound(person, Permission.READ_RUNS):
        return batches.filter(Q(starter=person) | _is_open(person))
    return batches


def _is_open(person: User) -> Q:
    """Editor groups keep the person from neither its flow nor any of its runs."""
    rows = BatchRow.objects.filter(batch=OuterRef(OuterRef("id")))
    closed_runs = Run.objects.filter(id__in=rows.values("run")).exclude(is_open_run(person.id))
    return ~Q(flow__in=closed_flows(person.id)) & ~Q(Exists(closed_runs))


def _has(person: User, batch: Batch, permission: Permission) -> bool:
    if is_bound(person, permission) and not Batch.objects.filter(_is_open(person), id=batch.id).exists():
        return False
    return may(person, permission)


def _find(person: User, batch_id: UUID) -> Batch:
    if (batch := _visible(person).filter(id=batch_id).first()) is None:
        raise Problem(404, "There is no such batch, or you may not see it.")
    return batch


def _find_manageable(person: User, batch_id: UUID) -> Batch:
    batch = _find(person, batch_id)
    if batch.starter != person and not _has(person, batch, Permission.MANAGE_RUNS):
        require(person, Permission.MANAGE_RUNS)
        raise Problem(403, "Only the flow's editors and admins may stop someone else's batch.")
    return batch


def _summary(batch: Batch) -> BatchSummary:
    counts = batch.rows.aggregate(rows=Count("id"), to_start=Count("input"), not_started=Count("problem"))
    runs, outcomes = count_runs(batch)
    return BatchSummary(
        id=batch.id,
        flow_id=batch.flow.key,
        flow_version=batch.version,
        file_name=batch.file_name,
        sheet=batch.sheet,
        started_by=batch.starter.name,
        started_at=iso(batch.created_at),
        runs={status: runs[status] for status in get_args(Status)},
        sent_back=runs[SENT_BACK],
        outcomes=dict(outcomes.most_common(_OUTCOMES_SHOWN)),
        **counts,
    )


def _plan(actor: User, key: str, body: BatchFile) -> tuple[Flow, Plan]:
    flow = find_flow(actor, key, Permission.START_FLOWS)
    return flow, plan_batch(flow, body, actor=actor)


def _warnings(plan: Plan, lines: list[Line]) -> list[Misfit]:
    starting = {line.row.number for line in lines if line.input is not None}
    remarks = [(note.row, note.message) for note in plan.table.notes if note.kind == "remark"]
    found = sorted(remark for remark in (*remarks, *duplicate_rows(lines)) if remark[0] in starting)
    return [Misfit(row=row, message=message) for row, message in found[:_MISFITS_SHOWN]]


@endpoint("POST", "flows/<str:id>/batches/preview/")
def preview_batch(actor: User, id: str, body: BatchFile) -> BatchPreview:
    flow, plan = _plan(actor, id, body)
    lines = without_rows_run_before(flow, plan.lines, plan.run_again, actor)
    inputs = [line.input for line in lines if line.input is not None]
    left_out = [(line, line.problem) for line in lines if line.problem]
    misfits = [Misfit(row=line.row.number, message=problem) for line, problem in left_out if line.is_data]
    earlier = (
        flow.batches.filter(checksum=plan.file.sha256, sheet=plan.table.sheet).order_by("created_at").last()
    )
    return BatchPreview(
        sheet=plan.table.sheet,
        sheets=list(plan.table.sheets),
        encoding=plan.table.encoding,
        header_row=plan.table.header_row,
        top_rows=header_choices(plan.table.top_rows),
        headers=plan.table.headers,
        fields=[
            SheetField(
                name=field.name,
                label=field.label,
                required=field.required
                and all(key is None for key in (field.default, field.show_if, field.required_if)),
                fits_a_cell=fits_a_cell(field),
            )
            for field in plan.fields
            if not (field.calculate or field.look_up)
        ],
        columns=plan.columns,
        rows=sum(not plan.is_title(line) for line in lines),
        fitting=len(inputs),
        first_inputs=inputs[:_ROWS_SHOWN],
        left_out=[
            LeftOutRow(row=line.row.number, text=line.row.excerpt(), message=problem, remedy=line.remedy)
            for line, problem in left_out
        ],
        misfits=misfits[:_MISFITS_SHOWN],
        warnings=_warnings(plan, lines),
        started_before=iso(earlier.created_at) if earlier else None,
    )


@endpoint("GET", "flows/<str:id>/batches/")
def list_batches(request: Request, actor: User, id: str, query: PageQuery) -> Page[BatchSummary]:
    batches = _visible(actor).filter(flow=find_flow(actor, id, Permission.START_FLOWS))
    return paginate(request, query, batches, ["-created_at", "id"], _summary)


@endpoint("POST", "flows/<str:id>/batches/", 201)
def create_batch(actor: User, id: str, body: NewBatch) -> BatchSummary:
    flow, plan = _plan(actor, id, body)
    return _summary(actions.start_batch(flow, plan, skip_misfits=body.skip_misfits, actor=actor))


@endpoint("GET", "batches/<uuid:id>/")
def get_batch(actor: User, id: UUID) -> BatchSummary:
    return _summary(_find(actor, id))


@endpoint("POST", "batches/<uuid:id>/stop/")
def stop(actor: User, id: UUID) -> BatchSummary:
    batch = _find_manageable(actor, id)
    actions.stop_batch(batch, actor=actor)
    return _summary(batch)


@endpoint("POST", "batches/<uuid:id>/cancel/")
def cancel(actor: User, id: UUID) -> BatchSummary:
    """Stops the batch, and cancels its waiting runs for a few seconds. Repeat it while any wait."""
    batch = _find_manageable(actor, id)
    cancel_waiting_runs(batch, actor=actor)
    return _summary(batch)


@endpoint(
    "GET",
    "batches/<uuid:id>/results/",
    responses={(200, "application/octet-stream"): {"type": "string", "format": "binary"}},
)
def download_results(actor: User, id: UUID, query: ResultsQuery) -> FileResponse:
    batch = _find(actor, id)
    write, media_type = writing.FORMATS[query.format]
    table = results_of(batch, with_errors=_has(actor, batch, Permission.READ_RUNS))
    try:
        content = run_isolated_sync(write, *table, seconds=MAX_FILE_SECONDS)
    except ValueError as error:
        raise Problem(422, str(error)) from None
    name = f"{PurePath(batch.file_name).stem} results.{query.format}"
    return FileResponse(BytesIO(content), as_attachment=True, filename=name, content_type=media_type)
