"""Dates, with time zones and working days.

Days and longer units follow the calendar, so 09:00 stays 09:00 across a clock change. Hours and minutes are
time that has passed. A date with no zone is wall-clock time in `timeZone`, or else in the workspace's zone.
"""

import calendar
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, WithJsonSchema

from flowstudio.language.failures import StepError
from flowstudio.language.moments import current_holidays, current_zone, parse_date
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool
from flowstudio.tools.pure import DATE, NUMBER, TEXT, Locale, Whole, choice, locale_field, pure_tool

MAX_WORKING_DAYS = 40_000
_DAY = timedelta(days=1)
_SPANS = {"minutes": timedelta(minutes=1), "hours": timedelta(hours=1), "days": _DAY, "weeks": 7 * _DAY}
_MONTHS = {"months": 1, "years": 12}
_WEEKENDS = {"saturday-sunday": (5, 6), "friday-saturday": (4, 5), "sunday": (6,)}
Unit = Literal["minutes", "hours", "days", "working-days", "weeks", "months", "years"]


def _iso(text: str) -> str:
    if parse_date(text, UTC) is None:
        raise ValueError("must be a date, such as 2026-04-30")
    return text


def _zone_name(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("must be a time zone, such as Europe/Berlin") from None
    return name


Date = Annotated[str, AfterValidator(_iso), WithJsonSchema(DATE)]
ZoneName = Annotated[str, AfterValidator(_zone_name)]


def _zone() -> Any:
    return Field(None, title="Time zone", description="Such as Europe/Berlin. Left empty, the workspace's.")


def _unit() -> Any:
    return choice("Unit", "What to count in.", {"working-days": "working days"}, "days")


class _Calendar(ToolData):
    time_zone: ZoneName | None = _zone()
    weekend: Literal["saturday-sunday", "friday-saturday", "sunday"] = choice(
        "Weekend",
        "The days that are no working days.",
        {
            "saturday-sunday": "Saturday and Sunday",
            "friday-saturday": "Friday and Saturday",
            "sunday": "Sunday",
        },
        "saturday-sunday",
    )
    workspace_holidays: bool = Field(
        True, title="Use the workspace's holidays", description="An admin keeps them under Workspace."
    )
    holidays: list[Date] = Field([], title="Holidays", description="Further days that are no working days.")

    def days_off(self) -> set[date]:
        shared = current_holidays.get() if self.workspace_holidays else ()
        return {date.fromisoformat(day[:10]) for day in (*shared, *self.holidays)}

    def working(self) -> Callable[[date], bool]:
        off = self.days_off()
        return lambda day: day.weekday() not in _WEEKENDS[self.weekend] and day not in off

    def working_days(self, first: int, last: int) -> int:
        """Both ends are ordinals, and count. It loops over no days, since a form's sender picks them."""
        weekend = _WEEKENDS[self.weekend]
        weeks, rest = divmod(last - first + 1, 7)
        weekdays = weeks * (7 - len(weekend)) + sum((first - 1 + n) % 7 not in weekend for n in range(rest))
        off = (day for day in self.days_off() if day.weekday() not in weekend)
        return weekdays - sum(first <= day.toordinal() <= last for day in off)


class Shift(_Calendar):
    date: Date = Field(title="Date", description="The date to start from.")
    amount: Whole = Field(title="How many", description="A negative number goes back.")
    unit: Unit = _unit()


class Span(_Calendar):
    start: Date = Field(alias="from", title="From", description="The earlier date.")
    end: Date = Field(alias="to", title="To", description="The later date.")
    unit: Unit = _unit()
    inclusive: bool = Field(
        False, title="Count both the first and the last day", description="Monday to Friday is then 5 days."
    )


class DateFormat(ToolData):
    date: Date = Field(title="Date", description="The date to write.")
    style: Literal["short", "medium", "long", "full"] = choice(
        "Style", "How much is spelled out.", {"full": "long, with the weekday"}, "long"
    )
    locale: Locale | None = locale_field()
    time_zone: ZoneName | None = _zone()


class Clock(ToolData):
    time_zone: ZoneName | None = _zone()


class Now(ToolData):
    today: Date = Field(title="Today", description="Today's date.")
    now: Date = Field(title="Now", description="The date and the time.")


@contextmanager
def _calendar_errors() -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError):
        raise StepError("step-failed", "The date would lie outside the years 1 to 9999.") from None


