"""Checks the fields of a form that take their choices or their value from a table."""

from collections.abc import Mapping

from flowstudio.language.checker.comparisons import Comparison, check_comparison
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.row_tools import RowStep, find_table
from flowstudio.language.checker.value_types import of_field
from flowstudio.language.checker.wording import quoted
from flowstudio.language.fields import ItemField, LookUp, NamedField, TableChoices
from flowstudio.language.form_rules import STARTER_PATHS
from flowstudio.language.tables import TableDefinition, title_of
from flowstudio.language.templates import whole_path


def check_choices(
    choices: TableChoices, at: str, tables: Mapping[str, TableDefinition], reading: Reading
) -> None:
    if (table := find_table(choices.table, f"{at}/table", tables, reading)) is None:
        return
    step = RowStep(table, reading)
    for number, name in enumerate(choices.show):
        _plain_column(step, name, f"{at}/show/{number}")
    for number, wanted in enumerate(choices.where):
        place = f"{at}/where/{number}"
        if column := _plain_column(step, wanted.column, f"{place}/column"):
            left = Value(of_field(column), (title_of(column),))
            check_comparison(
                Comparison(left, "equals", None, wanted.value, f"{place}/column", f"{place}/value"), reading
            )


def check_look_up(
    field: ItemField, look_up: LookUp, at: str, tables: Mapping[str, TableDefinition], reading: Reading
) -> None:
    if (table := find_table(look_up.table, f"{at}/table", tables, reading)) is None:
        return
    step = RowStep(table, reading)
    # Nothing else of `$run` exists while a start form is filled in.
    if reading.node or whole_path(look_up.key) not in STARTER_PATHS:
        step.key(look_up.key, f"{at}/key", is_required=field.required)
    if column := _plain_column(step, look_up.column, f"{at}/column"):
        given, wanted = of_field(column), of_field(field)
        fits = given.kind == wanted.kind != "choice" or (given.family, wanted.kind) == ("text", "text")
        if not fits or given.currency != wanted.currency:
            words = [
                f"{side.words} in {side.currency}" if side.currency else side.words
                for side in (wanted, given)
            ]
            complaint = f"is {words[0]}, but the column {quoted(title_of(column))} is {words[1]}."
            reading.report("type-mismatch", f"{at}/column", complaint)


def _plain_column(step: RowStep, name: str, at: str) -> NamedField | None:
    column = step.column(name, at)
    if column and (column.type in ("file", "list", "object") or column.several):
        complaint = f"cannot use the column {quoted(title_of(column))}, which is {of_field(column).words}."
        step.reading.report("type-mismatch", at, complaint)
        return None
    return column
