"""Counting both ends of a period, and the workspace's holidays."""

import random
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from flowstudio.tools.registry import signatures


def between(start, end, holidays=(), **more):
    given = {"from": str(start), "to": str(end), **more}
    return signatures()["date.between"].compute(given, ZoneInfo("UTC"), holidays=holidays)


@pytest.mark.parametrize(
    ("end", "unit", "count"),
    [
        ("2030-04-01", "days", 1),
        ("2030-04-05", "working-days", 5),
        ("2030-04-07", "weeks", 1),
        ("2030-04-30", "months", 1),
    ],
)
def test_both_ends_can_count(end, unit, count):
    assert between("2030-04-01", end, unit=unit, inclusive=True) == count
    assert between("2030-04-01", end, unit=unit) == count - 1


def test_a_step_can_do_without_the_workspaces_holidays():
    assert (
        between("2030-04-01", "2030-04-05", ("2030-04-03",), unit="working-days", workspaceHolidays=False)
        == 4
    )


def test_working_days_are_those_that_a_walk_through_the_calendar_finds():
    chance = random.Random(1)
    days = [date(2030, 1, 1) + timedelta(n) for n in range(60)]
    for _ in range(200):
        first, last = sorted(chance.choices(range(60), k=2))
        holidays, inclusive = chance.sample(days, 8), chance.random() < 0.5
        weekend, off = chance.choice(
            [("saturday-sunday", (5, 6)), ("friday-saturday", (4, 5)), ("sunday", (6,))]
        )
        walked = [day for day in days[first + (not inclusive) : last + 1] if day.weekday() not in off]
        settings = {"unit": "working-days", "inclusive": inclusive, "weekend": weekend}
        counted = between(days[first], days[last], tuple(map(str, holidays)), **settings)
        assert counted == len(set(walked) - set(holidays))
