"""A batch's spreadsheet holds the data of all its runs, so it is erased with the last of them."""

from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from django.db.models import Q

from flowstudio.batches.models import Batch, BatchRow
from flowstudio.files.models import File
from flowstudio.runs.models import RunFile

_ERASED = "The reason was erased with the spreadsheet."


def erase_spreadsheet(run_id: UUID) -> None:
    BatchRow.objects.filter(run=run_id).update(cells=None)
    for batch in Batch.objects.filter(rows__run=run_id):
        # Locked, so that the last two runs do not each leave it to the other.
        exists = bool(File.objects.filter(id=batch.upload).select_for_update(no_key=True).values_list("id"))
        if _is_still_needed([batch], [run_id]):
            continue
        # The problem quotes the row's cells.
        batch.rows.filter(problem__isnull=False).update(problem=_ERASED, cells=None)
        if exists and not _is_still_needed(Batch.objects.filter(upload=batch.upload), [run_id]):
            # Now it is one of the run's files, and goes as they do.
            RunFile.objects.bulk_create([RunFile(run_id=run_id, file_id=batch.upload)], ignore_conflicts=True)


def spreadsheets_left(run_ids: Sequence[UUID]) -> Iterator[str]:
    for batch in Batch.objects.filter(rows__run__in=run_ids):
        if not File.objects.filter(id=batch.upload).exists():
            continue
        sharing = Batch.objects.filter(upload=batch.upload)  # one upload can be started in several flows
        if _is_still_needed(sharing, run_ids) or _other_runs_use(batch.upload, run_ids):
            row = batch.rows.get(run__in=run_ids).number
            yield (
                f"Row {row:,} of the spreadsheet “{batch.file_name}”, which other runs use too. "
                "The spreadsheet is erased with the last of them."
            )


def _is_still_needed(batches: Iterable[Batch], erased: Sequence[UUID]) -> bool:
    in_use = Q(input__isnull=False) | Q(run__isnull=False, run__erased_at=None)
    rows = BatchRow.objects.filter(in_use).exclude(run__in=erased).values_list("number")
    # From the end, because retention erases from the start.
    return any(rows.filter(batch=batch).order_by("-number").first() for batch in batches)


def _other_runs_use(file_id: UUID, erased: Sequence[UUID]) -> bool:
    return RunFile.objects.filter(file_id=file_id).exclude(run__in=erased).exists()
