"""Each verdict of the fault harness, on a sound ledger with one thing doctored."""

from collections import Counter
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from benchmarks.faults.ledger import Call, Fault, Ledger, Order
from benchmarks.faults.orders import FIRST_ROW, FUNDS, price_of
from benchmarks.faults.trial import schedule
from benchmarks.faults.verdicts import broken_promises, late_promises, resumptions


def at(second):
    return datetime.fromtimestamp(second, UTC).isoformat()


def order(id, events, **run):
    history = [{"seq": seq, **event, "at": at(event["at"])} for seq, event in enumerate(events, 1)]
    run = {"output": None, "error": None, "inDoubt": [], "currentStep": "pay", "seq": len(history), **run}
    return Order(id, id, run_id=f"run-{id}", run=run, history=history, heard=deepcopy(history))


@pytest.fixture
def ledger():
    """A kill at 10 s and a restart at 11 s, which left one payment in doubt."""
    approved = [
        {"at": 1, "type": "step-started", "until": at(2)},
        {"at": 2, "type": "step-completed"},
        {"at": 3, "type": "card-answered", "value": "approved card"},
        {"at": 4, "type": "run-ended"},
    ]
    card = order("card", approved, status="completed", output="card/all: approved card")
    card.card_shown = card.answered = True
    cut_off = [
        {"at": 9, "type": "step-started", "key": "k2"},
        {"at": 15, "type": "step-failed", "step": "pay", "error": {"kind": "interrupted"}},
        {"at": 15, "type": "run-ended"},
    ]
    pay = order("pay", cut_off, status="failed", inDoubt=[{"input": {"json": {"line": "all"}}}])
    quotes = [Call("pay", "quote all", True, "k3") for _ in range(2)]
    return Ledger(
        orders=[card, pay],
        calls=[Call("card", "pay all", False, "k1"), Call("pay", "pay all", False, "k2"), *quotes],
        faults=[Fault("kill the server", 10, 12, 11, Counter({"payments caught": 1}))],
        stored_runs=["run-card", "run-pay"],
        audit=(0, "The history is intact."),
    )


def change_event(order, index, **changes):
    order.history[index].update(changes)
    order.heard[index].update(changes)


DOCTORED = [
    ("Paid twice", lambda ledger, card, pay: ledger.calls.append(ledger.calls[0])),
    ("Not paid", lambda ledger, card, pay: ledger.calls.pop(0)),
    ("Wrong key", lambda ledger, card, pay: setattr(ledger.calls[3], "key", "another")),
    ("Wrong key", lambda ledger, card, pay: setattr(ledger.calls[0], "key", None)),
    ("Wrong key", lambda ledger, card, pay: setattr(ledger.calls[0], "key", "k2")),
    ("Never accepted", lambda ledger, card, pay: ledger.orders.append(Order("late", "read"))),
    ("Lost run", lambda ledger, card, pay: setattr(card, "run", None)),
    ("Extra run", lambda ledger, card, pay: ledger.stored_runs.append("run-twin")),
    ("Lost answer", lambda ledger, card, pay: change_event(card, 2, type="card-opened")),
    ("Lost answer", lambda ledger, card, pay: change_event(card, 2, value="refused")),
    ("Stuck", lambda ledger, card, pay: pay.run.update(status="running")),
    ("Stuck", lambda ledger, card, pay: card.run.update(status="waiting")),
    ("Wrong result", lambda ledger, card, pay: card.run.update(output="card/all: refused")),
    ("Wrong result", lambda ledger, card, pay: card.run.update(status="failed")),
    ("Wrong result", lambda ledger, card, pay: pay.run.update(status="completed")),
    ("Wrong result", lambda ledger, card, pay: pay.run.update(inDoubt=[])),
    ("Wrong result", lambda ledger, card, pay: change_event(pay, 1, step="quote")),
    ("Socket", lambda ledger, card, pay: card.heard.pop(1)),
    ("Socket", lambda ledger, card, pay: card.heard.pop()),
    ("Socket", lambda ledger, card, pay: card.heard.insert(1, card.heard[0])),
    ("Socket", lambda ledger, card, pay: card.heard[2].update(value="never committed")),
    ("Socket", lambda _, card, pay: (card.run.update(status="waiting"), setattr(card, "card_shown", False))),
    ("History", lambda ledger, card, pay: card.history.pop(1)),
    ("Early timer", lambda ledger, card, pay: change_event(card, 1, at=at(1.5))),
    ("Audit", lambda ledger, card, pay: setattr(ledger, "audit", (1, "The history was altered."))),
    ("Surprise", lambda ledger, card, pay: ledger.surprises.append("POST /runs/ got 500")),
    ("No bite", lambda ledger, card, pay: ledger.faults.append(Fault("freeze the server"))),
    ("No bite", lambda ledger, card, pay: ledger.faults[0].bites.subtract(["payments caught"])),
    ("Slow", lambda ledger, card, pay: change_event(pay, 1, at=at(21.5))),
    ("Slow", lambda ledger, card, pay: change_event(card, 1, at=at(21.5))),
    ("Needless doubt", lambda ledger, card, pay: change_event(pay, 0, at=at(12.5))),
]


def test_a_sound_ledger_passes_and_its_recovery_is_timed_from_the_restart(ledger):
    assert broken_promises(ledger) + late_promises(ledger) == []
    assert list(resumptions(ledger)) == [("kill the server", "calls and timers", 4)]


@pytest.mark.parametrize(("name", "doctor"), DOCTORED, ids=[name for name, _ in DOCTORED])
def test_a_doctored_ledger_gets_that_verdict_and_no_other(ledger, name, doctor):
    doctor(ledger, *ledger.orders)
    verdicts = broken_promises(ledger) + late_promises(ledger)
    assert [verdict.partition(":")[0] for verdict in verdicts] == [name]


def test_the_sums_count_a_completed_run_as_kept_and_a_failed_one_as_held(ledger):
    card, pay = ledger.orders
    kept, held = price_of("card", "all"), price_of("pay", "all")
    card.kind = pay.kind = "budget"
    card.run["output"], card.answered = f"card/all: {kept}", False
    fault, right = ledger.faults[0], FIRST_ROW | {"left": FUNDS - kept, "asked": kept + held, "spent": kept}
    fault.orders_so_far, fault.budget = 2, {"values": right, "held": {"left": held}}
    assert broken_promises(ledger) == []
    for wrong in ({"held": {}}, *({"values": right | {name: 1}} for name in ("left", "asked", "spent"))):
        fault.budget = {"values": right, "held": {"left": held}} | wrong
        assert [verdict.partition(":")[0] for verdict in broken_promises(ledger)] == ["Wrong sum"]


def test_a_seed_fixes_the_order_of_faults_and_the_kills_are_those_asked_for():
    faults = schedule("scaled", 50, seed=7)
    assert faults == schedule("scaled", 50, seed=7) != schedule("scaled", 50, seed=8)
    assert Counter(faults) == {
        **dict.fromkeys(["kill a worker", "kill a server"], 25),
        **dict.fromkeys(
            ["freeze a worker", "full disk", "restart PostgreSQL", "flush Redis", "restart Redis"], 3
        ),
    }
