"""Applies a field's rules to the values of the fields around it."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from flowstudio.language.conditions import Condition, ConditionEvaluator
from flowstudio.language.failures import StepError
from flowstudio.language.field_limits import Side, breach
from flowstudio.language.fields import TODAY, Calculation, ItemField
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import Level, resolve, template_paths
from flowstudio.language.labels import label_of
from flowstudio.language.limits import MAX_CALCULATIONS, MAX_NUMBER_DIGITS, MAX_STATE_SIZE
from flowstudio.language.money import decimals_in, places_of
from flowstudio.language.paths import Path, format_path, walk
from flowstudio.language.templates import fill, whole_path
from flowstudio.language.values import MISSING, Json, JsonObject, TooLargeError, is_absent, is_number, measure

_WIDE = Context(prec=4 * MAX_NUMBER_DIGITS, rounding=ROUND_HALF_UP)


def is_empty(value: Json) -> bool:
    return is_absent(value) or value == [] or (type(value) is str and not value.strip())


class Scope(NamedTuple):
    """Where a field stands. `values` has, for each level, what has been converted there so far."""

    context: FormContext
    levels: tuple[Level, ...] = ()
    values: tuple[Mapping[str, Json], ...] = ()

    def inside(self, level: Level, values: JsonObject) -> "Scope":
        return Scope(self.context, (*self.levels, level), (*self.values, values))

    def read(self, path: Path) -> Json:
        if target := resolve(path, self.levels):
            return walk(self.values[target.depth], target.keys)
        return self.context.outside.get(format_path(path), MISSING)

    def name_of(self, path: Path) -> str | None:
        target = resolve(path, self.levels)
        if target is None or len(target.keys) > 1:
            return None
        return f"“{label_of(target.field.label, target.field.name)}”"

    def holds(self, condition: Condition) -> bool:
        def given(path: Path) -> Json:
            return MISSING if is_empty(value := self.read(path)) else value

        return ConditionEvaluator(given, self.context.zone, strict=False).holds(condition)

    def has_negative_quantity(self, calculation: Calculation) -> bool:
        """Whether it reads a plain number that was entered below zero, with no lowest value to allow that."""
        for path in template_paths(calculation.input):
            target = resolve(path, self.levels)
            if target and is_number(value := self.read(path)) and value < 0:
                field = target.field
                if field.type == "number" and not (field.currency or field.calculate) and field.min is None:
                    return True
        return False

    def breach(self, field: ItemField, value: Json) -> str | None:
        """A limit that is another field does not apply while that field is empty."""
        sides: tuple[tuple[Side, Json], ...] = (("min", field.min), ("max", field.max))
        for side, limit in sides:
            name = None
            if limit == TODAY:
                limit, name = self.context.today, TODAY
            elif type(limit) is str and (path := whole_path(limit)):
                limit, name = self.read(path), self.name_of(path)
            if complaint := breach(field, value, side, limit, name, self.context.zone):
                return complaint
        return None


class EmptyInputError(ValueError):
    """A calculation failed, and something that it reads is not filled in."""


class Calculator:
    """The calculations of one form share an allowance, since the sender decides how many rows there are."""

    def __init__(self) -> None:
        self._left = MAX_CALCULATIONS
        self._room = MAX_STATE_SIZE

    def calculate(self, field: ItemField, calculation: Calculation, scope: Scope) -> Json:
        """Raises TooLargeError past the allowance, and otherwise ValueError with the cause as a sentence."""
        context = scope.context
        tool = context.tools.get(calculation.tool)
        if tool is None or tool.pure is None:
            raise ValueError(f"There is no tool “{calculation.tool}” that only calculates.")
        self._left -= 1
        if self._left < 0:
            raise TooLargeError(f"A form can work out at most {MAX_CALCULATIONS:,} values.")
        given = fill(calculation.input, scope.read)
        self._room -= measure(given, self._room)
        try:
            # The checker has seen to it that each column is declared, so one that no row has is just empty.
            result = tool.compute(given, context.zone, lambda _setting, _column: True, context.holidays)
        except StepError as error:
            for path in template_paths(calculation.input):
                if is_absent(scope.read(path)):
                    raise EmptyInputError(f"{scope.name_of(path) or 'A value'} is not filled in.") from None
            raise ValueError(error.message) from None
        self._room -= measure(result, self._room)
        return _rounded(field, result)


def _rounded(field: ItemField, result: Json) -> Json:
    """1.5 kg at 0.99 is an amount that can be paid. Whoever fills in the form sees the rounded amount."""
    if type(result) is not Decimal:
        return result
    places = places_of(field.currency) if field.places is None and field.currency else field.places
    if places is None or decimals_in(result) <= places:
        return result
    rounded = result.quantize(Decimal(1).scaleb(-places), context=_WIDE)
    return int(rounded) if places == 0 or not rounded else rounded
