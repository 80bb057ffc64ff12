"""Checks a step that works on a table against that table's columns, and gives the type of its result."""

from collections.abc import Mapping

from flowstudio.language.checker.comparisons import Comparison, check_comparison
from flowstudio.language.checker.dataflow import GAPS
from flowstudio.language.checker.inputs import InputCheck
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.value_types import (
    ANY,
    BOOLEAN,
    NUMBER,
    Member,
    ValueType,
    list_of,
    object_of,
    of_field,
)
from flowstudio.language.checker.wording import quoted
from flowstudio.language.faults import pointer
from flowstudio.language.fields import NamedField
from flowstudio.language.tables import HOLD, TableDefinition, order_of, title_of
from flowstudio.language.templates import whole_path
from flowstudio.language.values import Json

_ORDERS = ("greater-than", "at-least", "less-than", "at-most")


def check_row_tool(
    tool: str, settings: Json, tables: Mapping[str, TableDefinition], reading: Reading
) -> ValueType | None:
    """None where the table is not known."""
    table_id = text_at(settings, "table")
    if type(settings) is str or (table_id and "{{" in table_id):
        complaint = "takes its table from a value. Pick the table, so that its columns can be checked."
        reading.report("bad-input", "/input/table" if table_id else "/input", complaint)
        return None
    table = None if table_id is None else find_table(table_id, "/input/table", tables, reading)
    if table is None:
        return None
    step = RowStep(table, reading)
    if settings.get("key") not in (None, ""):
        step.key(settings["key"], "/input/key")
    match tool:
        case "rows.get":
            return row_type(step.table)
        case "rows.find":
            step.conditions(settings.get("where"))
            step.column(order_of(step.table, text_at(settings, "sort") or "")[0], "/input/sort")
            return list_of(row_type(step.table))
        case "rows.save":
            step.values(settings.get("values"))
            return row_type(step.table)
        case "rows.delete":
            return BOOLEAN
    number = step.number(settings.get("column"), settings.get("amount"))
    return object_of([Member("left", number, label="Left")]) if tool == HOLD else number


def find_table(
    table_id: str, at: str, tables: Mapping[str, TableDefinition], reading: Reading
) -> TableDefinition | None:
    if table_id not in tables:
        hint = reading.collector.labelled_hint(table_id, ((key, known.name) for key, known in tables.items()))
        reading.report(
            "unknown-table", at, f"uses the table {quoted(table_id)}, but there is no such table.{hint}"
        )
    return tables.get(table_id)


def row_type(table: TableDefinition) -> ValueType:
    """A default does not make a column present: rows may be older than it."""
    return object_of(
        Member(column.name, of_field(column), not column.required, column.label) for column in table.columns
    )


class RowStep:
    def __init__(self, table: TableDefinition, reading: Reading) -> None:
        self.table = table
        self.reading = reading

    def column(self, name: Json, at: str) -> NamedField | None:
        if type(name) is not str or not name or "{{" in name:
            return None
        if column := self.table.column(name):
            return column
        known = ((column.name, title_of(column)) for column in self.table.columns)
        complaint = (
            f"uses the column {quoted(name)}, but the table {quoted(self.table.name)} has no such column."
        )
        self.reading.report(
            "unknown-value", at, complaint + self.reading.collector.labelled_hint(name, known)
        )
        return None

    def value(self, template: Json, column: NamedField, at: str) -> None:
        wanted = of_field(column, given=True)
        place = Member(column.name, wanted, not column.required, column.label)
        InputCheck(self.reading, coerces=True).check(template, wanted, at, place)
        self._same_currency(template, column, at)

    def key(self, template: Json, at: str, *, is_required: bool = True) -> None:
        column = self.table.key_column.model_copy(update={"required": is_required})
        given = self._read(template, at)
        # A form's choice from a table is text, also where the keys are numbers.
        if given and given.type.kind == "text":
            column = column.model_copy(update={"type": "text", "options": None, "currency": None})
        self.value(template, column, at)

    def values(self, values: Json) -> None:
        key = self.table.key_column
        if type(values) is dict:
            for name, template in values.items():
                at = pointer("input", "values", name)
                if column := self.column(name, at):
                    self.value(template, column, at)
            has_key = key.name in values
        else:
            has_key = self._group_fits(self._read(values, "/input/values"), key)
        if not has_key and key.default is None:
            complaint = f"needs {quoted(title_of(key))} to be filled in, which says what row it is."
            self.reading.report("bad-input", "/input/values", complaint)

    def number(self, name: Json, amount: Json) -> ValueType:
        column = self.column(name, "/input/column")
        if column is None:
            return NUMBER
        if column.type != "number" or column.name == self.table.key:
            what = "the table's key" if column.type == "number" else of_field(column).words
            complaint = f"needs a column of numbers, but {quoted(title_of(column))} is {what}."
            self.reading.report("type-mismatch", "/input/column", complaint)
            return NUMBER
        self._same_currency(amount, column, "/input/amount")
        return of_field(column)

    def conditions(self, where: Json) -> None:
        for name, template in as_object(where).items():
            at = pointer("input", "where", name)
            self._condition(name, "equals", template, at, at)
        for number, condition in enumerate(map(as_object, as_list(where))):
            at, verb = f"/input/where/{number}", text_at(condition, "operator") or "equals"
            self._condition(
                condition.get("column"), verb, condition.get("value"), f"{at}/column", f"{at}/value"
            )

    def _condition(self, name: Json, verb: str, template: Json, column_at: str, at: str) -> None:
        column = self.column(name, column_at)
        if column is None or verb in ("exists", "absent"):
            return
        if template is None:
            self.reading.report(
                "bad-input", at, f"needs something to compare {quoted(title_of(column))} with."
            )
        elif verb in ("equals", "not-equals"):
            self.value(template, column.model_copy(update={"required": True}), at)
        elif verb in (*_ORDERS, "contains") and type(template) not in (list, dict):
            other = self._read(template, at)
            if other or "{{" not in str(template):
                left = Value(of_field(column), (title_of(column),))
                check_comparison(Comparison(left, verb, other, template, column_at, at), self.reading)

    def _group_fits(self, group: Value | None, key: NamedField) -> bool:
        """Checks a whole group that is saved as a row, and says whether it may hold the key."""
        if group is None or group.type.kind != "object":
            return True
        for member in group.type.members:
            column = self.column(member.name, "/input/values")
            wanted = of_field(column, given=True) if column else ANY
            if not InputCheck(self.reading, coerces=True).fits(member.type, wanted):
                complaint = f"saves {quoted(member.title)}, which is {member.type.words}, as {wanted.words}."
                self.reading.report("bad-input", "/input/values", complaint)
        return group.type.open or group.type.member(key.name) is not None

    def _same_currency(self, template: Json, column: NamedField, at: str) -> None:
        given = self._read(template, at)
        if given and given.type.currency and column.currency not in (None, given.type.currency):
            complaint = (
                f"gives {given.title}, which is in {given.type.currency}, "
                f"for {quoted(title_of(column))}, which is in {column.currency}."
            )
            self.reading.report("type-mismatch", at, complaint)

    def _read(self, template: Json, at: str) -> Value | None:
        path = whole_path(template) if type(template) is str else None
        return self.reading.read(path, at, GAPS) if path else None
