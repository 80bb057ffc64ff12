"""The settings of a tool that name a column of a list, or are compared with another setting.

A tool's input schema marks them:

- `columnOf` names the setting that holds the list. `accepts` lists the types that the column may have. Left
  empty it means the item itself, unless it is `spare`. A `flat` one is a plain key, which rows may lack.
- A `readable` table is drawn with the `columns` beside it.
- `comparedWith` names the setting beside it that it is compared with, by their `operator`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flowstudio.language.checker.comparisons import Comparison, check_comparison
from flowstudio.language.checker.dataflow import GAPS
from flowstudio.language.checker.lookup import Unknown, Value, descend
from flowstudio.language.checker.outline import as_list, as_object, text_at
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.value_types import ANY, ValueType
from flowstudio.language.checker.wording import quoted
from flowstudio.language.faults import pointer
from flowstudio.language.labels import VERBS, humanize, label_of
from flowstudio.language.paths import parse_path, walk
from flowstudio.language.templates import whole_path
from flowstudio.language.values import Json, JsonObject

InputKeys = tuple[str | int, ...]


def part_schema(root: JsonObject, schema: JsonObject, key: str | int) -> JsonObject:
    """The schema of one property or item, with its reference followed. Empty if it is not described."""
    part = as_object(
        schema.get("items") if type(key) is int else as_object(schema.get("properties")).get(str(key))
    )
    reference = text_at(part, "$ref")
    return as_object(walk(root, tuple(reference.split("/")[1:]))) | part if reference else part


def input_at(root: JsonObject, keys: InputKeys) -> tuple[list[str], JsonObject]:
    """The labels on the way to a part of a tool's input, as its form shows them, and that part's schema."""
    labels: list[str] = []
    schema = root
    for key in keys:
        schema = part_schema(root, schema, key)
        if isinstance(key, int):
            labels[-1:] = [f"{labels[-1] if labels else 'Item'} {key + 1}"]
        else:
            labels.append(label_of(text_at(schema, "title"), key) if schema else key)
    return labels, schema


class Input(NamedTuple):
    keys: InputKeys
    schema: JsonObject
    value: Json  # None where it is left out
    holder: Json


def _inputs(root: JsonObject, schema: JsonObject, holder: Json, keys: InputKeys) -> Iterator[Input]:
    names = as_object(schema.get("properties")) if type(holder) is dict else ()
    parts: list[tuple[str | int, Json]] = [
        *((name, holder.get(name)) for name in names),
        *enumerate(as_list(holder)),
    ]
    for key, value in parts:
        if part := part_schema(root, schema, key):
            yield Input((*keys, key), part, value, holder)
            yield from _inputs(root, part, value, (*keys, key))


def find_column(items: Value, column: str, *, flat: bool = False) -> Value | Unknown:
    """As the tools read it: a key of that very name comes before a path."""
    path = None if flat or items.type.member(column) else parse_path(column)
    return descend(items, path.keys if path else (column,))


def check_tool_inputs(schema: JsonObject, given: JsonObject, reading: Reading) -> dict[str, ValueType]:
    """For a tool that reads columns, gives the type of the list or column in each top-level setting."""
    columns: dict[InputKeys, Value] = {}
    inputs = list(_inputs(schema, schema, given, ()))
    for setting in inputs:
        if source := text_at(setting.schema, "columnOf"):
            columns[setting.keys] = _column(
                setting, _value_of(given.get(source), (source,), reading), reading
            )
    for setting in inputs:
        if setting.schema.get("readable") == "table" and setting.value is not None:
            _check_shown_columns(setting, reading)
        if other := text_at(setting.schema, "comparedWith"):
            keys = (*setting.keys[:-1], other)
            left = columns.get(keys) or _value_of(setting.holder.get(other), keys, reading)
            _compare(left, keys, setting, reading)
    if not columns:
        return {}
    lists = [
        setting for setting in inputs if setting.schema.get("type") == "array" and len(setting.keys) == 1
    ]
    types = {setting.keys: _value_of(setting.value, setting.keys, reading) for setting in lists} | columns
    return {str(keys[0]): value.type for keys, value in types.items() if len(keys) == 1}


def _check_shown_columns(table: Input, reading: Reading) -> None:
    source = _value_of(table.value, table.keys, reading)
    for index, name in enumerate(as_list(table.holder.get("columns"))):
        _column(Input((*table.keys[:-1], "columns", index), {"flat": True}, name, None), source, reading)


def _value_of(template: Json, keys: InputKeys, reading: Reading) -> Value:
    at = pointer("input", *keys)
    if type(template) is str and (path := whole_path(template)):
        return reading.read(path, at, GAPS)
    return Value(reading.template(template, at, GAPS), (humanize(str(keys[-1])),))


def _column(setting: Input, source: Value, reading: Reading) -> Value:
    at = pointer("input", *setting.keys)
    column = setting.value or ""
    items = Value(source.type.items or ANY, source.labels)
    if type(column) is not str or "{{" in column:
        return items._replace(type=ANY)
    is_flat = bool(setting.schema.get("flat"))
    found = find_column(items, column, flat=is_flat) if column else items
    if isinstance(found, Unknown):
        missing = Value(ANY, found.labels[len(items.labels) :])
        complaint = f"uses the column {missing.title}, but {source.title} has no such column."
        reading.report("maybe-missing" if is_flat else "unknown-value", at, complaint + reading.hint(found))
        return missing
    if column:
        found = found._replace(labels=found.labels[len(items.labels) :])
    accepted = setting.schema.get("accepts")
    if accepted and found.type.kind not in ("any", *accepted) and (column or not setting.schema.get("spare")):
        held = found.title if column else f"each item of {source.title}"
        advice = f"Choose {'another' if column else 'a'} column under {quoted(setting.schema['title'])}."
        reading.report("type-mismatch", at, f"cannot use {held}, which is {found.type.words}. {advice}")
        return found._replace(type=ANY)
    return found


def _compare(left: Value, left_keys: InputKeys, right: Input, reading: Reading) -> None:
    verb = right.holder.get("operator") or "equals"
    if type(verb) is not str or verb not in VERBS or verb in ("exists", "absent"):
        return
    if right.value is None:
        reading.report(
            "bad-input", pointer("input", *right.keys), f"needs something to compare {left.title} with."
        )
        return
    is_template = type(right.value) is str and "{{" in right.value
    if type(right.value) in (list, dict) or (is_template and not whole_path(right.value)):
        return
    other = _value_of(right.value, right.keys, reading) if is_template else None
    # Text may hold dates, which a tool puts in order when it meets them.
    if verb not in ("equals", "not-equals", "contains") and "text" in (
        left.type.kind,
        other and other.type.kind,
    ):
        return
    places = pointer("input", *left_keys), pointer("input", *right.keys)
    check_comparison(Comparison(left, verb, other, right.value, *places), reading)
