"""ISO 8601 dates, and moments as milliseconds since 1970."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
# `fromisoformat` alone would also take a code such as "20260101" for a date.
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?", re.ASCII)

LAST_MOMENT = 253_370_764_800_000  # the start of the year 9999, which every time zone can still show

# The workspace's time zone, while a tool is at work.
current_zone = ContextVar("current_zone", default=ZoneInfo("UTC"))  # noqa: B039
# Its holidays, as ISO days, while a pure tool is at work.
current_holidays = ContextVar[tuple[str, ...]]("current_holidays", default=())


@contextmanager
def using_zone(zone: ZoneInfo) -> Iterator[None]:
    token = current_zone.set(zone)
    try:
        yield
    finally:
        current_zone.reset(token)


def parse_date(value: object, zone: tzinfo) -> datetime | None:
    """The moment that ISO 8601 text names; `zone` serves where it names none."""
    if not isinstance(value, str) or not _ISO.fullmatch(value):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def from_ms(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def iso(ms: int) -> str:
    return from_ms(ms).isoformat(timespec="milliseconds").replace("+00:00", "Z")
