"""Blanks an erased run's audit records. Other apps register here to erase their own data of a run."""

from collections.abc import Callable, Iterable, Sequence
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.audit.blocks import reindex_blocks
from flowstudio.audit.models import BLANK_RECORD, AuditRecord

RUN_ERASED = "run.erased"
FILE_ERASED = "file.erased"

# Each is given an ended run's id, and removes its data in the erasure's transaction.
erasers: list[Callable[[UUID], object]] = []
# Each is given runs that are about to be erased, and names the copies of their data that will have to stay.
remains_finders: list[Callable[[Sequence[UUID]], Iterable[str]]] = []


def blank_records(workspace_id: int, records: QuerySet[AuditRecord]) -> None:
    """Call it after the erasure's own record is written, which takes the chain's lock."""
    records = records.exclude(action__in=(RUN_ERASED, FILE_ERASED))
    records.update(**BLANK_RECORD)
    reindex_blocks(workspace_id, records.values_list("seq", flat=True))
