"""Performs a `rows.*` call of a real run, in the transaction that stores its result."""

from functools import cached_property
from uuid import UUID

from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.flows.outline import is_id
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json, JsonObject, Number
from flowstudio.runs.entry import ids_in
from flowstudio.runs.lookup import version_id_in
from flowstudio.runs.models import RunFile
from flowstudio.runs.runner import OpenRun
from flowstudio.runs.transactional_calls import BusyError
from flowstudio.tables import access, cells, holds, storage
from flowstudio.tables.holds import Amounts, HeldRow
from flowstudio.tables.models import ChangeKind, Hold, Table
from flowstudio.tables.row_tools import RowTools, no_such_table
from flowstudio.tables.search import RowQuery, find_rows
from flowstudio.tables.storage import Edit, StoredRow


def perform(run: OpenRun, call: TransactionalCall) -> Json:
    """A read takes the lock too, so that steps which read and then write are as safe as on SQLite."""
    if not storage.try_lock_tables(run.row.workspace_id):
        raise BusyError
    tools = _LiveTools(run, call)
    result = tools.perform(call)
    for table, action in tools.changed.items():
        run.audit(action, actor=None, **storage.audit_details(table))
    return result


class _LiveTools(RowTools):
    def __init__(self, run: OpenRun, call: TransactionalCall) -> None:
        self._run = run
        self._call = call
        self.source = cells.Source(self._confirm)
        self.changed: dict[Table, str] = {}  # with the action for the audit log

    def open(self, table_id: str, *, edits: bool) -> Table:
        row = self._run.row
        table = access.tables_of(row.workspace_id).filter(key=table_id).first() if is_id(table_id) else None
        if table is None:
            raise no_such_table(table_id)
        self._admit_agent(table, edits=edits)
        if refusal := access.flow_refusal(table, self._version_id, edits=edits, starter=row.starter):
            raise StepError("unavailable", refusal)
        if table.importing:
            raise BusyError
        return table

    def read(self, table: Table, key: str) -> StoredRow:
        return storage.read_row(table, key)

    def find(self, table: Table, query: RowQuery, limit: int) -> list[StoredRow]:
        return find_rows(table, query, limit=limit)

    def write(
        self, table: Table, row: StoredRow, values: JsonObject | None, kind: ChangeKind | None = None
    ) -> None:
        (written,) = storage.write(table, [Edit(row, values)], holds.origin_of(self._run), kind)
        if written is not row:
            self.changed[table] = f"row.{kind or storage.kind_of(Edit(row, values))}"

    def held(self, table: Table, row: StoredRow) -> Amounts:
        return holds.held_in([row])[row.id]

    def hold(self, table: Table, row: StoredRow, column: str, amount: Number) -> None:
        Hold.objects.create(request_id=self._run.row.request_id, row_id=row.id, column=column, amount=amount)
        holds.log(self._run, "held", [HeldRow(table, row.key, row.id, {column: amount})])

    def take_holds(self) -> list[HeldRow]:
        """The flow's right was asked for when it held. Losing it since must not stop a paid request."""
        rows = holds.held_by(self._run.row.request_id)
        for row in rows:
            self._admit_agent(row.table, edits=True)
            if row.table.importing:
                raise BusyError
        holds.holds_of(self._run.row.request_id).delete()
        return rows

    def hand_over(self, table: Table, rows: list[JsonObject]) -> None:
        files = {file for values in rows for file in storage.files_in(table, values)}
        links = [RunFile(run_id=self._run.row.id, file_id=file) for file in files]
        RunFile.objects.bulk_create(links, ignore_conflicts=True)

    @cached_property
    def _version_id(self) -> UUID:
        """Of the flow that holds the step."""
        return version_id_in(self._run.row, self._call.flow_id)

    def _admit_agent(self, table: Table, *, edits: bool) -> None:
        if self._call.agent_id and (refusal := access.agent_refusal(table, self._call.agent_id, edits=edits)):
            raise StepError("unavailable", refusal)

    def _confirm(self, kind: str, text: str) -> str:
        if kind == "person":
            return cells.confirm_person(self._run.row.workspace_id, text)
        if ids_in(text) == [text] and RunFile.objects.filter(run_id=self._run.row.id, file_id=text).exists():
            return text
        raise ValueError("must be a file of this run")
