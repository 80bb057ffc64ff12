"""Reads and writes rows by their keys. Every write leaves its entry in the row's history."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db import OperationalError, connection, transaction
from django.db.models import F

from flowstudio.audit import chain
from flowstudio.database import sql, writes
from flowstudio.database.chunks import chunked
from flowstudio.files.models import File
from flowstudio.language import codec
from flowstudio.language.fields import ItemField
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.runs import clock
from flowstudio.tables.limits import MAX_ROWS
from flowstudio.tables.models import Change, ChangeKind, RowFile, Table
from flowstudio.tables.sort_keys import sort_key
from flowstudio.web.problems import Problem

ROW_COLUMNS = '"id", "key", "revision", "text"'
CHUNK_SIZE = 200  # rows in one statement

_LOCK_CLASS = 0x7461626C  # "tabl"
_PATIENCE_MS = 800  # less than PostgreSQL waits before it looks for a deadlock
_LOCK_NOT_AVAILABLE = "55P03"
_HAS_AUDIT_LOCK = (
    "SELECT 1 FROM pg_locks WHERE pid = pg_backend_pid() AND relation = 'audit_audithead'::regclass"
)


class StoredRow(NamedTuple):
    id: int  # 0 if the key was never used
    key: str  # a sort key
    revision: int
    values: JsonObject | None  # None if there is no such row


class Edit(NamedTuple):
    row: StoredRow
    values: JsonObject | None  # all of them; None deletes the row


class Origin(NamedTuple):
    """Who or which run makes a change."""

    actor: str | None = None
    run_id: UUID | None = None
    flow_id: str | None = None


def lock_tables(workspace_id: int) -> None:
    """Makes this transaction the only one that changes the workspace's tables, as on SQLite it already is.

    There is one lock for all of them, so the order in which a flow uses its rows cannot matter. Take it
    before any lock but a run's.
    """
    if connection.vendor == "postgresql":
        sql.fetch("SELECT pg_advisory_xact_lock(%s, %s)", _LOCK_CLASS, workspace_id)


def try_lock_tables(workspace_id: int) -> bool:
    """For a step, whose transaction may have other locks already. It gives up rather than deadlock."""
    if connection.vendor != "postgresql":
        return True
    if sql.fetch("SELECT pg_try_advisory_xact_lock(%s, %s)", _LOCK_CLASS, workspace_id)[0][0]:
        return True
    if sql.fetch(_HAS_AUDIT_LOCK):  # as when a batch starts many runs; whoever has the tables needs it next
        return False
    try:
        with transaction.atomic():
            sql.execute(f"SET LOCAL lock_timeout = {_PATIENCE_MS}", ())
            lock_tables(workspace_id)
            sql.execute("SET LOCAL lock_timeout TO DEFAULT", ())
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
            raise
        return False
    return True


def as_row(found: Sequence[Any]) -> StoredRow:
    row_id, key, revision, text = found
    return StoredRow(row_id, key, revision, None if text is None else codec.loads(text))


def read_row(table: Table, key: str) -> StoredRow:
    return read_rows(table, [key])[key]


def read_rows(table: Table, keys: Collection[str]) -> dict[str, StoredRow]:
    rows = {key: StoredRow(0, key, 0, None) for key in keys}
    for chunk in chunked(keys, CHUNK_SIZE):
        where = f'"table_id" = %s AND "key" IN ({_marks(len(chunk))})'
        found = sql.fetch(f"SELECT {ROW_COLUMNS} FROM tables_row WHERE {where}", table.id, *chunk)
        rows.update((row.key, row) for row in map(as_row, found))
    return rows


def write(
    table: Table, edits: Sequence[Edit], origin: Origin, kind: ChangeKind | None = None
) -> list[StoredRow]:
    """Gives the rows as they now are. No key may come twice. An edit that changes nothing leaves no trace."""
    real = [edit for edit in edits if not same(edit.row.values, edit.values)]
    growth = sum((edit.values is not None) - (edit.row.values is not None) for edit in real)
    refuse_if_full(table, growth)
    written: dict[str, StoredRow] = {}
    for chunk in chunked(real, CHUNK_SIZE):
        rows = _upsert(table, chunk)
        written.update((row.key, row) for row in rows)
        writes.insert(*(_change_of(edit, row, origin, kind) for edit, row in zip(chunk, rows, strict=True)))
        _link_files(table, rows)
    if real:
        table.row_count += growth
        table.change_count += len(real)
        Table.objects.filter(id=table.id).update(
            row_count=F("row_count") + growth, change_count=F("change_count") + len(real)
        )
    return [written.get(edit.row.key, edit.row) for edit in edits]


def kind_of(edit: Edit) -> ChangeKind:
    return "deleted" if edit.values is None else "changed" if edit.row.values else "added"


def refuse_if_full(table: Table, growth: int) -> None:
    if growth > 0 and table.row_count + growth > MAX_ROWS:
        raise Problem(409, f"The table {table.title} would have more than {MAX_ROWS:,} rows, the limit.")


def seal_of(table_id: int, key: str | None, revision: int, text: str | None) -> str:
    """Shows a value that was changed behind Flowstudio's back."""
    return chain.link(chain.START, "row", table_id, key, revision, text)


