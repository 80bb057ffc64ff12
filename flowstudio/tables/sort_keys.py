"""Turns a value into text whose bytes are in the value's order, and are equal where the values match.

Rows are stored with these, so a change here needs a migration.
"""

from datetime import UTC, datetime
from decimal import Decimal
from hashlib import sha256

from flowstudio.language.fields import ItemField
from flowstudio.language.moments import parse_date
from flowstudio.language.normal_forms import normalize_text
from flowstudio.language.values import Json, Number, is_number
from flowstudio.text.search import fold_text, texts_in

PREFIX_LENGTH = 200  # an entry of a PostgreSQL index holds about 2,700 bytes

_COMPLEMENT = str.maketrans("0123456789", "9876543210")
# A digest is spelled in control characters, which sort before all text and match no search.
_UNSEEN = str.maketrans("0123456789abcdef", "".join(map(chr, range(1, 17))))


def sort_key(column: ItemField, value: Json) -> str | None:
    if value is None:
        return None
    if type(value) is bool:
        return "1" if value else "0"
    if is_number(value):
        return _number_key(value)
    if column.type == "date" and (moment := parse_date(value, UTC)):
        # A time with an offset is a moment. Any other is read on the workspace's clock, which may change.
        return utc_key(moment) if datetime.fromisoformat(value).tzinfo else clock_key(moment)
    return _text_key(text_of(value))


def text_of(value: Json) -> str:
    return value if type(value) is str else " ".join(texts_in([value]))


def folded(text: str) -> str:
    """As a search reads it: also without its accents."""
    return fold_text(normalize_text(text))


def clock_key(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="microseconds")


def utc_key(moment: datetime) -> str:
    try:
        return clock_key(moment.astimezone(UTC)) + "Z"
    except OverflowError:  # on the calendar's first or last day
        return clock_key(moment) + "Z"


def _text_key(text: str) -> str:
    """Two texts have one key exactly when `uniqueBy` takes them for the same."""
    exact = normalize_text(text)
    prefix = fold_text(exact)[:PREFIX_LENGTH]
    return prefix if prefix == exact else prefix + sha256(exact.encode()).hexdigest()[:32].translate(_UNSEEN)


def _number_key(number: Number) -> str:
    if not number:
        return "1"
    exact = Decimal(number)
    digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0")
    magnitude = f"{exact.adjusted() + 5000:04}{digits}"
    return f"2{magnitude}" if number > 0 else f"0{magnitude.translate(_COMPLEMENT)}~"
