"""When a schedule is due.

cronsim follows Debian's cron at a clock change. A line with a `*` in neither its minute nor its hour names
times of day: one that the clock skips is due as the clock lands, and one that it repeats is due the first
time. Any other line is an interval, and is counted in real time.
"""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from flowstudio.language.moments import from_ms, to_ms

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_ANY_DAY = datetime.fromisoformat("2000-01-01T00:00Z")


def read_cron(text: str) -> str:
    """The line as it is kept, or ValueError."""
    parts = _SHORTHANDS.get(text.lower(), text).split()
    if len(parts) != 5:
        raise ValueError(
            "must have five parts (minute, hour, day of the month, month, day of the week), "
            f"such as 30 9 * * 1-5, and this has {len(parts)}"
        )
    line = " ".join(parts)
    try:
        first = next(CronSim(line, _ANY_DAY), None)
    except CronSimError as error:
        part = str(error).removeprefix("Bad ").replace("-of-", " of the ")
        raise ValueError(f"has an impossible {part}") from None
    if first is None:
        raise ValueError("names a day that never comes")
    return line


def in_words(line: str) -> str:
    return CronSim(line, _ANY_DAY).explain()


def ticks(line: str, zone: str, after: int) -> Iterator[int]:
    parts = line.split()
    if len(CronSim(line, _ANY_DAY).hours) == 24:
        parts[1] = "*"  # 0-23 is every hour too, the repeated one included
    for moment in CronSim(" ".join(parts), from_ms(after).astimezone(ZoneInfo(zone))):
        # Asked during the repeated hour, cronsim gives a time of day that has already passed.
        if (tick := to_ms(moment)) > after:
            yield tick
            after = tick


def next_tick(line: str, zone: str, after: int) -> int | None:
    return next(ticks(line, zone, after), None)
