"""An execution's parts in the database, read only when the interpreter asks for them."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database import sql
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.execution import Part
from flowstudio.engine.core.storage import load_part
from flowstudio.language import codec
from flowstudio.runs.models import Run, RunPart

_REMEMBERED_RUNS = 64
_UPSERT = (
    "INSERT INTO runs_runpart (run_id, key, text) VALUES (%s, %s, %s) "
    "ON CONFLICT (run_id, key) DO UPDATE SET text = excluded.text"
)
_DELETE = "DELETE FROM runs_runpart WHERE run_id = %s AND key = %s"


class _Remembered(NamedTuple):
    revision: int
    parts: dict[str, Part | None]
    is_complete: bool  # it has been kept since the run began, so a part that it lacks does not exist


# What was last committed for the busiest runs, so that a large state is not parsed again for every step.
_remembered: OrderedDict[UUID, _Remembered] = OrderedDict()
_remembering = threading.Lock()


class StoredParts:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._changed: set[str] = set()
        self._is_new = run.revision == 0 and run.retry_of is None
        with _remembering:
            last = _remembered.pop(run.id, None)
        if last is None or last.revision != run.revision:
            last = _Remembered(run.revision, {}, self._is_new)
        self._known = last.parts
        self._is_complete = last.is_complete

    def get(self, key: str, /) -> Part | None:
        if key not in self._known and not self._is_complete:
            self._known[key] = self._read(key)
        return self._known.get(key)

    def _read(self, key: str) -> Part | None:
        return next(map(load_part, _text_of(self._run.id, key)), None)

    def update(self, changed: Mapping[str, Part | None]) -> None:
        self._known.update(changed)
        self._changed.update(changed)

    def save(self) -> None:
        run_id = self._run.id
        kept = [(run_id, key, codec.dumps(part)) for key in self._changed if (part := self._known[key])]
        gone = [key for key in self._changed if self._known[key] is None]
        sql.execute(_UPSERT, *kept)
        if not self._is_new:
            sql.execute(_DELETE, *((run_id, key) for key in gone))
        for key in gone:
            del self._known[key]

    def remember(self) -> None:
        """Only after the commit: a revision that was rolled back comes again with other content."""
        if self._run.finished_at is None:
            with _remembering:
                _remembered[self._run.id] = _Remembered(self._run.revision, self._known, self._is_complete)
                if len(_remembered) > _REMEMBERED_RUNS:
                    _remembered.popitem(last=False)


@prepared
def _text_of(run_id: UUID, key: str) -> QuerySet[RunPart, str]:
    return RunPart.objects.filter(run_id=run_id, key=key).values_list("text", flat=True)


def copy_parts(origin: Run, copy: Run) -> None:
    parts = (RunPart(run=copy, key=part.key, text=part.text) for part in origin.parts.all())
    RunPart.objects.bulk_create(parts, batch_size=200)
