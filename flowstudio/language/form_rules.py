"""What the rules of a form's fields read, and the order in which the fields can be worked out.

A rule names a field as if it were the whole state: `$.quantity`. That means the nearest other field of the
name: first one beside it in its group or list item, then one further out. What no field answers to lies
outside the form: on a card, the chosen answer and the run's values.
"""

from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from flowstudio.language.conditions import Condition
from flowstudio.language.faults import pointer
from flowstudio.language.fields import ItemField, NamedField, every_field, reads_tables
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.templates import parse_template
from flowstudio.language.values import Json

CHOICE = "choice"  # the name under which a card's form reads the chosen answer
# Of whoever fills in a start form: what a look-up there can find its row by.
STARTER_PATHS = [Path(("startedBy", key), in_run=True) for key in ("name", "email", "manager")]


class Level(NamedTuple):
    """A group of fields, and the one among them that has the rule or holds the field that has it."""

    fields: Sequence[NamedField]
    current: NamedField


class Target(NamedTuple):
    depth: int  # of its level, from the outermost
    field: NamedField
    keys: tuple[str, ...]  # from that level on, so the first is the field's name


def resolve(path: Path, levels: Sequence[Level]) -> Target | None:
    """None for a path that leads out of the form."""
    for depth in reversed(range(0 if path.in_run else len(levels))):
        if target := _resolve_at(depth, path.keys, levels):
            return target
    return None


def _resolve_at(depth: int, keys: tuple[str, ...], levels: Sequence[Level]) -> Target | None:
    fields, current = levels[depth]
    field = next((field for field in fields if (field.name,) == keys[:1]), None)
    if field is not current:
        return Target(depth, field, keys) if field else None
    # Inside a group, its fields also go by their full paths.
    is_inside = current.fields is not None and depth + 1 < len(levels)
    return _resolve_at(depth + 1, keys[1:], levels) if is_inside else None


def condition_paths(condition: Condition | None) -> Iterator[Path]:
    if condition is not None:
        for part in condition.all or condition.any or ():
            yield from condition_paths(part)
        for text in (condition.path, condition.value_path):
            if text is not None and (path := parse_path(text)):
                yield path


def template_paths(template: Json) -> Iterator[Path]:
    if type(template) is str:
        yield from (piece for piece in parse_template(template).pieces if isinstance(piece, Path))
    elif type(template) in (dict, list):
        for part in template.values() if type(template) is dict else template:
            yield from template_paths(part)


def _value_paths(field: ItemField) -> Iterator[Path]:
    """What must be known before the field's value is. Limits and `requiredIf` only judge it afterwards."""
    if isinstance(field, NamedField):
        yield from condition_paths(field.show_if)
        yield from template_paths(field.calculate and field.calculate.input)
        yield from template_paths(field.look_up and field.look_up.key)


def _rule_paths(field: ItemField) -> Iterator[Path]:
    yield from _value_paths(field)
    yield from template_paths([field.min, field.max])
    if isinstance(field, NamedField):
        yield from condition_paths(field.required_if)


def _placed(field: ItemField, levels: tuple[Level, ...]) -> Iterator[tuple[ItemField, tuple[Level, ...]]]:
    """The field and all that it holds, each with the levels that its rules see."""
    yield field, levels
    if field.items:
        yield from _placed(field.items, levels)
    for inner in field.fields or ():
        yield from _placed(inner, (*levels, Level(field.fields or (), inner)))


def working_order(fields: Sequence[NamedField], around: tuple[Level, ...]) -> list[NamedField]:
    """Each field comes after those that its value depends on. Raises `graphlib.CycleError`, with names."""
    needs = {
        field.name: [
            target.field.name
            for inner, levels in _placed(field, (*around, Level(fields, field)))
            for path in _value_paths(inner)
            if (target := resolve(path, levels)) and target.depth == len(around)
        ]
        for field in fields
    }
    by_name = {field.name: field for field in fields}
    return [by_name[name] for name in TopologicalSorter(needs).static_order()]


def paths_outside(fields: Sequence[NamedField]) -> Iterator[Path]:
    for field in fields:
        for inner, levels in _placed(field, (Level(fields, field),)):
            yield from (path for path in _rule_paths(inner) if resolve(path, levels) is None)


def field_at(fields: Sequence[NamedField], at: str) -> ItemField | None:
    """The field whose value a JSON Pointer names."""
    field: ItemField | None = ItemField.model_construct(type="object", fields=list(fields))
    for part in at.split("/")[1:]:
        inner = (field and field.fields) or ()
        field = (field and field.items) or next(
            (each for each in inner if pointer(each.name) == f"/{part}"), None
        )
    return field


def has_rules(fields: Sequence[ItemField]) -> bool:
    """Whether any of the fields depends on another, on the day, on a tool or on a table."""
    return reads_tables(fields) or any(
        type(field.min) is str
        or type(field.max) is str
        or (isinstance(field, NamedField) and (field.show_if or field.required_if or field.calculate))
        for field in every_field(fields)
    )
