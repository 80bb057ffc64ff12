"""An import is applied in many transactions, and is still all or nothing."""

import pytest

from flowstudio.audit.verification import verify
from flowstudio.tables import imports, storage
from flowstudio.tables.models import Import, ImportChunk, Table
from flowstudio.web.problems import Problem
from tests.support.tables import purchase

RECORDS = [{"team": f"Team {number}", "left": str(number)} for number in range(5)] + [
    {"team": "SALES", "left": 70}
]


@pytest.fixture
def start(budgets, cast, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_SIZE", 2)
    return lambda records: imports.start_import(
        Table.objects.get(), enumerate(records, 1), actor=cast.author, name="a.csv"
    )


def progress(budgets, job):
    found = budgets.client.get(f"{budgets.path}imports/{job.id}/").json()
    return found["status"], found["done"], found["added"], found["changed"]


def test_a_preview_says_what_each_record_would_do(budgets, cast):
    records = [
        {"team": "sales", "left": "100"},
        {"team": "IT", "left": 1},
        {"team": "it", "left": 2},
        {"team": "HR"},
        {},
    ]
    plans = list(imports.preview(Table.objects.get(), enumerate(records, 1), actor=cast.author))
    assert [(plan.kind, plan.problem) for plan in plans] == [
        ("same", None),
        ("added", None),
        ("problem", "Row 2 has the same key."),
        ("problem", "“Left” is required."),
        ("problem", "“Team” is required."),
    ]
    assert len(budgets.rows()) == 1


def test_one_unfit_record_stops_them_all(budgets, start):
    with pytest.raises(Problem, match=r"Nothing was imported\. Row 7: “Left”"):
        start([*RECORDS, {"team": "IT", "left": "much"}])
    assert (len(budgets.rows()), Import.objects.count(), ImportChunk.objects.count()) == (1, 0, 0)


def test_it_goes_on_after_a_crash_and_runs_wait_for_it(runs, budgets, start, monkeypatch):
    runs.publish(purchase())
    job, write, calls = start(RECORDS), storage.write, []
    with monkeypatch.context() as patch:
        patch.setattr(storage, "write", lambda *given: (calls.append(write(*given)), 1 / (2 - len(calls))))
        with pytest.raises(ZeroDivisionError):
            imports.advance_imports()
    assert progress(budgets, job) == ("applying", 2, 5, 1)
    assert budgets.change("Sales", left=1).status_code == 409
    run = runs.start("purchase", {"amount": 10})
    runs.later(1000)
    assert runs.get(run)["status"] == "running"
    imports.advance_imports()
    runs.later(1000)
    assert (progress(budgets, job), runs.get(run)["state"]["hold"]) == (("done", 6, 5, 1), {"left": 60})
    assert budgets.rows() == [
        {"team": "Sales", "left": 70},
        *({"team": f"Team {n}", "left": n} for n in range(5)),
    ]
    assert verify()["changes of rows"] == 7


def test_a_hold_that_comes_while_it_is_staged_stops_it_whole(runs, budgets, start):
    def records():
        yield from RECORDS
        runs.start(purchase(), {"amount": 80})

    job = start(records())
    imports.advance_imports()
    assert (progress(budgets, job), budgets.rows()) == (("failed", 0, 0, 0), [{"team": "Sales", "left": 100}])
    assert "Row 6: It was changed meanwhile" in Import.objects.get().problem
    assert (budgets.change("Sales", left=90).status_code, ImportChunk.objects.count()) == (200, 0)
