"""Conditions: their shape, and when they hold."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo
from typing import Annotated, Literal, Self, assert_never

from pydantic import Field, model_validator

from flowstudio.language.definition import Definition, PathText, Scalar
from flowstudio.language.limits import MAX_CASES
from flowstudio.language.moments import parse_date
from flowstudio.language.paths import Reader, value_at
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_absent, is_number, json_type, same

Operator = Literal["exists", "absent", "equals", "not-equals", "greater-than", "less-than", "contains"]


class Condition(Definition):
    """One comparison, or `all` or `any` of several conditions."""

    path: PathText | None = Field(None, title="value to look at")
    operator: Operator | None = Field(None, title="way to compare")
    value: Scalar | None = Field(None, title="value to compare with")
    value_path: PathText | None = Field(None, title="value to compare with")
    all: Annotated[list[Condition], Field(min_length=1, max_length=MAX_CASES)] | None = Field(
        None, title="list of conditions"
    )
    any: Annotated[list[Condition], Field(min_length=1, max_length=MAX_CASES)] | None = Field(
        None, title="list of conditions"
    )

    @property
    def is_blank(self) -> bool:
        return self.all is None and self.any is None and not self._compares

    @property
    def _compares(self) -> bool:
        return any(part is not None for part in (self.path, self.operator, self.value, self.value_path))

    def _may_be_blank(self) -> bool:
        return False

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.is_blank and self._may_be_blank():
            return self
        if (self.all is not None) + (self.any is not None) + self._compares != 1:
            raise ValueError("needs exactly one of a comparison, “all” or “any”")
        if self._compares:
            if self.path is None or self.operator is None:
                raise ValueError("needs a value to look at, and a way to compare it")
            sides = (self.value is not None) + (self.value_path is not None)
            if sides != 1 and self.operator not in ("exists", "absent"):
                raise ValueError("needs exactly one thing to compare with")
        return self


class IncomparableError(ValueError):
    """A strict flow met a `greater-than` or `less-than` whose sides cannot be compared."""


class ConditionEvaluator:
    """Decides conditions over one state, and keeps a notice of each comparison between unlike things."""

    def __init__(
        self, read: Reader, zone: tzinfo, *, strict: bool, title_of: Callable[[str], str] = str
    ) -> None:
        self.read = read
        self.zone = zone
        self.strict = strict
        self.title_of = title_of  # how a notice names the value at a path
        self.notices: list[str] = []

    def holds(self, condition: Condition) -> bool:
        if condition.all is not None:
            return all(map(self.holds, condition.all))
        if condition.any is not None:
            return any(map(self.holds, condition.any))
        if condition.path is None or condition.operator is None:
            return True
        left = value_at(condition.path, self.read)
        right = condition.value if condition.value_path is None else value_at(condition.value_path, self.read)
        match condition.operator:
            case "exists":
                return not is_absent(left)
            case "absent":
                return is_absent(left)
            case "equals":
                return self._equals(condition, left, right)
            case "not-equals":
                return not self._equals(condition, left, right)
            case "greater-than":
                return self._order(condition, left, right) > 0
            case "less-than":
                return self._order(condition, left, right) < 0
            case "contains":
                return self._contains(condition, left, right)
            case other:
                assert_never(other)

    def _equals(self, condition: Condition, left: Json, right: Json) -> bool:
        if is_absent(left) or is_absent(right):
            return False
        if is_number(left) != is_number(right):
            self.notices.append(self._unlike(condition, left, right))
        return same(left, right)

    def _order(self, condition: Condition, left: Json, right: Json) -> int:
        if is_number(left) and is_number(right):
            return (left > right) - (left < right)
        first, second = parse_date(left, self.zone), parse_date(right, self.zone)
        if first and second:
            return (first > second) - (first < second)
        if self.strict:
            raise IncomparableError(self._unlike(condition, left, right))
        self.notices.append(self._unlike(condition, left, right))
        return 0

    def _contains(self, condition: Condition, left: Json, right: Json) -> bool:
        if is_absent(right):
            return False
        if type(left) is str:
            return spell(right) in left
        if type(left) is not list:
            if is_number(left):
                self.notices.append(
                    f"{self._holder(condition, left)}, and only text or a list contains something."
                )
            return False
        if any(same(item, right) for item in left):
            return True
        if left and not any(is_number(item) == is_number(right) for item in left):
            self.notices.append(self._unlike(condition, left[0], right))
        return False

    def _unlike(self, condition: Condition, left: Json, right: Json) -> str:
        return f"{self._holder(condition, left)}, which cannot be compared with {_describe(right)}."

    def _holder(self, condition: Condition, left: Json) -> str:
        return f"{self.title_of(condition.path or '')} holds {_describe(left)}"


def _describe(value: Json) -> str:
    if type(value) is str:
        return f"the text “{value[:60]}”"
    return f"the number {spell(value)}" if is_number(value) else json_type(value)
