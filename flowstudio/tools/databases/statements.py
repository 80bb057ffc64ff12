"""What a query and its rows are, on either database."""

import base64
import math
import re
from collections.abc import Callable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import NamedTuple

from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_STATE_SIZE
from flowstudio.language.values import Json, JsonObject, TooLargeError, measure

MAX_ROWS = 100_000
# Whatever its address or file is called, a database with this table is Flowstudio's own.
OWN_TABLE = "runs_runpart"

_TOKEN = re.compile(
    r"""(?<!\w)[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
    r"|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)|::+|:(?P<name>[^\W\d]\w*)",
    re.DOTALL,
)
_READS = re.compile(
    r"(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|values|table)\b", re.IGNORECASE | re.DOTALL
)


class BoundQuery(NamedTuple):
    query: str
    values: JsonObject
    changes: bool
    timeout_ms: int

    def numbered(self, mark: Callable[[int], str]) -> tuple[str, list[Json]]:
        """The query with the database's own mark for each `:name`, and the values in that order."""
        bound: list[Json] = []

        def replace(token: re.Match[str]) -> str:
            if (name := token["name"]) is None:
                return token[0]
            if name not in self.values:
                raise StepError("missing-value", f"The query needs the value “{name}”, which has none.")
            bound.append(self.values[name])
            return mark(len(bound))

        return _TOKEN.sub(replace, self.query), bound


def prepare(query: str, values: JsonObject, changes: bool, timeout_ms: int) -> BoundQuery:
    if "\0" in query:
        raise StepError("step-failed", "The query holds a NUL character.")
    # The database holds it to reading too. This keeps out commands that write files or change settings.
    if not changes and not _READS.match(query):
        raise StepError(
            "step-failed", "A query that only reads starts with SELECT. Tick “It changes data” if it does."
        )
    return BoundQuery(query, values, changes, timeout_ms)


def own_database_error() -> StepError:
    return StepError("step-failed", "This is a database of Flowstudio itself, which no flow may query.")


class Rows:
    """Collects a result, and stops at the limits."""

    def __init__(self) -> None:
        self.found: list[JsonObject] = []
        self._room = MAX_STATE_SIZE

    def add(self, names: Sequence[str], row: Sequence[object]) -> None:
        record = dict(zip(names, map(_as_json, row), strict=True))
        if len(record) < len(names):
            raise StepError(
                "step-failed", "Two columns of the result have the same name. Rename one with AS."
            )
        try:
            self._room -= measure(record, self._room)
        except TooLargeError as error:
            raise StepError("too-large", str(error)) from None
        self.found.append(record)
        if len(self.found) > MAX_ROWS:
            raise StepError("too-large", f"The query gives more than {MAX_ROWS:,} rows.")


def _as_json(value: object) -> Json:
    match value:
        case None | bool() | int() | str():
            return value
        case float() if math.isfinite(value):
            return Decimal(repr(value))
        case Decimal() if value.is_finite() and not codec.is_too_long(value):
            return value
        case date() | time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
        case list() | tuple():
            return list(map(_as_json, value))
        case dict():
            return {str(key): _as_json(item) for key, item in value.items()}
    return str(value)
