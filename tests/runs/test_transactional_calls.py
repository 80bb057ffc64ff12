"""A tool that works in the run's own transaction. Here it adds rows to a table of the test's."""

import pytest
from django.db import connection

from flowstudio.engine import simulate
from flowstudio.language import values
from flowstudio.language.catalog import ToolSignature
from flowstudio.language.failures import StepError
from flowstudio.runs import handlers, transactional_calls
from flowstudio.runs.models import Commit, OpenEffect
from flowstudio.runs.runner import OpenRun
from flowstudio.tools import registry
from flowstudio.tools.declaration import Tool
from tests.support.crew import asks, says, texts, uses
from tests.support.definitions import each, loop, where
from tests.support.flows import flow, save
from tests.support.runs import ask

ADD = ToolSignature(
    name="ledger.add", title="Add", description="", input_schema={}, output_schema={}, transactional=True
)


def entries():
    with connection.cursor() as cursor:
        cursor.execute("SELECT entry FROM ledger ORDER BY entry")
        return [entry for (entry,) in cursor.fetchall()]


def add_entry(_run, call):
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO ledger VALUES (%s)", [call.input["entry"]])
    if call.input["entry"] < 0:
        raise StepError("step-failed", "Not enough.")
    return {"count": len(entries()), "padding": "x" * call.input.get("padding", 0)}


@pytest.fixture(autouse=True)
def ledger(cast, monkeypatch):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE ledger (entry integer)")
    monkeypatch.setitem(registry._tools(), ADD.name, Tool(ADD))
    monkeypatch.setitem(handlers.transactional_tools, ADD.name, add_entry)
    registry.signatures_of.cache_clear()
    yield
    registry.signatures_of.cache_clear()
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE ledger")


def add(entry=1, name="add", padding=0, **more):
    given = {"entry": entry, "padding": padding}
    return {"name": name, "kind": "tool", "tool": ADD.name, "input": given, "assignTo": name} | more


def test_it_shares_the_commit_that_starts_the_run(runs):
    run = runs.get(runs.start(flow("f", add(next="again"), add(2, "again"))))
    assert (run["status"], run["state"]["again"]["count"], entries()) == ("completed", 2, [1, 2])
    assert (Commit.objects.count(), OpenEffect.objects.count()) == (1, 0)


def test_a_crash_before_the_commit_undoes_it_with_its_step(runs, monkeypatch):
    run = runs.start(flow("f", {"name": "wait", "kind": "wait", "forMs": 10, "next": "add"}, add()))
    with monkeypatch.context() as patch:
        patch.setattr(OpenRun, "save", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runs.later(10)
    assert entries() == []
    assert runs.work() == []
    assert (runs.get(run)["status"], entries()) == ("completed", [1])


def test_one_that_fails_leaves_nothing_and_stops_those_beside_it(runs):
    step = each("each", add("{{$.item}}"), over=[1, -1, 2], concurrency=3, failFast=True)
    run = runs.get(runs.start(flow("f", step)))
    assert (run["status"], run["inDoubt"], entries(), OpenEffect.objects.count()) == ("failed", [], [1], 0)
    retried = runs.author.post(f"runs/{run['id']}/retry/", {}).json()
    assert (retried["status"], entries()) == ("failed", [1])


def test_a_result_that_the_state_has_no_room_for_is_not_worked_out_twice(runs):
    half = values.MAX_STATE_SIZE * 2 // 3
    steps = add(padding=half, next="again"), add(2, "again", half, onFailure={"action": "retry"})
    run = runs.get(runs.start(flow("f", *steps)))
    assert (run["error"]["kind"], entries()) == ("too-large", [1, 2])


def test_a_long_loop_is_spread_over_transactions(runs, monkeypatch):
    monkeypatch.setattr(transactional_calls, "MAX_IN_ONE_TRANSACTION", 2)
    run = runs.start(flow("f", loop("loop", add(), until=where("add.count", "equals", 7), max=9)))
    assert (runs.get(run)["status"], len(entries())) == ("running", 2)
    assert runs.work() == []
    assert (runs.get(run)["status"], len(entries())) == ("completed", 7)


def test_an_agent_can_use_it(crew):
    crew.agent(tools=[ADD.name])
    crew.script(uses((ADD.name, {"entry": 5})), says("Done."))
    assert (crew.play(asks())["status"], entries()) == ("completed", [5])
    assert '"count":1' in texts(crew.requests[1])[-1]


def test_a_dry_run_a_kept_test_and_a_replay_write_nothing(runs):
    definition = flow("f", add(next="ask"), ask(question="Is {{$.add.count}} right?"))
    run = runs.start(definition)
    assert runs.answer(*runs.cards(), "yes").status_code == 200
    scenario = runs.author.get(f"runs/{run}/scenario/").json()
    assert scenario["outcomes"]["add"] == [{"value": {"count": 1, "padding": ""}}]
    assert simulate({"flow": definition}, registry.signatures()).waiting_at.tool == ADD.name
    dry = simulate({"flow": definition, "outcomes": scenario["outcomes"]}, registry.signatures())
    assert dry.result["status"] == "completed"
    save(runs.author, definition | {"description": "Changed."})
    assert runs.author.post("flows/f/replay/", {"version": 2}).json()["same"] == 1
    assert entries() == [1]
