"""Gives a form the choices and the look-ups that its author chose, and nothing else of a table."""

from uuid import UUID

from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import LookUp, TableChoices
from flowstudio.language.form_context import TableError, TableOption
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.forms import FormReader
from flowstudio.tables import access, cells, holds, search, storage
from flowstudio.tables.limits import MAX_OPTIONS
from flowstudio.tables.models import Table
from flowstudio.tables.search import RowQuery
from flowstudio.tables.storage import StoredRow
from flowstudio.tools.families.rows import RowCondition
from flowstudio.workspaces.models import User

# Whoever fills in the form may be a visitor, so this names neither the table nor its owner.
_CLOSED = "takes its value from a table that this form may not read. The flow's author can mend that"
_LONGEST_DETAIL = 100


class TablesForForm:
    """`reader` is the version of the flow that has the form, or the author who tries out a draft."""

    def __init__(self, workspace_id: int, reader: FormReader, corrected: UUID | None) -> None:
        self._workspace_id = workspace_id
        self._reader = reader
        self._corrected = corrected
        self._tables: dict[str, Table | None] = {}
        self._rows: dict[tuple[int, str], StoredRow] = {}

    def choose(self, choices: TableChoices, value: Json) -> str | None:
        table = self._open(choices.table, *choices.columns)
        values = self._row(table, value).values
        return spell(values[table.definition.key]) if values and _is_offered(table, choices, values) else None

    def options(self, choices: TableChoices, words: str) -> list[TableOption]:
        table = self._open(choices.table, *choices.columns)
        key = table.definition.key
        shown = list(dict.fromkeys([key, *choices.show]))
        # Searching any other column would tell what is in it.
        query = RowQuery(_conditions(choices), key, search=words, search_in=shown)
        try:
            rows = [row.values or {} for row in search.find_rows(table, query, limit=MAX_OPTIONS)]
        except FaultsError:
            raise TableError(_CLOSED) from None
        if (exact := self._row(table, words).values) and _is_offered(table, choices, exact):
            rows = [exact, *(values for values in rows if values[key] != exact[key])][:MAX_OPTIONS]
        return [
            TableOption(
                spell(values[key]),
                [_in_words(table, name, values[name]) for name in shown[1:] if name in values],
            )
            for values in rows
        ]

    def look_up(self, look_up: LookUp, key: Json) -> Json:
        table = self._open(look_up.table, look_up.column)
        row = self._row(table, key)
        value = (row.values or {}).get(look_up.column)
        if value is None or cells.column_of(table, look_up.column).type != "number":
            return value
        held = holds.held_in([row], except_by=self._corrected)
        return holds.less(value, held[row.id].get(look_up.column, 0))

    def _open(self, table_id: str, *columns: str) -> Table:
        if table_id not in self._tables:
            found = access.tables_of(self._workspace_id).filter(key=table_id).first()
            self._tables[table_id] = found if found and self._may_read(found) else None
        table = self._tables[table_id]
        if table is None or not all(map(table.definition.column, columns)):
            raise TableError(_CLOSED)
        return table

    def _may_read(self, table: Table) -> bool:
        if isinstance(self._reader, User):
            return access.may_read(self._reader, table)
        return access.flow_refusal(table, self._reader(), edits=False) is None

    def _row(self, table: Table, given: Json) -> StoredRow:
        try:
            key = cells.key_from(table, given)
        except FaultsError:
            key = ""
        if (table.id, key) not in self._rows:
            self._rows[table.id, key] = storage.read_row(table, key)
        return self._rows[table.id, key]


def _conditions(choices: TableChoices) -> list[RowCondition]:
    return [RowCondition(column=wanted.column, value=wanted.value) for wanted in choices.where]


def _is_offered(table: Table, choices: TableChoices, values: JsonObject) -> bool:
    try:
        return all(each.holds(values) for each in search.filters_of(table, RowQuery(_conditions(choices))))
    except FaultsError:
        raise TableError(_CLOSED) from None


def _in_words(table: Table, name: str, value: Json) -> str:
    column = cells.column_of(table, name)
    if column.type == "number":
        return cells.show_number(column, value)
    return ("Yes" if value else "No") if column.type == "boolean" else spell(value)[:_LONGEST_DETAIL]
