"""Every row is run or listed with its reason, and none is run twice unless the person says so."""

import csv
import importlib
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from flowstudio.batches import actions
from flowstudio.batches.models import BatchRow
from flowstudio.engine.core.outcomes import Failed
from tests.batches.test_batches import END, FIELDS, results, upload
from tests.files.test_tables import workbook
from tests.files.test_workbooks import hide, with_formula
from tests.support.flows import flow, save
from tests.support.runs import tool

FIRST = "code,amount\na,1\nb,2\nc,3\nd,lots\n"


@pytest.fixture
def clerk(runs, api, cast):
    runs.publish(flow("pay", END, input=FIELDS))
    return api(cast.member)


def preview(client, body):
    return client.post("flows/pay/batches/preview/", body).json()


def left_out(client, body):
    return [(row["row"], row["remedy"]) for row in preview(client, body)["leftOut"]]


def start(client, body):
    batch = client.post("flows/pay/batches/", body | {"skipMisfits": True}).json()["id"]
    actions.start_waiting_rows()
    return batch


def ran(client, batch):
    return [row["Row"] for row in results(client, batch) if row["Run"]]


def test_titles_totals_hidden_and_bad_rows_are_listed_and_can_be_taken_in(clerk):
    rows = (["April"], ["Code", "Amount", "Rate"], ["a", 5, "#REF!"], ["b", 6], ["c", "#N/A"], ["Total", 11])
    file = {"file": clerk.upload("pay.xlsx", workbook(*rows, edit=hide(4))).json()["id"]}
    assert left_out(clerk, file) == [(1, "takeIn"), (4, "takeIn"), (5, None), (6, "takeIn")]
    assert preview(clerk, file)["firstInputs"] == [{"code": "a", "amount": 5}]

    batch = start(clerk, file | {"takeIn": [4, 5]})
    saved = b"".join(clerk.get(f"batches/{batch}/results/?format=csv").streaming_content).decode()
    assert [(row["Status"], row["Message"]) for row in csv.DictReader(saved.splitlines())] == [
        ("completed", ""),
        ("completed", ""),
        ("not started", "“#N/A” under “Amount” is an error, not a value."),
        ("not started", "It is a total of the rows above it."),
    ]


def test_a_program_must_say_that_hidden_rows_may_be_skipped_but_not_totals(clerk):
    content = workbook(["Code", "Amount"], ["a", 5], ["b", 6], edit=hide(3))
    refused = clerk.post("flows/pay/batches/", {"file": clerk.upload("pay.xlsx", content).json()["id"]})
    assert (refused.status_code, "Row 3: It is hidden" in refused.json()["detail"]) == (422, True)
    assert (
        clerk.post("flows/pay/batches/", upload(clerk, "code,amount\na,1\nb,2\nTotal,3\n")).json()["toStart"]
        == 2
    )


def test_the_chosen_format_wins_and_the_odd_row_is_listed(clerk):
    seen = preview(clerk, upload(clerk, "code;amount\na;1,200\nb;12,50\nc;12,50 EUR\n") | {"locale": "en-US"})
    assert seen["firstInputs"] == [{"code": "a", "amount": 1200}]
    assert [(row["row"], "chosen format" in row["message"]) for row in seen["misfits"]] == [
        (3, True),
        (4, True),
    ]


def test_a_refusal_offers_the_rows_that_could_be_the_header(clerk):
    file = upload(clerk, "a,5\nb,6\n")
    assert preview(clerk, file)["topRows"] == [{"row": 1, "text": "a · 5"}, {"row": 2, "text": "b · 6"}]
    chosen = {"headerRow": 0, "columns": {"code": "Column 1", "amount": "Column 2"}}
    assert ran(clerk, start(clerk, file | chosen)) == [1, 2]


def test_formulas_that_were_never_calculated_start_nothing(clerk):
    file = {"file": clerk.upload("pay.xlsx", with_formula(0)).json()["id"]}
    assert "save it again" in preview(clerk, file)["detail"]


