"""What is known of the unknown values on one route, and how a condition adds to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from flowstudio.language.conditions import Condition
from flowstudio.language.proof.cells import ABSENT, BOOLEANS, FALSE, LIST, OBJECT, TRUE, Cells
from flowstudio.language.proof.terms import NOTHING, Constant, Group, Term, Text, Unknown, constant, variables
from flowstudio.language.templates import spell
from flowstudio.language.values import is_number

# What a comparison comes to, as cells: TRUE, FALSE, or UNDECIDED where its sides cannot be compared.
UNDECIDED = ABSENT
_VERDICTS = BOOLEANS | UNDECIDED
_MIRRORED = {"greater-than": "less-than", "less-than": "greater-than", "equals": "equals"}


class Comparison(NamedTuple):
    """Where cells cannot express one, it is an unknown of its own, and comes out the same each time."""

    operator: str
    left: Term
    right: Term

    @property
    def possible(self) -> int:
        return _VERDICTS


# A term that is left out can have any of its `possible` values. Facts are never changed in place.
Facts: TypeAlias = Mapping[Unknown | Comparison, int]


@dataclass(frozen=True, slots=True)
class Outcome:
    """A test that a comparison comes to one of these verdicts."""

    comparison: Comparison
    verdicts: int


@dataclass(frozen=True, slots=True)
class Combined:
    parts: tuple["Test", ...]
    needs_all: bool


Test: TypeAlias = Outcome | Combined

ALWAYS = Combined((), True)


def of_condition(condition: Condition, read: Callable[[str], Term], *, holds: bool, strict: bool) -> Test:
    """The test that a flow finds its condition true, or false. A strict flow fails on an undecided order."""

    def verdicts(operator: str) -> int:
        if holds != (operator in ("absent", "not-equals")):
            return TRUE
        return FALSE if strict and operator in ("greater-than", "less-than") else FALSE | UNDECIDED

    return _test(condition, read, verdicts, holds)


def may_hold(condition: Condition, read: Callable[[str], Term]) -> Test:
    """The test that a rule applies: its condition is true, or cannot be worked out."""
    return _test(
        condition,
        read,
        lambda operator: UNDECIDED | (FALSE if operator in ("absent", "not-equals") else TRUE),
        True,
    )


def _test(
    condition: Condition, read: Callable[[str], Term], verdicts: Callable[[str], int], holds: bool
) -> Test:
    if parts := condition.all or condition.any:
        tests = tuple(_test(part, read, verdicts, holds) for part in parts)
        return Combined(tests, holds == (condition.all is not None))
    if condition.path is None or condition.operator is None:
        return Combined((), holds)
    operator = {"absent": "exists", "not-equals": "equals"}.get(condition.operator, condition.operator)
    right = constant(condition.value) if condition.value_path is None else read(condition.value_path)
    comparison = Comparison(operator, read(condition.path), NOTHING if operator == "exists" else right)
    return Outcome(comparison, verdicts(condition.operator))


def exists(term: Term, *, holds: bool = True) -> Outcome:
    return Outcome(Comparison("exists", term, NOTHING), TRUE if holds else FALSE)


def variables_of(test: Test) -> int:
    if isinstance(test, Outcome):
        return variables(test.comparison.left, test.comparison.right)
    found = 0
    for part in test.parts:
        found |= variables_of(part)
    return found


def values_of(term: Term, facts: Facts, cells: Cells) -> int:
    if isinstance(term, Unknown):
        return facts.get(term, term.possible)
    if isinstance(term, Constant):
        return cells.of(term.value)
    return (LIST if term.is_list else OBJECT) if isinstance(term, Group) else cells.texts


def narrow(facts: Facts, comparison: Comparison, verdicts: int, cells: Cells) -> Facts | None:
    """The facts once the comparison has come to one of the verdicts, or None if it cannot."""
    operator, left, right = comparison
    if isinstance(left, Constant) and not isinstance(right, Constant) and operator in _MIRRORED:
        operator, left, right = _MIRRORED[operator], right, left
    subject: Term | Comparison
    if (split := _split(operator, left, right, cells)) is not None:
        true, false = split
        subject, before = left, values_of(left, facts, cells)
        allowed = (true if verdicts & TRUE else 0) | (false if verdicts & FALSE else 0)
        allowed |= ~(true | false) if verdicts & UNDECIDED else 0
    else:
        subject = Comparison(operator, left, right)
        before = facts.get(subject, _VERDICTS) & _verdicts_left(subject, facts, cells)
        allowed = verdicts
    if not before & allowed:
        return None
    if before & allowed == before or not isinstance(subject, Unknown | Comparison):
        return facts
    return {**facts, subject: facts.get(subject, subject.possible) & allowed}


def _split(operator: str, left: Term, right: Term, cells: Cells) -> tuple[int, int] | None:
    """The values of `left` for which the comparison is true, and those for which it is false."""
    if operator == "exists":
        return ~ABSENT, ABSENT
    if (type(left) is Constant and left.value is None) or (type(right) is Constant and right.value is None):
        return 0, 0
    if not isinstance(right, Constant) or isinstance(left, Text) or operator == "contains":
        return None
    if is_number(value := right.value) and not cells.is_cut(value):
        return None
    if operator == "equals":
        return cells.of(value), cells.same_type_as(value) & ~cells.of(value)
    if not is_number(value):
        return None
    true = cells.above(value) if operator == "greater-than" else cells.below(value)
    return true, cells.numbers & ~true


def _verdicts_left(comparison: Comparison, facts: Facts, cells: Cells) -> int:
    """What the types of the two sides, and any text that is written out, leave open."""
    operator, left, right = comparison
    first, second = values_of(left, facts, cells), values_of(right, facts, cells)
    if operator == "contains":
        if isinstance(right, Constant) and isinstance(left, Constant | Text) and not first & ~cells.texts:
            pieces = left.pieces if isinstance(left, Text) else (left,)
            if any(
                isinstance(piece, Constant) and spell(right.value) in spell(piece.value) for piece in pieces
            ):
                return TRUE
            return BOOLEANS if isinstance(left, Text) else FALSE
        return _VERDICTS if first & ~cells.texts or second & ABSENT else BOOLEANS
    if (
        operator == "equals"
        and isinstance(left, Text)
        and isinstance(right, Constant)
        and second & cells.texts
    ):
        start = left.pieces[0]
        return (
            FALSE
            if isinstance(start, Constant) and not right.value.startswith(spell(start.value))
            else BOOLEANS
        )
    kinds = (cells.numbers, cells.texts, BOOLEANS) if operator == "equals" else (cells.numbers,)
    return BOOLEANS if any(not (first | second) & ~kind for kind in kinds) else _VERDICTS


def covers(wide: Facts, narrow: Facts) -> bool:
    return not any(narrow.get(term, term.possible) & ~values for term, values in wide.items())


def union(first: Facts, second: Facts) -> Facts | None:
    """The two as one, where that allows nothing new: they differ in one fact at most."""
    differing = {term for term, _ in first.items() ^ second.items()}
    if len(differing) > 1:
        return None
    merged = dict(first)
    for term in differing:
        merged[term] = first.get(term, term.possible) | second.get(term, term.possible)
        if merged[term] == term.possible:
            del merged[term]
    return merged