def _moment(text: str, zone_name: str | None, otherwise: tzinfo | None = None) -> datetime:
    """In a workspace that is left on UTC, a date's own offset says more of where it is meant."""
    if zone_name is None and (workspace_zone := current_zone.get().key) != "UTC":
        zone_name = workspace_zone
    zone = ZoneInfo(zone_name) if zone_name else otherwise or UTC
    moment = parse_date(text, zone)
    assert moment is not None
    return moment.astimezone(zone) if zone_name else moment


def _months_later(moment: datetime, months: int) -> datetime:
    """The 31st becomes the last day of a shorter month."""
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(
        year=year, month=month + 1, day=min(moment.day, calendar.monthrange(year, month + 1)[1])
    )


def _check_working_days(count: int) -> None:
    if abs(count) > MAX_WORKING_DAYS:
        raise StepError("step-failed", f"Working days are counted over at most {MAX_WORKING_DAYS:,} days.")


@_calendar_errors()
def _shift(given: Shift) -> str:
    moment = _moment(given.date, given.time_zone)
    if given.unit in ("minutes", "hours"):
        moment = (moment.astimezone(UTC) + given.amount * _SPANS[given.unit]).astimezone(moment.tzinfo)
    elif given.unit in _MONTHS:
        moment = _months_later(moment, given.amount * _MONTHS[given.unit])
    elif given.unit == "working-days":
        _check_working_days(given.amount)
        left, working = abs(given.amount), given.working()
        while left:
            moment += _DAY if given.amount > 0 else -_DAY
            left -= working(moment.date())
    else:
        moment += given.amount * _SPANS[given.unit]
    if len(given.date) == len("2026-04-30") and given.unit not in ("minutes", "hours"):
        return moment.date().isoformat()
    if given.time_zone is None and datetime.fromisoformat(given.date).tzinfo is None:
        return moment.replace(tzinfo=None).isoformat()
    # Through UTC, so that a time that the clocks skip becomes a real one.
    return moment.astimezone(UTC).astimezone(moment.tzinfo).isoformat()


@_calendar_errors()
def _between(given: Span) -> int:
    # A due date has no offset, and is meant where the other date is.
    start = _moment(given.start, given.time_zone, _moment(given.end, None).tzinfo)
    end = _moment(given.end, given.time_zone, start.tzinfo).astimezone(start.tzinfo)
    sign = 1
    if end.astimezone(UTC) < start.astimezone(UTC):
        start, end, sign = end, start, -1
    if given.unit in ("minutes", "hours"):
        return sign * ((end.astimezone(UTC) - start.astimezone(UTC)) // _SPANS[given.unit])
    days = (end.date() - start.date()).days + given.inclusive
    if given.unit in _MONTHS:
        end += given.inclusive * _DAY
        months = (end.year - start.year) * 12 + end.month - start.month
        return sign * ((months - (_months_later(start, months).date() > end.date())) // _MONTHS[given.unit])
    if given.unit == "working-days":
        _check_working_days(days)
        return sign * given.working_days(end.toordinal() - days + 1, end.toordinal())
    return sign * (days // _SPANS[given.unit].days)


@_calendar_errors()
def _write(given: DateFormat) -> str:
    from babel.dates import format_date, format_time

    moment, locale = _moment(given.date, given.time_zone), (given.locale or "en-GB").replace("-", "_")
    day = format_date(moment.date(), given.style, locale)
    if len(given.date) == len("2026-04-30"):
        return day
    return f"{day} {format_time(time(moment.hour, moment.minute), 'short', locale=locale)}"


async def _now(given: Clock, _call: ToolCall) -> Now:
    now = datetime.now(ZoneInfo(given.time_zone) if given.time_zone else current_zone.get())
    return Now(today=now.date().isoformat(), now=now.isoformat(timespec="seconds"))


TOOLS = [
    pure_tool(
        name="date.add",
        title="Move a date",
        description="Goes so many days, working days, months or hours forward or back.",
        takes=Shift,
        gives=DATE,
        work=_shift,
    ),
    pure_tool(
        name="date.between",
        title="Time between two dates",
        description="Counts whole days, working days, months or hours from one date to another.",
        takes=Span,
        gives=NUMBER,
        work=_between,
    ),
    pure_tool(
        name="date.write",
        title="Write a date in words",
        description="Writes a date as people in one country and time zone read it.",
        takes=DateFormat,
        gives=TEXT,
        work=_write,
    ),
    outside_tool(
        name="date.now",
        title="Today's date",
        description="Gives the date and the time at which this step runs.",
        takes=Clock,
        gives=Now,
        work=_now,
        repeatable=True,
    ),
]
