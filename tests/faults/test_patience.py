import asyncio

import psycopg
import pytest

from flowstudio.connections import opening
from flowstudio.database import threads
from flowstudio.language.failures import StepError

LOST = psycopg.OperationalError("server closed the connection unexpectedly")


@pytest.fixture
def open_after(monkeypatch):
    """Opens a connection that does not exist, once the look-up has raised these errors."""
    monkeypatch.setattr(threads, "_RETRY_SECONDS", 0)

    def attempt(*errors):
        left = list(errors)

        def find(*_):
            if left:
                raise left.pop(0)

        monkeypatch.setattr(opening, "find", find)
        asyncio.run(opening.open_connection(1, "bank", kinds=["http"]))

    return attempt


def test_a_calls_own_database_work_outlasts_an_outage(open_after):
    with pytest.raises(StepError, match="There is no connection “bank”"):
        open_after(LOST, LOST)


def test_neither_a_bug_nor_a_long_outage_is_waited_out(open_after, monkeypatch):
    with pytest.raises(ZeroDivisionError):
        open_after(ZeroDivisionError())
    monkeypatch.setattr(threads, "_TIMEOUT_SECONDS", -1)
    with pytest.raises(psycopg.OperationalError):
        open_after(LOST)
