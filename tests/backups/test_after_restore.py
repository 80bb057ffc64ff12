from datetime import UTC, datetime
from uuid import uuid4

import pytest

from flowstudio.batches.actions import start_waiting_rows
from flowstudio.batches.models import Batch
from flowstudio.engine.core.outcomes import Failed
from flowstudio.flows.models import Flow
from flowstudio.project.backups.after_restore import RestoreSummary, prevent_repeats
from flowstudio.runs.models import Run
from flowstudio.triggers.schedules import fire_due_schedules
from tests.support.crew import PAY, asks, says, texts, uses
from tests.support.flows import flow
from tests.support.runs import ask, tool

DAY = 24 * 3600 * 1000


def restore(ask_first=False):
    return prevent_repeats(datetime.now(UTC), [], ask_first=ask_first)


def test_of_the_calls_that_were_due_only_safe_ones_are_sent(runs):
    pay = runs.start(flow("pay", tool("pay")))
    runs.start(flow("look", tool("look", input={"method": "GET"})))
    runs.start(flow("later", ask(next="pay"), tool("pay")))

    assert restore() == RestoreSummary(doubted_runs=0, free_runs=3, calls=2, schedules=0, batch_rows=0)
    assert [claim.call.step for claim in runs.work()] == ["look"]
    assert (runs.get(pay)["error"]["kind"], len(runs.get(pay)["inDoubt"])) == ("interrupted", 1)
    runs.answer(runs.cards()[0], "yes")
    assert [claim.call.step for claim in runs.work()] == ["pay"]


def test_asking_first_stops_each_waiting_run_at_its_unsafe_call_but_no_new_run(runs):
    waiting = runs.start(flow("later", ask(next="pay"), tool("pay")))

    assert restore(ask_first=True) == RestoreSummary(
        doubted_runs=1, free_runs=0, calls=0, schedules=0, batch_rows=0
    )
    runs.answer(runs.cards()[0], "yes")
    runs.start(flow("new", tool("send")))
    assert [claim.call.step for claim in runs.work()] == ["send"]
    assert "restored from a backup" in runs.get(waiting)["error"]["message"]


def retry(runs, run, decision):
    decisions = {call["id"]: decision for call in runs.get(run)["inDoubt"]}
    return runs.author.post(f"runs/{run}/retry/", {"decisions": decisions}).json()["id"]


@pytest.mark.parametrize("policy", [{"action": "retry"}, {"action": "skip"}])
def test_a_restored_run_asks_before_every_call_whatever_its_failure_rule(runs, policy):
    steps = ask(next="pay"), tool("pay", next="tell", onFailure=policy), tool("tell")
    run = runs.start(flow("later", *steps))
    restore(ask_first=True)
    [card] = runs.cards()
    assert (card["restored"], runs.get(run)["restored"]) == (True, True)

    runs.answer(card, "yes")
    assert runs.work() == []
    [call] = runs.author.get(f"runs/{run}/calls/").json()["results"]
    assert call["description"] == "may have been sent before the backup was restored"
    run = retry(runs, run, {"send": True})
    [pay] = runs.work()
    assert (pay.call.step, runs.reply(pay)) == ("pay", [])
    assert [(call["step"], call["held"]) for call in runs.get(run)["inDoubt"]] == [("tell", True)]
    ended = runs.get(retry(runs, run, {"result": None}))
    assert (ended["status"], ended["restored"], runs.work()) == ("completed", False, [])


@pytest.mark.parametrize("sends", [True, False])
def test_a_restored_agent_stops_at_its_calls_and_goes_on_as_a_person_decides(crew, sends):
    crew.agent(tools=["http.request"])
    crew.script(uses(PAY, PAY), says("Done."))
    first = crew.start(asks())
    restore(ask_first=True)
    assert (crew.talk(first), len(crew.state["inDoubt"])) == ([], 2)

    crew.run = retry(crew.runs, crew.run, {"send": True} if sends else {"result": "Paid"})
    sent = crew.talk(crew.runs.work())
    for call in sent:
        crew.talk(crew.runs.reply(call, "Paid"))
    assert (len(sent), crew.state["status"]) == (2 * sends, "completed")
    assert texts(crew.requests[-1])[-1] == "Paid|Paid"


def test_a_run_that_had_failed_asks_when_it_is_retried(runs):
    run = runs.start(flow("pay", tool("pay")))
    [call] = runs.work()
    runs.send(call, Failed(call.call.id, "step-failed", "No funds."))
    restore(ask_first=True)

    run = retry(runs, run, None)
    assert (runs.work(), len(runs.get(run)["inDoubt"])) == ([], 1)


def test_an_admin_releases_many_runs_but_no_call_that_was_in_flight(runs, api, cast):
    in_flight = runs.start(flow("sending", tool("send")))
    runs.work()
    each = {"name": "each", "kind": "map", "over": [1, 2], "concurrency": 2, "start": "pay"}
    stopped = runs.start(flow("due", each | {"steps": [tool("pay")], "onFailure": {"action": "skip"}}))
    waiting = runs.start(flow("later", ask(next="late"), tool("late")))
    restore(ask_first=True)
    new, admin = runs.start("later"), api(cast.admin)
    assert runs.later(DAY) == []
    assert {run["id"] for run in admin.get("restored-runs/").json()["results"]} == {
        in_flight,
        stopped,
        waiting,
    }

    ids = [in_flight, stopped, waiting, new]
    results = admin.post("restored-runs/release/", {"ids": ids}).json()["results"]
    assert [result["released"] for result in results] == [True, True, True, False]
    assert [claim.call.step for claim in runs.work()] == ["pay", "pay"]
    [card] = [card for card in runs.cards() if card["runId"] == waiting]
    runs.answer(card, "yes")
    assert ([claim.call.step for claim in runs.work()], card["restored"]) == (["late"], False)
    assert (len(runs.get(in_flight)["inDoubt"]), admin.get("restored-runs/").json()["results"]) == (1, [])
    assert len(admin.get("audit/?action=run.restore-released").json()["results"]) == 3
    assert admin.post("audit/verify/").json()["intact"]


def miss_a_schedule_and_a_row(runs, cast):
    runs.publish(flow("pay"))
    runs.author.post("flows/pay/triggers/", {"kind": "schedule", "cron": "0 9 * * *", "timezone": "UTC"})
    batch = Batch.objects.create(
        flow=Flow.objects.get(key="pay"), version=1, starter=cast.author, created_at=0, upload=uuid4()
    )
    batch.rows.create(number=2, input={})
    runs.now += DAY
    return batch


def test_missed_schedules_and_unstarted_rows_start_no_run(runs, cast):
    batch = miss_a_schedule_and_a_row(runs, cast)

    assert restore() == RestoreSummary(doubted_runs=0, free_runs=0, calls=0, schedules=1, batch_rows=1)
    fire_due_schedules()
    start_waiting_rows()
    assert (Run.objects.count(), "restored from a backup" in batch.rows.get().problem) == (0, True)
    runs.now += DAY
    fire_due_schedules()
    assert Run.objects.count() == 1


def test_after_a_planned_move_schedules_and_batches_go_on(runs, cast):
    miss_a_schedule_and_a_row(runs, cast)
    summary = prevent_repeats(datetime.now(UTC), [], ask_first=False, is_move=True)
    fire_due_schedules()
    start_waiting_rows()
    assert (summary.schedules, summary.batch_rows, Run.objects.count()) == (0, 0, 2)
