"""Arithmetic on exact decimals."""

import decimal
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

from flowstudio.language.codec import is_too_long
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.values import JsonObject, Number
from flowstudio.tools.declaration import ToolData
from flowstudio.tools.pure import NUMBER, Exact, Whole, choice, pure_tool

# Wide enough that only a division is ever inexact.
WIDE = decimal.Context(prec=4 * MAX_NUMBER_DIGITS)
_QUOTIENT = decimal.Context(prec=34)
_ROUNDINGS = {
    "half-up": decimal.ROUND_HALF_UP,
    "half-even": decimal.ROUND_HALF_EVEN,
    "down": decimal.ROUND_DOWN,
    "up": decimal.ROUND_UP,
}
Rounding = Literal["half-up", "half-even", "down", "up"]


def _places(default: int | None) -> Any:
    return Field(default, ge=0, le=30, title="Decimal places", description="2 rounds to cents.")


def _rounding() -> Any:
    labels = {
        "half-up": "to the nearest, halves up",
        "half-even": "to the nearest, halves to the even digit",
        "down": "towards zero",
        "up": "away from zero",
    }
    return choice("Rounding", "Which way to round.", labels, "half-up")


class Calculation(ToolData):
    first: Exact = Field(title="First number", description="The number to start from.")
    operation: Literal["add", "subtract", "multiply", "divide", "percent", "remainder", "min", "max"] = (
        choice(
            "Operation",
            "What to do with the two numbers.",
            {
                "add": "plus",
                "subtract": "minus",
                "multiply": "times",
                "divide": "divided by",
                "percent": "percent of",
                "remainder": "remainder when divided by",
                "min": "the smaller of this and",
                "max": "the larger of this and",
            },
        )
    )
    second: Exact = Field(title="Second number", description="The other number.")
    places: Whole | None = _places(None)
    rounding: Rounding = _rounding()


class Rounded(ToolData):
    number: Exact = Field(title="Number", description="The number to round.")
    places: Whole = _places(0)
    rounding: Rounding = _rounding()


def plain(number: Decimal) -> Number:
    """As the state keeps it."""
    if is_too_long(number):
        raise StepError("too-large", f"The result has more than {MAX_NUMBER_DIGITS} digits.")
    number = number if number else abs(number)  # never "-0.00"
    return int(number) if int(number.as_tuple().exponent) >= 0 else number


def _round(number: Number, places: int, rounding: Rounding) -> Number:
    return plain(Decimal(number).quantize(Decimal(1).scaleb(-places), _ROUNDINGS[rounding], WIDE))


def _calculate(given: Calculation) -> Number:
    if given.operation in ("divide", "remainder") and not given.second:
        raise StepError("step-failed", "A number cannot be divided by zero.")
    result = {
        "add": WIDE.add,
        "subtract": WIDE.subtract,
        "multiply": WIDE.multiply,
        "divide": _QUOTIENT.divide if given.places is None else WIDE.divide,
        "percent": lambda rate, whole: WIDE.divide(WIDE.multiply(rate, whole), 100),
        "remainder": WIDE.remainder,
        "min": WIDE.min,
        "max": WIDE.max,
    }[given.operation](given.first, given.second)
    return plain(result) if given.places is None else _round(result, given.places, given.rounding)


def _amounts_in(written: JsonObject) -> list[tuple[str, ...]]:
    """Not of a product or a quotient, since the other number may be a rate of exchange."""
    operation = written.get("operation")
    if operation in ("add", "subtract", "remainder", "min", "max"):
        return [("first",), ("second",)]
    return [("second",)] if operation == "percent" else []


TOOLS = [
    pure_tool(
        name="number.calculate",
        title="Calculate",
        description="Adds, subtracts, multiplies or divides two numbers exactly, or takes a percentage.",
        takes=Calculation,
        gives=NUMBER,
        keeps_currency_of=_amounts_in,
        work=_calculate,
    ),
    pure_tool(
        name="number.round",
        title="Round a number",
        description="Rounds to a whole number, or to so many decimal places.",
        takes=Rounded,
        gives=NUMBER,
        keeps_currency_of=lambda _: [("number",)],
        work=lambda given: _round(given.number, given.places, given.rounding),
    ),
]