def sort_keys_of(table: Table, values: JsonObject | None) -> dict[str, str | None]:
    """By slot."""
    return {
        table.slots[column.name]: sort_key(column, values.get(column.name)) if values else None
        for column in table.definition.columns
    }


def new_change(
    row_id: int, revision: int | None, kind: ChangeKind, origin: Origin, content: JsonObject
) -> Change:
    salt, text = chain.new_salt(), codec.dumps(content)
    change = Change(
        row_id=row_id,
        revision=revision,
        kind=kind,
        at=clock.now(),
        actor=origin.actor,
        run_id=origin.run_id,
        flow_id=origin.flow_id,
        text=text,
        salt=salt,
        digest=chain.digest(salt, text),
    )
    change.hash = change.right_hash()
    return change


def audit_details(table: Table) -> JsonObject:
    """With the number of its changes so far, by which verification notices history that was removed."""
    return {"table": table.definition.name, "tableId": table.key, "changeCount": table.change_count}


def files_in(table: Table, values: JsonObject | None) -> set[str]:
    if not values or '"file"' not in table.text:
        return set()
    return {file for column in table.definition.columns for file in _files(column, values.get(column.name))}


def _files(field: ItemField, value: Json) -> Iterator[str]:
    if value is None:
        return
    if field.type == "file":
        yield value
    for item in value if field.items else ():
        yield from _files(field.items or field, item)
    for part in field.fields or ():
        yield from _files(part, value.get(part.name))


def _link_files(table: Table, rows: list[StoredRow]) -> None:
    """A file may have been erased since an import staged it, and the import must still go through."""
    pairs = [(row.id, UUID(file)) for row in rows for file in files_in(table, row.values)]
    present = set(File.objects.filter(id__in={file for _, file in pairs}).values_list("id", flat=True))
    links = [RowFile(row_id=row_id, file_id=file) for row_id, file in pairs if file in present]
    RowFile.objects.bulk_create(links, ignore_conflicts=True)


def _upsert(table: Table, edits: Sequence[Edit]) -> list[StoredRow]:
    changing = ["revision", "seal", "text", *sort_keys_of(table, None)]
    given: list[object] = []
    for row, values in edits:
        text = None if values is None else codec.dumps(values)
        seal = seal_of(table.id, row.key, row.revision + 1, text)
        given += [table.id, row.key, row.revision + 1, seal, text, *sort_keys_of(table, values).values()]
    names = ", ".join(f'"{name}"' for name in ("table_id", "key", *changing))
    tuples = ", ".join([f"({_marks(len(changing) + 2)})"] * len(edits))
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in changing)
    statement = (
        f"INSERT INTO tables_row ({names}) VALUES {tuples} "
        f'ON CONFLICT ("table_id", "key") DO UPDATE SET {updates} RETURNING "key", "id"'
    )
    ids = dict(sql.fetch(statement, *given))
    return [StoredRow(ids[row.key], row.key, row.revision + 1, values) for row, values in edits]


def _change_of(edit: Edit, row: StoredRow, origin: Origin, kind: ChangeKind | None) -> Change:
    before, after = edit.row.values or {}, edit.values or {}
    names = [name for name in before | after if not same(before.get(name), after.get(name))]
    content = {
        side: {name: values[name] for name in names if name in values}
        for side, values in (("before", before), ("after", after))
    }
    return new_change(row.id, row.revision, kind or kind_of(edit), origin, content)


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)
