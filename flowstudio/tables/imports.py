"""Writes many rows, all or nothing, without a long transaction that would hold up everyone else.

The rows are first staged beside the table. Then the table is closed: people's changes are refused, and runs'
calls wait. The worker checks the staged rows against the table as it now stands, and only then applies them,
a chunk at a time. From there on nothing can refuse a row, and after a crash the worker simply goes on.
"""

import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias
from uuid import UUID, uuid4

from django.db import IntegrityError

from flowstudio.audit.actions import record
from flowstudio.database.chunks import chunked
from flowstudio.database.transactions import writing
from flowstudio.language import codec
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import JsonObject, same
from flowstudio.runs import clock
from flowstudio.tables import access, cells, storage
from flowstudio.tables.actions import changing
from flowstudio.tables.holds import held_in
from flowstudio.tables.models import Import, ImportChunk, Table
from flowstudio.tables.storage import CHUNK_SIZE, Edit, Origin
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_SECONDS_PER_PASS = 3
_ABANDONED_MS = 3_600_000  # far longer than any staging takes

Records: TypeAlias = Iterable[tuple[int, JsonObject]]  # each with the number of its row in the file


class Planned(NamedTuple):
    number: int  # of its row in the file
    kind: Literal["added", "changed", "same", "problem"]
    values: JsonObject  # those that differ from the row's, with None for an emptied cell
    before: JsonObject | None = None
    problem: str | None = None
    key: str = ""  # the row's sort key

    @property
    def replaced(self) -> JsonObject | None:
        """What the cells that change hold now. None for a new row."""
        return _cells_of(self.before, self.values)


class Digest:
    """Of what an import would change, so that it can be held to what its preview showed."""

    def __init__(self) -> None:
        self._hash = sha256()

    def add(self, plan: Planned) -> None:
        if plan.kind in ("added", "changed"):
            self._hash.update(codec.dumps([plan.key, plan.replaced, plan.values]).encode())

    @property
    def text(self) -> str:
        return self._hash.hexdigest()


def preview(table: Table, records: Records, *, actor: User) -> Iterator[Planned]:
    """A record adds a row, or changes the given columns of the one with its key."""
    source = cells.typed_by(actor)
    first_use: dict[str, int] = {}
    for chunk in chunked(records, CHUNK_SIZE):
        keys, problems = {}, {}
        for number, values in chunk:
            try:
                keys[number] = cells.key_in(table, values, source)
            except FaultsError as error:
                problems[number] = str(error)
        rows = storage.read_rows(table, set(keys.values()))
        held = held_in(rows.values())
        for number, values in chunk:
            if number in keys and first_use.setdefault(keys[number], number) != number:
                problems[number] = f"Row {first_use[keys[number]]:,} has the same key."
            if number in problems:
                yield Planned(number, "problem", values, problem=problems[number])
                continue
            row = rows[keys[number]]
            try:
                changes = cells.saved(table, row, values, source)
                is_same = same(cells.merged(table, row, changes, held[row.id]), row.values)
            except (FaultsError, Problem) as error:
                yield Planned(number, "problem", values, row.values, str(error))
                continue
            kind: Literal["added", "changed", "same"] = (
                "same" if is_same else "changed" if row.values else "added"
            )
            yield Planned(number, kind, changes, row.values, key=row.key)


