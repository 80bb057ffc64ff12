"""Erases a row with its history, and a run's part in the history of rows. Who did what and when stays."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.audit.actions import record
from flowstudio.files.models import File
from flowstudio.language.values import Json
from flowstudio.runs.erasure import delete_unused_files, forget_files
from flowstudio.runs.models import Run, RunFile
from flowstudio.tables import cells, holds, storage
from flowstudio.tables.actions import changing, existing_row
from flowstudio.tables.models import BLANK_CHANGE, Change, Hold, Row, RowFile, Table
from flowstudio.tables.storage import Edit, Origin
from flowstudio.workspaces.models import User


def erase_row(table: Table, key: Json, *, actor: User, reason: str) -> None:
    """A row that was deleted earlier can be erased too."""
    with changing(table):
        row = existing_row(table, key, or_deleted=True)
        cells.refuse_if_held(table, row, holds.held_in([row])[row.id])
        (row,) = storage.write(table, [Edit(row, None)], Origin(actor.name))
        rows = Row.objects.filter(id=row.id)
        rows.update(seal=storage.seal_of(table.id, None, row.revision, None))
        _erase(table, rows, actor)
        details = storage.audit_details(table) | {"reason": reason}
        record(table.workspace_id, "row.erased", table.definition.id, actor=actor, details=details)


def erase_history(table: Table, *, actor: User) -> None:
    """Of a table that is being deleted."""
    _erase(table, table.rows.all(), actor)


def _erase(table: Table, rows: QuerySet[Row], actor: User) -> None:
    rows.update(key=None)
    Change.objects.filter(row__in=rows).update(**BLANK_CHANGE)
    links = RowFile.objects.filter(row__in=rows)
    files = list(links.values_list("file_id", flat=True))
    links.delete()
    if deleted := delete_unused_files(files):
        forget_files(table.workspace_id, deleted, actor=actor)


def erase_run_history(run_id: UUID) -> None:
    """Rows keep the values that the run gave them: those are the table's. What it still holds goes back."""
    changes = Change.objects.filter(run_id=run_id)
    run = Run.objects.get(id=run_id)
    # An earlier run of a request may be erased while a later one goes on.
    left = Hold.objects.filter(request_id=run.request_id) if run.continued_as is None else Hold.objects.none()
    if not changes.exists() and not left.exists():
        return
    storage.lock_tables(run.workspace_id)
    for row in holds.held_by(run.request_id) if run.continued_as is None else ():
        storage.new_change(row.row_id, None, "released", Origin(None, run.id, run.flow.key), {}).save()
    left.delete()
    changes.update(**BLANK_CHANGE)


def values_left(run_ids: Sequence[UUID]) -> Iterator[str]:
    written = Change.objects.filter(run_id__in=run_ids, kind__in=("added", "changed"), row__key__isnull=False)
    for table in Table.objects.filter(id__in=written.values("row__table")).order_by("key"):
        yield f"What it saved in the table {table.title}. Erase those rows there."
    shared = RowFile.objects.filter(file__in=RunFile.objects.filter(run__in=run_ids).values("file"))
    for name in (
        File.objects.filter(id__in=shared.values("file")).order_by("name").values_list("name", flat=True)
    ):
        yield f"The file “{name}”, which a row of a table holds. It is erased with that row."
