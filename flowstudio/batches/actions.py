"""A batch is stored whole and then started row by row, so that a crash loses and repeats none."""

import logging
import time
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Min

from flowstudio.audit.actions import record
from flowstudio.batches import matching
from flowstudio.batches.cautions import without_repeats
from flowstudio.batches.models import Batch, BatchRow
from flowstudio.database.outages import outage_behind
from flowstudio.database.transactions import writing
from flowstudio.files.access import openable_file
from flowstudio.files.models import File
from flowstudio.files.tables.reading import Table, read_table
from flowstudio.files.tables.sheets import SheetError
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_start
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import NamedField
from flowstudio.runs import clock
from flowstudio.runs.entry import Entry
from flowstudio.runs.starting import start_run
from flowstudio.runs.tool_files import MAX_READ_BYTES
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_ROUND_SECONDS = 3

logger = logging.getLogger(__name__)


class Plan(NamedTuple):
    file: File
    version: int
    table: Table
    fields: list[NamedField]
    columns: dict[str, str]
    lines: list[matching.Line]


def plan_batch(
    flow: Flow,
    file_id: str,
    sheet: str | None,
    columns: Mapping[str, str] | None,
    locale: str | None,
    *,
    actor: User,
) -> Plan:
    """Stores nothing. With no `columns`, they are matched to the fields by name."""
    require_start(actor, flow)
    pinned = pinning.pin(flow, None)
    if (file := openable_file(actor, file_id)) is None:
        raise Problem(422, "There is no such file, or you may not open it.")
    if file.size > MAX_READ_BYTES:
        raise Problem(422, f"A spreadsheet may be at most {MAX_READ_BYTES // MEGABYTE} MB.")
    declared = pinned.checked.definition.input
    try:
        with file.content.open("rb") as stored:
            table = read_table(stored.read(), sheet, matching.wanted_columns(declared, columns))
    except SheetError as error:
        raise Problem(422, str(error), sheets=error.sheets) from None
    except UnreadableFileError as error:
        raise Problem(422, str(error)) from None
    fields = matching.fields_of(declared, table)
    chosen = matching.suggest(fields, table) if columns is None else dict(columns)
    lines = matching.match(fields, table, chosen, locale, Entry(actor).confirm)
    lines = without_repeats(flow.id, pinned.checked.definition, lines)
    return Plan(file, pinned.version.number, table, fields, chosen, lines)


def start_batch(flow: Flow, plan: Plan, *, skip_misfits: bool, actor: User) -> Batch:
    if plan.fields and not plan.columns:
        raise Problem(422, "No column of the file is matched to a field of the flow. Is it the right sheet?")
    misfits = [line for line in plan.lines if line.problem]
    if misfits and (not skip_misfits or len(misfits) == len(plan.lines)):
        first = misfits[0]
        raise Problem(422, f"{len(misfits):,} of the rows do not fit. Row {first.number}: {first.problem}")
    if not plan.lines:
        raise Problem(422, "The file has no rows under its column names.")
    file = plan.file
    batch = Batch(flow=flow, version=plan.version, starter=actor, created_at=clock.now())
    batch.upload, batch.file_name, batch.checksum = file.id, file.name, file.sha256
    batch.sheet = plan.table.sheet
    try:
        with writing():
            batch.save(force_insert=True)
            BatchRow.objects.bulk_create(
                (BatchRow(batch=batch, **line._asdict()) for line in plan.lines), 500
            )
            _record(batch, "batch.started", actor=actor, rows=len(plan.lines) - len(misfits))
    except IntegrityError:
        earlier = flow.batches.get(upload=file.id)
        raise Problem(409, "This upload has been started already.", batch_id=str(earlier.id)) from None
    return batch


def stop_batch(batch: Batch, *, actor: User) -> None:
    """Runs that have started go on."""
    with writing():
        left = batch.rows.filter(input__isnull=False).update(input=None, problem=f"Stopped by {actor.name}.")
        if not left:
            raise Problem(409, "Every row has been started already. A run can be cancelled on its own page.")
        _record(batch, "batch.stopped", actor=actor, rows=left)


def _record(batch: Batch, action: str, *, actor: User, rows: int) -> None:
    details = {"name": batch.file_name, "sheet": batch.sheet, "sha256": batch.checksum, "rows": rows}
    record(actor.workspace_id, action, str(batch.id), actor=actor, flow_id=batch.flow.key, details=details)


def start_waiting_rows() -> None:
    """Batches take turns, so that a long one holds no other up. Safe in several processes at once."""
    waiting, ends_at = BatchRow.objects.filter(input__isnull=False), time.monotonic() + _ROUND_SECONDS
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
        # Left to start, it would be the first of every round, and hold up all batches for good.
        logger.exception("Row %s of the batch %s failed.", row.number, batch.id)
        row.problem = "Something went wrong in Flowstudio. The server's log has the cause."
    row.input = None
    row.save(update_fields=["input", "run", "problem"])
