import asyncio

import pytest
from django.core.exceptions import ImproperlyConfigured

from flowstudio.project.setting_values import read_rate
from flowstudio.web import rates
from flowstudio.web.limits import BURST_SECONDS, DEFAULT_RATE


def test_the_stated_rate_is_never_refused_and_a_burst_is_paid_back_in_time():
    meter = rates.Meter(DEFAULT_RATE)
    assert not any(meter.count("steady", number / DEFAULT_RATE) for number in range(20 * DEFAULT_RATE))

    waits = [meter.count("sudden", 100) for _ in range(BURST_SECONDS * DEFAULT_RATE + 50)]
    assert waits.count(0) == BURST_SECONDS * DEFAULT_RATE
    assert meter.count("sudden", 100 + waits[-1]) == 0


def test_the_count_of_callers_is_bounded(monkeypatch):
    monkeypatch.setattr(rates, "MAX_CALLERS_COUNTED", 10)
    meter = rates.Meter(1)
    for caller in range(100):
        meter.count(caller, 0)
        rates.recognise(str(caller))

    assert max(len(meter._empty_at), len(rates._recognised)) <= 10


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("not:one", "192.0.2.1", False),
    ],
)
def test_anonymous_callers_are_counted_by_network(settings, monkeypatch, first, second, shared):
    settings.ANONYMOUS_RATE_LIMIT = 1
    monkeypatch.setattr(rates, "monotonic", lambda: 0)
    served = []

    async def serve(scope, receive, send):
        served.append(scope["client"][0])

    async def call_from(*addresses):
        limited = rates.RateLimited(serve)
        for address in addresses:
            scope = {"type": "http", "path": "/", "headers": [], "client": (address, 1)}
            await limited(scope, None, asyncio.Queue().put)

    asyncio.run(call_from(*[first] * BURST_SECONDS, second))

    assert served == [first] * BURST_SECONDS + ([] if shared else [second])


@pytest.mark.parametrize("given", ["0", "-5", "fast", "1.5"])
def test_a_rate_that_is_no_whole_number_is_refused_at_the_start(given):
    with pytest.raises(ImproperlyConfigured, match="FLOWSTUDIO_RATE_LIMIT must be a whole number"):
        read_rate({"FLOWSTUDIO_RATE_LIMIT": given}, "FLOWSTUDIO_RATE_LIMIT", 1)
