"""The fault harness in short: each kind of fault once. `python -m benchmarks.faults` is the long form."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from benchmarks.faults.installation import launching
from benchmarks.faults.strikes import STRIKES
from benchmarks.faults.trial import SMALLEST_WAVE, Plan, hold_trial
from benchmarks.faults.verdicts import broken_promises
from tests.support.server import MODEL_CLIENTS

pytestmark = pytest.mark.needs("prlimit")
SCALED = [pytest.mark.postgres, pytest.mark.needs("redis-server")]


@pytest.fixture
def folder(_migrated):
    """Outside pytest's own, which the user `postgres` may not enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o711)
        if not os.environ.get("DATABASE_URL"):  # spares making the tables
            shutil.copytree(_migrated.data_dir, Path(name, "data"))
        yield Path(name)
        for log in sorted(Path(name).glob("*.log")):
            print(f"--- {log.name}\n{log.read_text()[-5000:]}")


@pytest.fixture
def fork(_migrated):
    _migrated.forks.ask("preload", *MODEL_CLIENTS)
    return lambda arguments, environment, log: _migrated.forks.start(arguments, environment, log, log)


@pytest.mark.parametrize("setup", ["embedded", pytest.param("scaled", marks=SCALED)])
def test_every_promise_holds_through_every_kind_of_fault(setup, folder, fork):
    faults = list(STRIKES[setup])
    plan = Plan(setup, SMALLEST_WAVE * len(faults), faults, seed=1, fsync=False, launch=fork)
    ledger = hold_trial(plan, folder, print)

    assert broken_promises(ledger) == []
    assert [fault.kind for fault in ledger.faults] == faults
    assert ledger.faults[-1].budget["values"]["asked"] > 0
    assert any(order.kind == "pay" and order.run["status"] == "completed" for order in ledger.orders)


def test_a_runner_that_sends_a_claimed_payment_again_is_caught(folder):
    broken = launching("tests.faults.resending")
    ledger = hold_trial(
        Plan("embedded", 4, ["kill the server"], seed=1, kinds=["pay"], launch=broken), folder
    )

    verdicts = broken_promises(ledger)
    assert len(verdicts) >= ledger.faults[0].bites["payments caught"] > 0
    for verdict in verdicts:
        assert verdict.startswith("Paid twice: the bank received “pay all” of pay-")
