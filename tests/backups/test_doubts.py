from datetime import UTC, datetime
from uuid import uuid4

from flowstudio.batches.actions import start_waiting_rows
from flowstudio.batches.models import Batch
from flowstudio.flows.models import Flow
from flowstudio.project.backups.doubts import Doubts, raise_doubts
from flowstudio.runs.models import Run
from flowstudio.triggers.ticking import fire_due_schedules
from tests.support.flows import flow
from tests.support.runs import ask, tool

DAY = 24 * 3600 * 1000


def restore(ask_first=False):
    return raise_doubts(datetime.now(UTC), [], ask_first=ask_first)


def test_of_the_calls_that_were_due_only_safe_ones_are_sent(runs):
    pay = runs.start(flow("pay", tool("pay")))
    runs.start(flow("look", tool("look", input={"method": "GET"})))
    runs.start(flow("later", ask(next="pay"), tool("pay")))

    assert restore() == Doubts(doubted_runs=0, free_runs=3, calls=2, schedules=0, batch_rows=0)
    assert [claim.call.step for claim in runs.work()] == ["look"]
    assert (runs.get(pay)["error"]["kind"], len(runs.get(pay)["inDoubt"])) == ("interrupted", 1)
    runs.answer(runs.cards()[0], "yes")
    assert [claim.call.step for claim in runs.work()] == ["pay"]


def test_asking_first_stops_each_waiting_run_at_its_unsafe_call_but_no_new_run(runs):
    waiting = runs.start(flow("later", ask(next="pay"), tool("pay")))

    assert restore(ask_first=True) == Doubts(doubted_runs=1, free_runs=0, calls=0, schedules=0, batch_rows=0)
    runs.answer(runs.cards()[0], "yes")
    runs.start(flow("new", tool("send")))
    assert [claim.call.step for claim in runs.work()] == ["send"]
    assert "restored from a backup" in runs.get(waiting)["error"]["message"]


def test_missed_schedules_and_unstarted_rows_start_no_run(runs, cast):
    runs.publish(flow("pay"))
    runs.author.post("flows/pay/triggers/", {"kind": "schedule", "cron": "0 9 * * *", "timezone": "UTC"})
    batch = Batch.objects.create(
        flow=Flow.objects.get(key="pay"), version=1, starter=cast.author, created_at=0, upload=uuid4()
    )
    batch.rows.create(number=2, input={})
    runs.now += DAY

    assert restore() == Doubts(doubted_runs=0, free_runs=0, calls=0, schedules=1, batch_rows=1)
    fire_due_schedules()
    start_waiting_rows()
    assert (Run.objects.count(), "restored from a backup" in batch.rows.get().problem) == (0, True)
    runs.now += DAY
    fire_due_schedules()
    assert Run.objects.count() == 1
