"""Comparisons in a tool's input. They hold exactly when a strict flow's conditions would."""

from functools import cache
from typing import Any, Literal

from pydantic import Field

from flowstudio.language.conditions import Condition, ConditionEvaluator, IncomparableError
from flowstudio.language.failures import StepError
from flowstudio.language.moments import current_zone
from flowstudio.language.paths import reader
from flowstudio.language.values import Json, is_absent, is_number, json_type
from flowstudio.tools.pure import choice

Comparison = Literal[
    "equals", "not-equals", "greater-than", "at-least", "less-than", "at-most", "contains", "exists", "absent"
]
_LABELS = {
    "equals": "is",
    "not-equals": "is not",
    "greater-than": "is more than",
    "at-least": "is at least",
    "less-than": "is less than",
    "at-most": "is at most",
    "contains": "contains",
    "exists": "has a value",
    "absent": "has no value",
}
_OPPOSITE = {"at-least": "less-than", "at-most": "greater-than"}


def comparison_field() -> Any:
    return choice("Comparison", "How the two are compared.", _LABELS, "equals")


def compared_with_field(left: str) -> Any:
    return Field(
        None, title="Compared with", description="A value, or text.", json_schema_extra={"comparedWith": left}
    )


def compares(left: Json, how: Comparison, right: Json, where: str) -> bool:
    """A tool can leave no notice in the run, so a number against anything else always fails its step."""
    if how not in ("exists", "absent") and is_absent(right):
        raise StepError("missing-value", f"{where} has nothing to compare with.")
    evaluator = ConditionEvaluator(reader({"left": left, "right": right}), current_zone.get(), strict=True)
    try:
        verdict = evaluator.holds(_condition(_OPPOSITE.get(how, how))) != (how in _OPPOSITE)
    except IncomparableError:
        verdict = None
    if verdict is None or evaluator.notices:
        unlike = f"{_named(left)} cannot be compared with {_named(right)}"
        raise StepError("missing-value", f"{where}: {unlike}.")
    return verdict


@cache
def _condition(operator: str) -> Condition:
    return Condition.model_validate({"path": "left", "operator": operator, "valuePath": "right"})


def _named(value: Json) -> str:
    if type(value) is str:
        return f"the text “{value[:60]}”"
    return f"{value}" if is_number(value) else json_type(value)
