"""A batch is stored whole and then started row by row, so that a crash loses and repeats none."""

import logging
import time
from collections import deque

from django.db import transaction
from django.db.models import Min

from flowstudio.audit.actions import record
from flowstudio.batches.matching import Line
from flowstudio.batches.models import Batch, BatchRow
from flowstudio.batches.planning import Plan
from flowstudio.batches.repeats import digests_of, without_rows_run_before
from flowstudio.database.outages import outage_behind
from flowstudio.database.transactions import writing
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_start
from flowstudio.language.faults import FaultsError
from flowstudio.runs import clock
from flowstudio.runs.starting import start_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_ROUND_SECONDS = 3

logger = logging.getLogger(__name__)


def start_batch(flow: Flow, plan: Plan, *, skip_misfits: bool, actor: User) -> Batch:
    if plan.fields and not plan.columns:
        raise Problem(422, "No column of the file is matched to a field of the flow. Is it the right sheet?")
    file = plan.file
    source = {"upload": file.id, "file_name": file.name, "checksum": file.sha256, "sheet": plan.table.sheet}
    batch = Batch(flow=flow, version=plan.version, starter=actor, created_at=clock.now(), **source)
    with writing():
        # Locked, so that of two batches that start at once, the second sees the rows of the first.
        Flow.objects.select_for_update(no_key=True).get(pk=flow.pk)
        if earlier := flow.batches.filter(upload=file.id).first():
            raise Problem(409, "This upload has been started already.", batch_id=str(earlier.id))
        lines = without_rows_run_before(flow, plan.lines, plan.run_again, actor)
        _require_rows(lines, skip_misfits=skip_misfits)
        batch.save(force_insert=True)
        BatchRow.objects.bulk_create((_row_of(batch, line) for line in lines if not plan.is_title(line)), 500)
        _record(batch, "batch.started", actor=actor, rows=sum(line.input is not None for line in lines))
    return batch


def _require_rows(lines: list[Line], *, skip_misfits: bool) -> None:
    has_input = any(line.input is not None for line in lines)
    misfits = [line for line in lines if line.problem and line.is_data]
    if misfits and not (skip_misfits and has_input):
        first = misfits[0]
        raise Problem(
            422, f"{len(misfits):,} of the rows do not fit. Row {first.row.number}: {first.problem}"
        )
    if not has_input:
        raise Problem(422, "The file has no rows under its column names.")


def _row_of(batch: Batch, line: Line) -> BatchRow:
    row = BatchRow(
        batch=batch, number=line.row.number, input=line.input, problem=line.problem, cells=line.cells
    )
    if line.input is not None:
        row.values_digest, row.sheet_digest = digests_of(line)
    return row


def stop_batch(batch: Batch, *, actor: User) -> None:
    """Runs that have started go on."""
    with writing():
        left = batch.rows.filter(input__isnull=False).update(
            input=None, problem=f"Stopped by {actor.name}.", values_digest=None, sheet_digest=None
        )
        if not left:
            raise Problem(409, "Every row has been started already. A run can be cancelled on its own page.")
        _record(batch, "batch.stopped", actor=actor, rows=left)


def _record(batch: Batch, action: str, *, actor: User, rows: int) -> None:
    details = {"name": batch.file_name, "sheet": batch.sheet, "sha256": batch.checksum, "rows": rows}
    record(actor.workspace_id, action, str(batch.id), actor=actor, flow_id=batch.flow.key, details=details)


def start_waiting_rows() -> None:
    """Batches take turns, so that a long one holds no other up. Safe in several processes at once."""
    waiting = BatchRow.objects.filter(input__isnull=False)
    ends_at = time.monotonic() + _ROUND_SECONDS
    if not waiting.exists():
        return
    turns = deque(waiting.values_list("batch_id").annotate(first=Min("id")).order_by("first"))
    while turns and time.monotonic() < ends_at:
        batch_id, first = turns.popleft()
        with writing():
            rest = waiting.filter(batch_id=batch_id, id__gte=first).order_by("id")
            if row := rest.select_for_update(skip_locked=True).first():
                _start(row)
                turns.append((batch_id, row.id))


def _start(row: BatchRow) -> None:
    batch = Batch.objects.select_related("flow", "starter__workspace").get(id=row.batch_id)
    try:
        with transaction.atomic():
            require_start(batch.starter, batch.flow)
            row.run = start_run(batch.flow, row.input, actor=batch.starter, version=batch.version)
    except (Problem, FaultsError) as refusal:
        row.problem = str(refusal)
    except Exception as error:
        if outage_behind(error):
            raise  # and the row is tried again
        # If it stayed in the queue, it would fail first in every round and block all batches.
        logger.exception("Row %s of the batch %s failed.", row.number, batch.id)
        row.problem = "Something went wrong in Flowstudio. The server's log has the cause."
    row.input = None
    if row.problem:
        row.values_digest = row.sheet_digest = None
    row.save(update_fields=["input", "run", "problem", "values_digest", "sheet_digest"])
