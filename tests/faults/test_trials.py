"""The fault harness in short: each kind of fault once. `python -m benchmarks.faults` is the long form."""

import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.faults.strikes import STRIKES
from benchmarks.faults.trial import SMALLEST_WAVE, Plan, hold_trial
from benchmarks.faults.verdicts import broken_promises


@pytest.fixture
def folder():
    """Outside pytest's own, which the user `postgres` may not enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o711)
        yield Path(name)
        for log in sorted(Path(name).glob("*.log")):
            print(f"--- {log.name}\n{log.read_text()[-5000:]}")


@pytest.mark.parametrize("setup", ["embedded", pytest.param("scaled", marks=pytest.mark.postgres)])
def test_every_promise_holds_through_every_kind_of_fault(setup, folder):
    faults = list(STRIKES[setup])
    ledger = hold_trial(Plan(setup, SMALLEST_WAVE * len(faults), faults, seed=1, fsync=False), folder, print)

    assert broken_promises(ledger) == []
    assert [fault.kind for fault in ledger.faults] == faults
    assert any(order.kind == "pay" and order.run["status"] == "completed" for order in ledger.orders)


def test_a_runner_that_sends_a_claimed_payment_again_is_caught(folder):
    broken = [sys.executable, "-m", "tests.faults.resending"]
    plan = Plan("embedded", 6, ["kill the server"], seed=1, kinds=["pay", "read"], command=broken)
    ledger = hold_trial(plan, folder, print)

    verdicts = broken_promises(ledger)
    caught = ledger.faults[0].bites["payments caught"]
    assert len(verdicts) >= caught > 0
    for verdict in verdicts:
        assert verdict.startswith("Paid twice: the bank received “pay all” of pay-")