def start_import(
    table: Table,
    records: Records,
    *,
    actor: User,
    name: str,
    job_id: UUID | None = None,
    previewed: str | None = None,
) -> Import:
    """Raises Problem, with the record's number as `row`, at the first that does not fit.

    `previewed` is the text of a preview's `Digest`.
    """
    access.require_edit(actor, table)
    revision = table.revision
    job = Import(id=job_id or uuid4(), table=table, actor=actor, name=name, started_at=clock.now())
    digest = Digest()
    try:
        with writing():
            job.save(force_insert=True)
    except IntegrityError:
        raise Problem(409, "An import with this id has been started already.") from None
    try:
        differing = (plan for plan in preview(table, records, actor=actor) if plan.kind != "same")
        for chunk in chunked(differing, CHUNK_SIZE):
            if unfit := next((plan for plan in chunk if plan.problem), None):
                raise Problem(422, refused(unfit.number, unfit.problem), row=unfit.number)
            for plan in chunk:
                digest.add(plan)
            with writing():
                rows = [[plan.number, plan.key, plan.values, plan.replaced] for plan in chunk]
                job.chunks.create(first=job.total, rows=rows)
                job.total += len(chunk)
                job.save(update_fields=["total"])
        if previewed not in (None, digest.text):
            raise Problem(409, "Nothing was imported: rows were changed after the preview. Look at it again.")
        with changing(table):
            access.require_edit(actor, table)
            if table.revision != revision:
                raise Problem(409, "Nothing was imported: the table's columns were changed meanwhile.")
            table.importing, job.status = True, "checking"
            table.save(update_fields=["importing"])
            job.save()
    except Exception:
        with writing():
            Import.objects.filter(id=job.id, status="staging").delete()
        raise
    return job


def advance_imports() -> None:
    """Works for a few seconds. The next call continues."""
    deadline = time.monotonic() + _SECONDS_PER_PASS
    unfinished = Import.objects.filter(status__in=("staging", "checking", "applying")).order_by("started_at")
    for job in unfinished:
        if job.status != "staging":
            while time.monotonic() < deadline and _advance(job):
                pass
        elif job.started_at < clock.now() - _ABANDONED_MS:
            with writing():
                Import.objects.filter(id=job.id, status="staging").delete()


def _advance(known: Import) -> bool:
    """One chunk. False once there is nothing more for this worker to do."""
    with writing():
        unfinished = Import.objects.filter(id=known.id, status__in=("checking", "applying"))
        job = unfinished.select_for_update(skip_locked=True, no_key=True).first()
        if job is None:
            return False
        chunk = job.chunks.filter(first=job.checked if job.status == "checking" else job.done).first()
        if job.status == "applying" and chunk:
            storage.write(job.table, _edits(job.table, chunk), Origin(job.actor.name))
            job.done += len(chunk.rows)
            chunk.delete()
        elif job.status == "applying":
            _finish(job)
        elif chunk:
            _check(job, chunk)
        else:
            job.status = "applying"
        job.save()
    return True


def _check(job: Import, chunk: ImportChunk) -> None:
    try:
        edits = _edits(job.table, chunk)
        job.added += sum(edit.row.values is None for edit in edits)
        job.changed += sum(edit.row.values is not None for edit in edits)
        storage.refuse_if_full(job.table, job.added)
    except Problem as problem:
        job.status, job.problem, job.added, job.changed = "failed", problem.detail, 0, 0
        job.chunks.all().delete()
        Table.objects.filter(id=job.table_id).update(importing=False)
    job.checked += len(chunk.rows)


def _edits(table: Table, chunk: ImportChunk) -> list[Edit]:
    rows = storage.read_rows(table, [key for _, key, *_ in chunk.rows])
    held = held_in(rows.values())
    edits = []
    for number, key, changes, replaced in chunk.rows:
        row = rows[key]
        if not same(_cells_of(row.values, changes), replaced):
            raise Problem(409, refused(number, "It was changed meanwhile. Look at a new preview."))
        try:
            edits.append(Edit(row, cells.merged(table, row, changes, held[row.id])))
        except (FaultsError, Problem) as error:
            raise Problem(409, refused(number, f"It was changed meanwhile. {error}")) from None
    return edits


def _cells_of(values: JsonObject | None, names: Iterable[str]) -> JsonObject | None:
    return values and {name: values[name] for name in names if name in values}


def _finish(job: Import) -> None:
    table, job.status = job.table, "done"
    Table.objects.filter(id=table.id).update(importing=False)
    details = storage.audit_details(table) | {"name": job.name, "added": job.added, "changed": job.changed}
    record(table.workspace_id, "table.imported", table.definition.id, actor=job.actor, details=details)


def refused(number: int, why: str | None) -> str:
    return f"Nothing was imported. Row {number:,}: {why}"
