"""Writes many rows, all or nothing, without a long transaction that would hold up everyone else.

The rows are first staged beside the table. Then the table is closed: people's changes are refused, and runs'
calls wait. The worker checks the staged rows against the table as it now stands, and only then applies them,
a chunk at a time. From there on nothing can refuse a row, and after a crash the worker simply goes on.
"""

import time
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from flowstudio.audit.actions import record
from flowstudio.database.chunks import chunked
from flowstudio.database.transactions import writing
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


class Planned(NamedTuple):
    number: int  # from 1, among the records
    kind: Literal["added", "changed", "same", "problem"]
    values: JsonObject  # those that differ from the row's, with None for an emptied cell
    before: JsonObject | None = None
    problem: str | None = None
    key: str = ""  # the row's sort key


def preview(
    table: Table, records: Iterable[JsonObject], *, actor: User, locale: str | None = None
) -> Iterator[Planned]:
    """A record adds a row, or changes the given columns of the one with its key."""
    source = cells.typed_by(actor, locale)
    first_use: dict[str, int] = {}
    for chunk in chunked(enumerate(records, 1), CHUNK_SIZE):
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
                problems[number] = "An earlier row has the same key."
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
    table: Table, records: Iterable[JsonObject], *, actor: User, name: str, locale: str | None = None
) -> Import:
    """Raises Problem, with the record's number as `row`, at the first that does not fit."""
    access.require_edit(actor, table)
    revision = table.revision
    with writing():
        job = Import.objects.create(table=table, actor=actor, name=name, started_at=clock.now())
    try:
        differing = (
            plan for plan in preview(table, records, actor=actor, locale=locale) if plan.kind != "same"
        )
        for chunk in chunked(differing, CHUNK_SIZE):
            if unfit := next((plan for plan in chunk if plan.problem), None):
                raise Problem(422, _refused(unfit.number, unfit.problem), row=unfit.number)
            with writing():
                job.chunks.create(
                    first=job.total, rows=[[plan.number, plan.key, plan.values] for plan in chunk]
                )
            job.total += len(chunk)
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
    rows = storage.read_rows(table, [key for _, key, _ in chunk.rows])
    held = held_in(rows.values())
    edits = []
    for number, key, changes in chunk.rows:
        row = rows[key]
        try:
            edits.append(Edit(row, cells.merged(table, row, changes, held[row.id])))
        except (FaultsError, Problem) as error:
            raise Problem(409, _refused(number, f"It was changed meanwhile. {error}")) from None
    return edits


def _finish(job: Import) -> None:
    table, job.status = job.table, "done"
    Table.objects.filter(id=table.id).update(importing=False)
    details = storage.audit_details(table) | {"name": job.name, "added": job.added, "changed": job.changed}
    record(table.workspace_id, "table.imported", table.definition.id, actor=job.actor, details=details)


def _refused(number: int, why: str | None) -> str:
    return f"Nothing was imported. Row {number:,}: {why}"