def test_a_corrected_file_runs_only_the_rows_that_have_not_run(clerk, runs):
    start(clerk, upload(clerk, FIRST))
    corrected = "Amount;Code\n4;d\n3,00;C\n2;b\n1;a\n1;a\n"
    file = upload(clerk, corrected)
    assert left_out(clerk, file) == [(3, "runAgain"), (4, "runAgain"), (5, "runAgain")]
    assert preview(clerk, file)["misfits"][0]["message"] == "It has been run before, as row 4 of “april.csv”."
    assert "someone else's" in preview(runs.author, upload(runs.author, corrected))["misfits"][0]["message"]
    assert clerk.post("flows/pay/batches/", file).status_code == 422
    assert ran(clerk, start(clerk, file | {"takeIn": [3], "runAgain": [4]})) == [2, 4, 6]


def test_a_start_leaves_out_what_another_tab_has_started_since_the_preview(clerk):
    file = upload(clerk, FIRST + "e,5\n")
    assert preview(clerk, file)["fitting"] == 4
    clerk.post("flows/pay/batches/", upload(clerk, FIRST) | {"skipMisfits": True})
    assert ran(clerk, start(clerk, file)) == [6]


def test_a_row_is_known_again_after_a_field_is_renamed_and_its_run_erased(clerk, runs, api, cast):
    start(clerk, upload(clerk, FIRST))
    for run in runs.author.get("runs/").json()["results"]:
        assert api(cast.admin).post(f"runs/{run['id']}/erase/", {"reason": "Asked for."}).status_code == 200
    save(runs.author, flow("pay", input=[{"name": "ref", "label": "Code", "type": "text"}]), publish=True)
    assert left_out(clerk, upload(clerk, FIRST)) == [(2, "runAgain"), (3, "runAgain"), (4, "runAgain")]


def test_rows_that_were_stopped_can_be_started_again_and_equal_rows_get_a_warning(clerk):
    text = "code,amount\na,1\na,1\n"
    batch = clerk.post("flows/pay/batches/", upload(clerk, text)).json()["id"]
    clerk.post(f"batches/{batch}/stop/")
    seen = preview(clerk, upload(clerk, text))
    assert (seen["fitting"], seen["warnings"]) == (
        2,
        [{"row": 3, "message": "It has the same values as row 2."}],
    )


def test_rows_that_a_restore_held_back_may_have_gone_through(clerk):
    batch = clerk.post("flows/pay/batches/", upload(clerk, "code,amount\na,1\n")).json()["id"]
    BatchRow.objects.update(input=None, problem="Not started: it was restored from a backup.")
    assert results(clerk, batch)[0]["Message"].startswith("May have gone through: do not send again.")
    assert left_out(clerk, upload(clerk, "code,amount\na,1\n")) == [(2, "runAgain")]


def test_rows_that_ran_before_the_upgrade_are_known_too(clerk):
    start(clerk, upload(clerk, FIRST))
    BatchRow.objects.update(values_digest=None, sheet_digest=None)
    migration = importlib.import_module("flowstudio.batches.migrations.0003_digest_earlier_rows")
    migration.digest_rows(apps, SimpleNamespace(connection=connection))
    assert ran(clerk, start(clerk, upload(clerk, FIRST.replace("lots", "4")))) == [5]


def test_the_clerk_is_told_which_rows_may_have_gone_through(runs, api, cast):
    runs.publish(
        flow(
            "pay", tool("send", tool="http.request", input={"method": "POST", "url": "https://bank.example/"})
        )
    )
    clerk = api(cast.member)
    batch = start(clerk, upload(clerk, "to,sum\na,1\nb,2\nc,3\n"))
    for claim, kind in zip(runs.work(), ("interrupted", "timeout", "step-failed"), strict=True):
        runs.send(claim, Failed(claim.call.id, kind, "The bank's own words."))
    rows = sorted((row["Status"], row["Message"]) for row in results(clerk, batch))
    warning = "May have gone through: do not send again. “Send”: sent, result unknown."
    assert rows == [("failed", None), *[("may have gone through", warning)] * 2]
