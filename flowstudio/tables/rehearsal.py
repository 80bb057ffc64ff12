"""The `rows.*` tools in a test: they read the real rows, and keep their changes to themselves."""

from itertools import count

from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.engine.simulation.dry_run import Rehearsal, Scripted
from flowstudio.flows.outline import is_id
from flowstudio.language.failures import StepError
from flowstudio.language.tables import ROW_TOOLS
from flowstudio.language.values import JsonObject, Number, TooLargeError
from flowstudio.tables import access, cells, holds, search, storage
from flowstudio.tables.holds import Amounts, HeldRow
from flowstudio.tables.models import ChangeKind, Table
from flowstudio.tables.row_tools import RowTools, no_such_table
from flowstudio.tables.search import RowQuery
from flowstudio.tables.storage import StoredRow
from flowstudio.workspaces.models import User

_FIRST_NEW_ID = 2**62  # after every real row


class _UnreadableError(Exception):
    """The tester may not read the table, so they must say what the step gives."""


def rehearsal_for(tester: User) -> Rehearsal:
    """For one test."""
    tools = _CopyTools(tester)

    def rehearse(call: TransactionalCall) -> Scripted | None:
        try:
            return Scripted(value=tools.perform(call)) if call.tool in ROW_TOOLS else None
        except _UnreadableError:
            return None
        except TooLargeError as error:
            raise StepError("too-large", str(error)) from None

    return rehearse


class _CopyTools(RowTools):
    source = cells.Source()  # a test's people and files are made up

    def __init__(self, tester: User) -> None:
        self._tester = tester
        self._tables: dict[str, Table] = {}
        self._written: dict[tuple[int, str], StoredRow] = {}
        self._holds: dict[tuple[int, str], HeldRow] = {}
        self._new_ids = count(_FIRST_NEW_ID)

    def open(self, table_id: str, *, edits: bool) -> Table:
        if table_id not in self._tables:
            tables = access.tables_of(self._tester.workspace_id)
            table = tables.filter(key=table_id).first() if is_id(table_id) else None
            if table is None:
                raise no_such_table(table_id)
            if not access.may_read(self._tester, table):
                raise _UnreadableError
            self._tables[table_id] = table
        return self._tables[table_id]

    def read(self, table: Table, key: str) -> StoredRow:
        return self._written.get((table.id, key)) or storage.read_row(table, key)

    def find(self, table: Table, query: RowQuery, limit: int) -> list[StoredRow]:
        own = {key: row for (table_id, key), row in self._written.items() if table_id == table.id}
        filters = search.filters_of(table, query)
        rows = [row for row in search.find_rows(table, query, limit=limit + len(own)) if row.key not in own]
        rows += [
            row for row in own.values() if row.values and all(each.holds(row.values) for each in filters)
        ]
        placed = [(search.position_of(table, query, row), row) for row in rows]
        placed.sort(key=lambda entry: (entry[0][0] or "", entry[0][1]), reverse=query.descending)
        placed.sort(key=lambda entry: entry[0][0] is None)
        return [row for _, row in placed[:limit]]

    def write(
        self, table: Table, row: StoredRow, values: JsonObject | None, kind: ChangeKind | None = None
    ) -> None:
        self._written[table.id, row.key] = row._replace(id=row.id or next(self._new_ids), values=values)

    def held(self, table: Table, row: StoredRow) -> Amounts:
        amounts = holds.held_in([row])[row.id]
        own = self._holds.get((table.id, row.key))
        for column, amount in own.amounts.items() if own else ():
            amounts[column] = holds.total(amounts.get(column, 0), amount)
        return amounts

    def hold(self, table: Table, row: StoredRow, column: str, amount: Number) -> None:
        amounts = self._holds.setdefault((table.id, row.key), HeldRow(table, row.key, row.id, {})).amounts
        amounts[column] = holds.total(amounts.get(column, 0), amount)

    def take_holds(self) -> list[HeldRow]:
        taken, self._holds = self._holds, {}
        return list(taken.values())

    def hand_over(self, table: Table, rows: list[JsonObject]) -> None:
        """A test has no run to give files to."""
