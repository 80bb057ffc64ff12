"""Making a table, changing its columns, and deleting it. No change here rewrites a row."""

from django.db import IntegrityError, transaction
from pydantic import ValidationError

from flowstudio.audit.actions import record
from flowstudio.language import codec
from flowstudio.language.coercion import convert_value
from flowstudio.language.faults import FaultsError, fault, pointer
from flowstudio.language.fields import NamedField
from flowstudio.language.limits import MAX_TABLE_COLUMNS
from flowstudio.language.rules import Rule, RuleList
from flowstudio.language.tables import TableDefinition, title_of
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.tables import access, erasure, rules
from flowstudio.tables.actions import changing
from flowstudio.tables.cells import name_of
from flowstudio.tables.flow_use import refuse_if_flows_break
from flowstudio.tables.limits import MAX_DEFINITION_SIZE, MAX_TABLES
from flowstudio.tables.models import SLOTS, Table
from flowstudio.tables.search import RowQuery, all_rows, find_rows
from flowstudio.tools.families.rows import RowCondition
from flowstudio.web.bodies import Body, Name
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_WORDS = ("text", "choice")  # their values are stored alike
_HARMLESS = {"name", "label", "help", "default", "required", "section", "total"}


class TableChange(Body):
    """What is left out stays as it is. `columns` lists them all."""

    name: Name | None = None
    columns: list[JsonObject] | None = None
    key: Name | None = None
    rules: RuleList | None = None
    revision: int | None = None  # the one that the sender saw


def definitions_of(workspace_id: int) -> list[str]:
    return list(access.tables_of(workspace_id).order_by("key").values_list("text", flat=True))


def as_json(definition: TableDefinition) -> JsonObject:
    """Each column says whether it is required, since leaving that out of a change means something else."""
    given = definition.model_dump(by_alias=True, exclude_unset=True)
    pairs = zip(given["columns"], definition.columns, strict=True)
    return given | {"columns": [settings | {"required": column.required} for settings, column in pairs]}


def read_definition(given: Json) -> TableDefinition:
    if (
        type(given) is dict
        and type(columns := given.get("columns")) is list
        and len(columns) > MAX_TABLE_COLUMNS
    ):
        raise Problem(422, f"A table can have at most {MAX_TABLE_COLUMNS} columns.")
    if len(codec.dumps(given)) > MAX_DEFINITION_SIZE:
        raise Problem(
            422, f"A table's columns can take at most {MAX_DEFINITION_SIZE:,} characters to describe."
        )
    try:
        definition = TableDefinition.model_validate(given)
    except ValidationError as error:
        details = error.errors()[0]
        place = details["loc"]
        subject = f"Column {place[1] + 1}" if len(place) > 1 and type(place[1]) is int else "The table"
        complaint = details["msg"].removeprefix("Value error, ")
        if details["type"] != "value_error":
            complaint = f"has an unfit “{place[-1]}”: {complaint}" if place else f"is not valid: {complaint}"
        raise FaultsError([fault("invalid", pointer(*place), f"{subject} {complaint}.")]) from None
    for column in definition.columns:
        if column.default is not None:
            convert_value(column, None, confirm=_no_default_file)
    return definition


def _no_default_file(kind: str, text: str) -> str:
    if kind == "file":
        raise ValueError("cannot have a file as its default")
    return text


@transaction.atomic
def create_table(definition: TableDefinition, *, actor: User, with_rules: list[Rule] | None = None) -> Table:
    if access.tables_of(actor.workspace_id).count() >= MAX_TABLES:
        raise Problem(409, f"This workspace already has {MAX_TABLES} tables, the limit.")
    table = Table(workspace_id=actor.workspace_id, key=definition.id, owner=actor, slots={})
    _define(table, definition)
    try:
        with transaction.atomic():
            table.save()
    except IntegrityError:
        raise Problem(409, f"There is already a table with the id “{definition.id}”.") from None
    rules.store_rules(table, with_rules or None, actor=actor)
    audit_table(table, "created", {}, actor=actor)
    return table


def change_table(table: Table, change: TableChange, *, actor: User) -> None:
    with changing(table):
        access.require_manage(actor, table)
        if change.revision not in (None, table.revision):
            raise Problem(409, "Someone changed this table first. Look at it again, and redo your change.")
        old, key = table.definition, change.key or table.definition.key
        given = as_json(old) | {"name": change.name or old.name, "key": key}
        if change.columns is not None:
            given["columns"] = [_with_required(old, column, key) for column in change.columns]
        new = read_definition(given)
        if same(as_json(new), as_json(old)):
            rules.store_rules(table, change.rules, actor=actor)
            return
        refuse_if_flows_break(table, new)
        _refuse_if_values_are_lost(table, new)
        _define(table, new)
        table.revision += 1
        table.save(update_fields=["text", "slots", "revision"])
        rules.store_rules(table, change.rules, actor=actor)
        audit_table(table, "changed", _difference(old, new), actor=actor)


