"""Amounts as people read them."""

from decimal import Decimal, localcontext

from flowstudio.language.limits import MAX_NUMBER_DIGITS
from flowstudio.language.values import Number

EACH_ITEM = "*"  # in the path of the amounts in a list, where a position would stand


def show_money(amount: Number, currency: str) -> str:
    """Never rounds: a reviewer approves the amount that will be paid."""
    from babel.numbers import format_currency

    with localcontext(prec=3 * MAX_NUMBER_DIGITS):
        return format_currency(amount, currency, locale="en", decimal_quantization=False)


def decimals_in(number: Number) -> int:
    """Trailing zeros do not count."""
    return len(f"{number:f}".partition(".")[2].rstrip("0")) if isinstance(number, Decimal) else 0


def places_of(currency: str) -> int:
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency)
