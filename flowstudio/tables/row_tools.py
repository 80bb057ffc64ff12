"""What the `rows.*` tools do. `live.py` gives them the database, and `rehearsal.py` a copy of it."""

from abc import ABC, abstractmethod

from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.language.codec import is_too_long
from flowstudio.language.failures import StepError
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import NamedField
from flowstudio.language.limits import MAX_FOUND_ROWS
from flowstudio.language.tables import HOLD, KEEP, order_of, title_of
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, Number, measure
from flowstudio.tables import cells
from flowstudio.tables.holds import Amounts, HeldRow, left_after, less, total
from flowstudio.tables.models import ChangeKind, Table
from flowstudio.tables.search import RowQuery
from flowstudio.tables.storage import StoredRow
from flowstudio.tools.declaration import read_input
from flowstudio.tools.families import rows as inputs
from flowstudio.web.problems import Problem


class RowTools(ABC):
    source: cells.Source

    @abstractmethod
    def open(self, table_id: str, *, edits: bool) -> Table:
        """Raises StepError if there is no such table, or the caller may not use it."""

    @abstractmethod
    def read(self, table: Table, key: str) -> StoredRow: ...

    @abstractmethod
    def find(self, table: Table, query: RowQuery, limit: int) -> list[StoredRow]: ...

    @abstractmethod
    def write(
        self, table: Table, row: StoredRow, values: JsonObject | None, kind: ChangeKind | None = None
    ) -> None: ...

    @abstractmethod
    def held(self, table: Table, row: StoredRow) -> Amounts:
        """By all requests."""

    @abstractmethod
    def hold(self, table: Table, row: StoredRow, column: str, amount: Number) -> None: ...

    @abstractmethod
    def take_holds(self) -> list[HeldRow]:
        """Ends this request's holds, and gives them."""

    @abstractmethod
    def hand_over(self, table: Table, rows: list[JsonObject]) -> None:
        """The run is about to get these rows, and with them their files."""

    def perform(self, call: TransactionalCall) -> Json:
        try:
            return self._perform(call.tool, call.input)
        except cells.HeldError as error:
            raise StepError(
                "step-failed" if call.tool == "rows.delete" else "not-enough", error.detail
            ) from None
        except (FaultsError, Problem) as error:
            raise StepError("step-failed", str(error)) from None

    def _perform(self, tool: str, given: Json) -> Json:
        if tool == KEEP:
            self._keep()
            return None
        if tool == HOLD:
            return self._hold(read_input(inputs.OnNumber, given))
        match tool:
            case "rows.get":
                return self._get(_read_on_row(given))
            case "rows.find":
                return self._find(read_input(inputs.Finding, given))
            case "rows.save":
                return self._save(read_input(inputs.Saving, given))
            case "rows.add":
                return self._add(read_input(inputs.OnNumber, given))
        return self._delete(read_input(inputs.OnRow, given))

    def _get(self, given: inputs.OnRow) -> JsonObject | None:
        table = self.open(given.table, edits=False)
        values = self.read(table, cells.key_from(table, given.key)).values if given.key != "" else None
        self.hand_over(table, [values] if values else [])
        return values

    def _find(self, given: inputs.Finding) -> list[JsonObject]:
        table = self.open(given.table, edits=False)
        sort, descending = order_of(table.definition, given.sort or "")
        query = RowQuery(given.where, sort or None, descending or given.descending)
        found = [row.values or {} for row in self.find(table, query, given.limit or MAX_FOUND_ROWS + 1)]
        if len(found) > MAX_FOUND_ROWS:
            advice = "Add a condition, or say how many to take at most."
            raise StepError("too-many", f"More than {MAX_FOUND_ROWS:,} rows of {table.title} match. {advice}")
        measure(found)
        self.hand_over(table, found)
        return found

    def _save(self, given: inputs.Saving) -> JsonObject:
        table = self.open(given.table, edits=True)
        row = self.read(table, cells.key_in(table, given.values, self.source))
        changes = cells.saved(table, row, given.values, self.source)
        values = cells.merged(table, row, changes, self.held(table, row))
        self.hand_over(table, [values])
        self.write(table, row, values)
        return values

    def _add(self, given: inputs.OnNumber) -> Number:
        table, row, column = self._number(given)
        number = total((row.values or {}).get(column.name, 0), given.amount)
        if is_too_long(number):
            raise StepError("step-failed", f"“{title_of(column)}” would have too many digits.")
        changes = cells.converted(table, row, {column.name: number}, self.source)
        self.write(table, row, cells.merged(table, row, changes, self.held(table, row)))
        return number

    def _delete(self, given: inputs.OnRow) -> bool:
        table = self.open(given.table, edits=True)
        row = self.read(table, cells.key_from(table, given.key))
        cells.refuse_if_held(table, row, self.held(table, row))
        self.write(table, row, None)
        return row.values is not None

    def _hold(self, given: inputs.OnNumber) -> JsonObject:
        table, row, column = self._number(given)
        if given.amount < 0:
            raise StepError("step-failed", f"{spell(given.amount)} is negative, so it cannot be set aside.")
        left = left_after(table, row, column, self.held(table, row), given.amount)
        # Keeping comes after a payment and must not fail, so whether the rest will fit is asked now.
        cells.converted(table, row, {column.name: left}, self.source)
        if given.amount:
            self.hold(table, row, column.name, given.amount)
        return {"left": left}

    def _keep(self) -> None:
        for table, key, _, amounts in self.take_holds():
            row = self.read(table, key)
            values = row.values or {}
            taken = {name: less(values.get(name, 0), amount) for name, amount in amounts.items()}
            self.write(table, row, values | taken, "kept")

    def _number(self, given: inputs.OnNumber) -> tuple[Table, StoredRow, NamedField]:
        table = self.open(given.table, edits=True)
        column = cells.column_of(table, given.column)
        if column.type != "number" or column.name == table.definition.key:
            raise StepError("step-failed", f"“{title_of(column)}” is the table's key, or holds no numbers.")
        row = self.read(table, cells.key_from(table, given.key))
        if row.values is None:
            raise StepError("step-failed", f"The table {table.title} has no row “{spell(given.key)[:200]}”.")
        return table, row, column


def _read_on_row(given: Json) -> inputs.OnRow:
    """An optional field that was left empty names no row, so looking it up finds none."""
    is_empty = type(given) is dict and "key" in given and given["key"] is None
    return read_input(inputs.OnRow, given | {"key": ""} if is_empty else given)


def no_such_table(table_id: str) -> StepError:
    return StepError("unavailable", f"There is no table “{table_id[:100]}”.")
