"""What people do to rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flowstudio.audit.actions import record
from flowstudio.database.transactions import writing
from flowstudio.language.faults import FaultsError, pointer
from flowstudio.language.tables import title_of
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.tables import access, cells, storage
from flowstudio.tables.holds import held_in
from flowstudio.tables.models import Table
from flowstudio.tables.storage import Edit, Origin, StoredRow
from flowstudio.web.bodies import Body
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


class RowEdit(Body):
    """Without a `key` it adds a row. With one it changes those columns, or deletes the row."""

    key: Json = None
    revision: int | None = None  # the one that the sender saw
    values: JsonObject | None = None
    delete: bool = False


@contextmanager
def changing(table: Table) -> Iterator[None]:
    """A transaction in which `table` is up to date, and nobody else changes it or its rows."""
    with writing(urgent=True):
        storage.lock_tables(table.workspace_id)
        table.refresh_from_db()
        if table.key is None:
            raise Problem(404, "This table has been deleted.")
        if table.importing:
            raise Problem(409, f"Rows are being imported into {table.title}. Try again when that is done.")
        yield


def existing_row(table: Table, key: Json, *, or_deleted: bool = False) -> StoredRow:
    try:
        row = storage.read_row(table, cells.key_from(table, key))
    except FaultsError:
        row = None
    if row is None or not (row.id if or_deleted else row.values):
        raise Problem(404, f"The table {table.title} has no row “{spell(key)[:200]}”.")
    return row


def edit_rows(
    table: Table, edits: Sequence[RowEdit], *, actor: User, locale: str | None = None
) -> list[StoredRow]:
    """All of them or none. Gives the row that each leaves."""
    source = cells.typed_by(actor, locale)
    with changing(table):
        access.require_edit(actor, table)
        planned: dict[str, Edit] = {}
        keys = []
        for number, wanted in enumerate(edits):
            with _naming_the_row(number if len(edits) > 1 else None):
                for edit in _plan(table, wanted, source):
                    if planned.setdefault(edit.row.key, edit) is not edit:
                        raise Problem(409, "Another of these changes is to a row with the same key.")
            keys.append(edit.row.key)
        rows = dict(
            zip(planned, storage.write(table, list(planned.values()), Origin(actor.name)), strict=True)
        )
        if kinds := [storage.kind_of(edit) for key, edit in planned.items() if rows[key] is not edit.row]:
            action = f"row.{kinds[0]}" if len(kinds) == 1 else "table.edited"
            details = storage.audit_details(table) | ({"rows": len(kinds)} if len(kinds) > 1 else {})
            record(table.workspace_id, action, table.definition.id, actor=actor, details=details)
    return [rows[key] for key in keys]


def _plan(table: Table, wanted: RowEdit, source: cells.Source) -> list[Edit]:
    if wanted.delete == (wanted.values is not None) or (wanted.delete and wanted.key is None):
        raise Problem(422, "A change needs either values, or a key and “delete”.")
    given = wanted.values or {}
    if wanted.key is None:
        row = _free_row(table, given, source)
        return [Edit(row, cells.merged(table, row, cells.converted(table, row, given, source), {}))]
    row = existing_row(table, wanted.key)
    if wanted.revision not in (None, row.revision):
        detail = f"Someone changed {cells.name_of(table, row)} first. Look at it again, and redo your change."
        raise Problem(409, detail, revision=row.revision)
    held = held_in([row])[row.id]
    if wanted.delete:
        cells.refuse_if_held(table, row, held)
        return [Edit(row, None)]
    changes = cells.converted(table, row, given, source)
    values = cells.merged(table, row, changes, held)
    if table.definition.key not in changes or cells.key_in(table, values, cells.Source()) == row.key:
        return [Edit(row, values)]
    # Flows know a row by its key, so with another key it is another row.
    cells.refuse_if_held(table, row, held)
    return [Edit(row, None), Edit(_free_row(table, values, cells.Source()), values)]


def _free_row(table: Table, values: JsonObject, source: cells.Source) -> StoredRow:
    row = storage.read_row(table, cells.key_in(table, values, source))
    if row.values is not None:
        key = f"“{title_of(table.definition.key_column)}” is “{spell(cells.key_of(table, row))}”"
        raise Problem(409, f"The table {table.title} already has a row whose {key}.")
    return row


@contextmanager
def _naming_the_row(number: int | None) -> Iterator[None]:
    """Among several changes, a refusal says which it is about."""
    try:
        yield
    except (FaultsError, Problem) as error:
        if number is None:
            raise
        at = pointer("edits", number, "values")
        faults = [fault.model_copy(update={"at": at + fault.at}) for fault in error.faults]
        status = error.status if isinstance(error, Problem) else 422
        raise Problem(
            status, f"Nothing was changed. Row {number + 1}: {error}", faults=faults, edit=number
        ) from None
