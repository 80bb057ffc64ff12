from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

import pytest
from django.db import connections

from flowstudio.audit.verification import verify
from flowstudio.batches.actions import start_waiting_rows
from flowstudio.engine.core.outcomes import Failed
from flowstudio.oversight.retention import apply_retention
from flowstudio.runs.driving import drive
from flowstudio.runs.erasure import erase_with_retries
from flowstudio.triggers.schedules import fire_due_schedules
from tests.support.claims import MARKER, paid_claim, tables_holding
from tests.support.flows import flow
from tests.support.runs import tool

DAY = 86_400_000


def fail(runs):
    (call,) = runs.work()
    runs.send(call, Failed(call.call.id, "step-failed", "No."))


def retry(runs, run):
    return runs.author.post(f"runs/{run}/retry/").json()["id"]


def test_all_attempts_of_a_run_are_erased_together_once_all_have_ended(runs, erase):
    first = runs.start(flow("risky", tool("pay")), {"name": MARKER})
    fail(runs)
    second = retry(runs, first)
    fail(runs)
    third = retry(runs, second)
    refused = erase(first)
    assert (refused.status_code, refused.json()["runId"], runs.get(first)["erasedAt"]) == (409, third, None)
    fail(runs)

    assert erase(second).json()["erasure"] == {"otherRuns": [first, third], "tests": [], "remains": []}

    assert (tables_holding(MARKER), verify()["runs"]) == (set(), 3)


def test_retention_counts_from_the_end_of_a_requests_last_run(runs, api, cast):
    first = runs.start(flow("risky", tool("pay")), {"name": MARKER})
    fail(runs)
    runs.now += 2 * DAY
    second = retry(runs, first)
    fail(runs)
    api(cast.admin).patch("retention/", {"days": 1})
    apply_retention()
    assert [bool(runs.get(run)["erasedAt"]) for run in (first, second)] == [False, False]
    runs.now += 2 * DAY
    apply_retention()
    assert (tables_holding(MARKER), verify()["runs"]) == (set(), 2)


def test_a_test_kept_from_a_run_is_erased_with_it_in_copies_of_the_flow_too(runs, api, cast, erase):
    run = paid_claim(runs)
    scenario = runs.author.get(f"runs/{run}/scenario/").json()
    for test in (scenario | {"name": MARKER}, {"name": "Made up"}):
        assert runs.author.post("flows/claim/tests/", test).status_code == 201
    assert runs.author.post("flows/claim/duplicate/", {}).status_code == 201
    assert run.encode() not in runs.author.get("flows/claim/export/").content
    assert api(cast.admin).get(f"runs/{run}/erase/").json()["tests"] == [MARKER, MARKER]

    erase(run)

    assert tables_holding(MARKER) == set()
    assert [test["name"] for test in runs.author.get("flows/claim/tests/").json()["results"]] == ["Made up"]
    verify()


def test_a_spreadsheet_goes_with_its_last_run_and_until_then_the_admin_is_told(runs, erase):
    runs.publish(flow("pay", input=[{"name": "name", "type": "text"}, {"name": "amount", "type": "number"}]))
    sheet = f"name,amount\n{MARKER},1\nBo,2\nCy,{MARKER}\n"
    file = runs.author.upload("april.csv", sheet.encode()).json()["id"]
    batch = runs.author.post("flows/pay/batches/", {"file": file, "skipMisfits": True}).json()["id"]
    start_waiting_rows()
    ids = {
        runs.get(run["id"])["state"]["name"]: run["id"] for run in runs.author.get("runs/").json()["results"]
    }

    (left,) = erase(ids[MARKER]).json()["erasure"]["remains"]
    assert left.startswith("Row 2 of the spreadsheet “april.csv”")
    assert runs.author.get(f"files/{file}/content/").getvalue() == sheet.encode()

    assert erase(ids["Bo"]).json()["erasure"]["remains"] == []
    assert (runs.author.get(f"files/{file}/").status_code, tables_holding(MARKER)) == (404, set())
    assert runs.author.get(f"batches/{batch}/").json()["notStarted"] == 1
    verify()


def test_the_admin_is_told_of_a_shared_file_and_of_a_schedules_input(runs, api, cast):
    runs.publish(flow("daily", input=[{"name": "list", "type": "file"}]))
    given = {"list": runs.author.upload("staff.txt", b"x").json()["id"]}
    runs.author.post("flows/daily/triggers/", {"kind": "schedule", "cron": "@daily", "input": given})
    runs.now += DAY
    fire_due_schedules()
    run = runs.start("daily", given)

    file, schedule = api(cast.admin).get(f"runs/{run}/erase/").json()["remains"]

    assert ("“staff.txt”" in file, "of the flow “daily”" in schedule) == (True, True)


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_retried_rows_of_one_batch_are_erased_side_by_side(runs, cast):
    runs.publish(flow("risky", tool("pay")))
    rows = "name,amount\n" + "".join(f"{MARKER},{number}\n" for number in range(12))
    file = runs.author.upload("rows.csv", rows.encode()).json()["id"]
    assert runs.author.post("flows/risky/batches/", {"file": file}).status_code == 201
    for _ in range(12):
        start_waiting_rows()

    def fail_all():
        calls = runs.work()
        for call in calls:
            drive(call.caller.run_id, [Failed(call.call.id, "step-failed", "No.")])
        return [call.caller.run_id for call in calls]

    firsts = fail_all()
    retries = [UUID(retry(runs, run)) for run in firsts]
    fail_all()

    def erase_all(run_ids):
        with closing(connections["default"]):
            for run_id in run_ids:
                erase_with_retries(run_id, actor=cast.admin, reason="Asked for.")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(erase_all, [firsts[:6], retries[6:]]))
    assert (tables_holding(MARKER), verify()["runs"]) == (set(), 24)
