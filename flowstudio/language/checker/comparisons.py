"""Checks that a condition compares like with like."""

from typing import NamedTuple

from flowstudio.language.checker.dataflow import GAPS, NULL
from flowstudio.language.checker.guards import proven_by
from flowstudio.language.checker.lookup import Value
from flowstudio.language.checker.reading import Reading
from flowstudio.language.checker.value_types import ValueType, of_literal
from flowstudio.language.checker.wording import listed, quoted
from flowstudio.language.conditions import Condition
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.steps import BranchStep
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_number, json_type

_ORDERING = ("greater-than", "less-than")


class Comparison(NamedTuple):
    left: Value
    verb: str
    other: Value | None  # None where it is compared with `literal`
    literal: Json
    left_at: str
    right_at: str


def check_condition(condition: Condition, at: str, reading: Reading) -> None:
    if parts := condition.all or condition.any:
        goes_on_if = condition.all is not None
        for number, part in enumerate(parts):
            check_condition(part, f"{at}/{'all' if goes_on_if else 'any'}/{number}", reading)
            reading = reading.knowing(proven_by(part, goes_on_if))
    elif condition.path is not None and condition.operator in ("exists", "absent"):
        reading.path(condition.path, f"{at}/path", GAPS)
    elif condition.path is not None:
        # "No answer" simply equals no option, so it may be compared unguarded.
        allow = 0 if condition.operator in _ORDERING else NULL
        left = reading.path(condition.path, f"{at}/path", allow)
        right_at = f"{at}/value" if condition.value_path is None else f"{at}/valuePath"
        other = None if condition.value_path is None else reading.path(condition.value_path, right_at, allow)
        verb = condition.operator or "equals"
        check_comparison(Comparison(left, verb, other, condition.value, f"{at}/path", right_at), reading)


def check_comparison(comparison: Comparison, reading: Reading) -> None:
    left, verb, other, literal, left_at, right_at = comparison
    right = other.type if other else of_literal(literal)
    right_words = f"{other.title}, which is {other.type.words}" if other else literal_words(literal)
    own = left.type
    holds = "is"
    if verb in (*_ORDERING, "at-least", "at-most"):
        if own.kind not in ("any", "number", "date"):
            rule = "Only numbers and dates can be more or less than each other."
            reading.report("type-mismatch", left_at, f"compares {left.title}, which is {own.words}. {rule}")
            return
        fits = right.kind in ("any", own.kind) or (
            own.kind == "any" and (not other or right.kind in ("number", "date"))
        )
    elif verb == "contains" and not own.items:
        if own.family not in ("any", "text"):
            rule = "Only text and lists can contain something."
            reading.report("type-mismatch", left_at, f"looks in {left.title}, which is {own.words}. {rule}")
        return
    else:
        if verb == "contains" and own.items:
            own = own.items
            holds = "is a list in which each item is"
        fits = _can_equal(own, right, literal=not other)
        if fits and own.kind == "choice" and not other and type(literal) is str:
            check_option(literal, own, right_at, reading, f"compares {left.title} with")
    if not fits:
        reading.report(
            "type-mismatch",
            right_at,
            f"compares {left.title}, which {holds} {own.words}, with {right_words}.",
        )


def _can_equal(left: ValueType, right: ValueType, *, literal: bool) -> bool:
    if "any" in (left.kind, right.kind):
        return True
    return right.kind == "date" if literal and left.kind == "date" else left.family == right.family


def check_option(given: str, choice: ValueType, at: str, reading: Reading, opening: str) -> None:
    if given not in choice.options:
        offered = f" The choices are {listed([quoted(option) for option in choice.options])}."
        hint = reading.collector.hint(given, choice.options) or offered
        reading.report(
            "unknown-option", at, f"{opening} {quoted(given)}, which is not one of its choices.{hint}"
        )


def literal_words(value: Json) -> str:
    if type(value) is str:
        return f"the text {quoted(value)}"
    if type(value) is bool:
        return "“yes”" if value else "“no”"
    return f"the number {spell(value)}" if is_number(value) else json_type(value)


def covers_everything(step: BranchStep, reading: Reading) -> bool:
    """Whether, for some value, the cases leave none of its possibilities out."""
    tests: dict[Path, list[Condition]] = {}
    pending: list[Condition] = [case for case in step.cases if case.when is None]
    for condition in pending:
        if condition.any or (condition.all and len(condition.all) == 1):
            pending.extend(condition.any or condition.all or ())
        elif condition.path is not None and (path := parse_path(condition.path)):
            tests.setdefault(path, []).append(condition)
    return any(_covers(conditions, path, reading) for path, conditions in tests.items())


def _covers(conditions: list[Condition], path: Path, reading: Reading) -> bool:
    operators = {condition.operator for condition in conditions}
    equal, unequal = (
        {
            (type(test.value) is bool, test.value)
            for test in conditions
            if test.operator == name and not test.value_path
        }
        for name in ("equals", "not-equals")
    )
    if {"exists", "absent"} <= operators or equal & unequal or len(unequal) > 1:
        return True
    value = reading.lookup.find(path, reading.state, reading.proven)
    if not isinstance(value, Value):
        return False
    # A value that some route leaves out is warned of where it is read; null is not, so it needs a case.
    if value.gaps & NULL and operators.isdisjoint({"absent", "not-equals"}):
        return False
    above, below = ({test.value for test in conditions if test.operator == name} for name in _ORDERING)
    if value.type.kind == "number" and any((False, limit) in equal for limit in above & below):
        return True
    if "exists" in operators:
        return not value.gaps and value.type.kind != "any"
    options: tuple[str | bool, ...] = (True, False) if value.type.kind == "boolean" else value.type.options
    keys = [(type(option) is bool, option) for option in options]
    return bool(keys) and all(key in equal or unequal - {key} for key in keys)
