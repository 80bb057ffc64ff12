"""Keeps a CSV cell from being run as a formula, or changed into a number, a date or a truth value."""

import re

_FORMULA = re.compile(r"\s*[=+\-@'＝＋－＠]|[\t\r\n]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Digits and signs, with no letters but an exponent's, a month's or those of a time of day.
_CONVERTED = re.compile(
    rf"(?=\D*\d)[\W\d]*+(?:e[+-]?\d+|{_MONTH}[\W\d]*+)?(?:[ap]m?)?\s*|\s*(?:true|false)\s*", re.IGNORECASE
)


def as_text(cell: str) -> str:
    """Such a cell gets an apostrophe in front. So does one that had one, so that this can be undone."""
    return f"'{cell}" if _FORMULA.match(cell) or _CONVERTED.fullmatch(cell) else cell