def delete_table(table: Table, *, actor: User) -> None:
    """Only an empty one. The history of its former rows is erased with it."""
    with changing(table):
        access.require_manage(actor, table)
        if table.only_flows and not may(actor, Permission.MANAGE_WORKSPACE):
            raise Problem(403, "Only an admin may delete a table that only flows may change.")
        if table.rules:  # or its maker could make it anew without them
            rules.require_admin(actor, "delete a table that has approval rules")
        refuse_if_flows_break(table, None)
        if table.row_count:
            rows = f"{table.row_count:,} row{'s' * (table.row_count != 1)}"
            raise Problem(409, f"The table {table.title} still has {rows}, which would be lost.")
        table.reader_groups.clear()
        table.editor_groups.clear()
        rules.store_rules(table, [] if table.rules else None, actor=actor)
        erasure.erase_history(table, actor=actor)
        Table.objects.filter(id=table.id).update(key=None)
        audit_table(table, "deleted", {}, actor=actor)


def audit_table(table: Table, verb: str, details: JsonObject, *, actor: User) -> None:
    details = {"table": table.definition.name} | details
    record(table.workspace_id, f"table.{verb}", table.definition.id, actor=actor, details=details)


def _define(table: Table, definition: TableDefinition) -> None:
    """A column goes only once it is empty, so its slot is ready for the next."""
    kept = {name: slot for name, slot in table.slots.items() if definition.column(name)}
    free = (slot for slot in SLOTS if slot not in kept.values())
    table.slots = {column.name: kept.get(column.name) or next(free) for column in definition.columns}
    table.text = codec.dumps(as_json(definition))


def _with_required(old: TableDefinition, column: JsonObject, key: str) -> JsonObject:
    """Adding a column is free, so unless it says otherwise, rows and flows need not fill a new one in."""
    if column.get("required") is not None:
        return column
    before = old.column(str(column.get("name")))
    return column | {"required": column.get("name") == key or bool(before and before.required)}


def _difference(old: TableDefinition, new: TableDefinition) -> JsonObject:
    details: JsonObject = {
        "added": [title_of(column) for column in new.columns if not old.column(column.name)],
        "removed": [title_of(column) for column in old.columns if not new.column(column.name)],
        "altered": [
            title_of(column) for column in new.columns if old.column(column.name) not in (None, column)
        ],
        "formerName": old.name if old.name != new.name else None,
        "key": new.key if old.key != new.key else None,
    }
    return {key: value for key, value in details.items() if value}


def _refuse_if_values_are_lost(table: Table, new: TableDefinition) -> None:
    if not table.row_count:
        return
    old = table.definition
    if new.key != old.key:
        raise Problem(
            409, f"Nothing was changed. The rows of {table.title} are known by their key, so it stays."
        )
    losses = [loss for column in old.columns if (loss := _loss(table, column, new.column(column.name)))]
    for column in new.columns:
        before = old.column(column.name)
        if column.required and not (before and before.required):
            empty = RowQuery([RowCondition(column=column.name, operator="absent")] if before else [])
            for row in find_rows(table, empty, limit=1):
                losses.append(
                    f"“{title_of(column)}” cannot be required: it is empty in {name_of(table, row)}."
                )
    if losses:
        raise Problem(409, f"Nothing was changed. {' '.join(losses)}")


def _loss(table: Table, old: NamedField, new: NamedField | None) -> str | None:
    if new and _constraints(old) == _constraints(new):
        return None
    gains_options = new and old.options and set(old.options) <= set(new.options or ())
    if new and gains_options and _constraints(old) | {"options": new.options} == _constraints(new):
        return None
    title = f"“{title_of(old)}”"
    for row in all_rows(table, RowQuery([RowCondition(column=old.name, operator="exists")], old.name)):
        value = (row.values or {})[old.name]
        example = f"“{spell(value)[:80]}” in {name_of(table, row)}"
        if new is None:
            return f"Removing {title} would lose its values, such as {example}. Empty the column first."
        if not _means_the_same(old, new):
            return f"{title} has values, such as {example}, so its type and currency stay. Add a new column."
        if not _fits(new, value):
            return f"{title} would no longer take {example}."
    return None


def _constraints(column: NamedField) -> JsonObject:
    return column.model_dump(exclude=_HARMLESS)


def _means_the_same(old: NamedField, new: NamedField) -> bool:
    same_type = old.type == new.type or (old.type in _WORDS and new.type in _WORDS)
    gains_files = codec.dumps(_constraints(new)).count('"file"') > codec.dumps(_constraints(old)).count(
        '"file"'
    )
    return (
        same_type
        and bool(old.several) == bool(new.several)
        and old.currency in (None, new.currency)
        and not gains_files
    )


def _fits(column: NamedField, value: Json) -> bool:
    try:
        return same(convert_value(column, value, entered=False), value)
    except FaultsError:
        return False
