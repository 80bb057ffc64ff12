"""Checks fields' defaults, and a card's default answer, veto and approving answers."""

from collections.abc import Sequence

from flowstudio.language.checker.comparisons import check_option, literal_words
from flowstudio.language.checker.inputs import is_coercible
from flowstudio.language.checker.reading import EMPTY_BY_DESIGN, Reading
from flowstudio.language.checker.value_types import TEXT, ValueType, has_default, of_field, of_literal
from flowstudio.language.checker.wording import quoted
from flowstudio.language.fields import ItemField, NamedField
from flowstudio.language.form_rules import has_rules
from flowstudio.language.labels import label_of
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.values import Json, is_number


def check_defaults(fields: Sequence[NamedField] | None, at: str, reading: Reading, *, filled: bool) -> None:
    """`filled` says whether a default is a template."""
    for number, field in enumerate(fields or ()):
        _check_default(field, quoted(label_of(field.label, field.name)), f"{at}/{number}", reading, filled)


def _check_default(field: ItemField, title: str, at: str, reading: Reading, filled: bool) -> None:
    if field.items:
        _check_default(field.items, title, f"{at}/items", reading, filled)
    check_defaults(field.fields, f"{at}/fields", reading, filled=filled)
    if not has_default(field):
        return
    at = f"{at}/default"
    wanted = of_field(field)
    if filled and _has_template(field.default):
        given = reading.template(field.default, at, EMPTY_BY_DESIGN)
        if given.kind != "any" and wanted.family not in (given.family, "text"):
            reading.report(
                "type-mismatch", at, f"fills {title}, which is {wanted.words}, with {given.words}."
            )
    elif is_number(field.default) and field.type == "number":
        if not is_coercible(field, field.default):
            faulty = "is below its lowest value, is above its highest, or has too many decimals"
            message = f"gives {title} a default that {faulty}."
            reading.report("type-mismatch", at, message)
    elif has_rules([field.items] if field.items else field.fields or ()):
        return  # its parts depend on the rest of the form, and are judged when that is filled in
    elif not is_coercible(field, field.default):
        _refuse(field.default, wanted, at, reading, f"gives {title} the default")


def _has_template(value: Json) -> bool:
    if type(value) is dict or type(value) is list:
        return any(map(_has_template, value.values() if type(value) is dict else value))
    return type(value) is str and "{{" in value


def check_default_answers(step: CheckpointStep, choice: ValueType | None, reading: Reading) -> None:
    if step.veto is not None and choice:
        _check_answer(step.veto, choice, "/veto", reading, "gives the veto to")
    for number, answer in enumerate(step.approves or ()):
        _check_answer(answer, choice or TEXT, f"/approves/{number}", reading, "counts as an approval")
    if step.default is None:
        return
    opening = "answers at its deadline with"
    if step.fields is None:
        _check_answer(step.default, choice or TEXT, "/default", reading, opening)
    elif type(step.default) is not dict:
        message = f"{opening} {literal_words(step.default)}, but its answer is a filled-in form."
        reading.report("type-mismatch", "/default", message)
    else:
        if choice:
            _check_answer(step.default.get("choice"), choice, "/default/choice", reading, opening)
        for field in step.fields:
            given = step.default.get(field.name)
            if given is not None:
                _check_answer(given, of_field(field), "/default", reading, opening)


def _check_answer(value: Json, wanted: ValueType, at: str, reading: Reading, opening: str) -> None:
    if wanted.kind == "any":
        return
    if of_literal(value).family != wanted.family or (wanted.options and value not in wanted.options):
        _refuse(value, wanted, at, reading, opening)


def _refuse(value: Json, wanted: ValueType, at: str, reading: Reading, opening: str) -> None:
    if wanted.options and type(value) is str:
        check_option(value, wanted, at, reading, opening)
    else:
        reading.report(
            "type-mismatch", at, f"{opening} {literal_words(value)}, where {wanted.words} belongs."
        )
