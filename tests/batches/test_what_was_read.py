import csv
import io
from decimal import Decimal

import openpyxl
import pytest

from flowstudio.batches import actions
from tests.batches.test_batches import member, results, upload  # noqa: F401
from tests.files.test_sheets import APRIL, MAY, PROSE, book_of

pytestmark = pytest.mark.usefixtures("member")


def workbook(client, **sheets):
    return {"file": client.upload("pay.xlsx", book_of(**sheets)).json()["id"]}


def inputs(rows):
    return [(row["Input code"], row["Input amount"]) for row in rows]


def test_a_batch_passes_over_a_cover_and_says_which_sheet_it_read(runs, api, cast):
    file = workbook(runs.author, Cover=PROSE, April=APRIL)
    preview = runs.author.post("flows/pay/batches/preview/", file).json()
    assert preview["firstInputs"] == [{"code": "a", "amount": 5}]
    assert (preview["sheet"], preview["sheets"]) == ("April", ["Cover", "April"])
    assert runs.author.post("flows/pay/batches/", file).json()["sheet"] == "April"
    (entry,) = api(cast.auditor).get("audit/?action=batch.started").json()["results"]
    assert entry["details"]["sheet"] == "April"


def test_between_two_sheets_that_fit_the_starter_chooses_and_is_warned_only_of_a_repeat(runs):
    file = workbook(runs.author, Cover=PROSE, April=APRIL, May=MAY)
    refused = runs.author.post("flows/pay/batches/", file)
    assert (refused.status_code, refused.json()["sheets"]) == (422, ["Cover", "April", "May"])
    batch = runs.author.post("flows/pay/batches/", file | {"sheet": "may"}).json()
    assert inputs(results(runs.author, batch["id"])) == [("b", 7)]
    previews = (
        runs.author.post("flows/pay/batches/preview/", file | {"sheet": one}) for one in ("April", "May")
    )
    assert [one.json()["startedBefore"] for one in previews] == [None, batch["startedAt"]]


@pytest.mark.parametrize("serial", ["45650", "45650.5", "45650,00"])
def test_a_date_saved_as_a_serial_number_is_refused_with_its_cause_and_cure(runs, serial):
    file = upload(runs.author, f"code;amount;due\na;45650;{serial}\nb;45650;2024-12-24\n")
    preview = runs.author.post("flows/pay/batches/preview/", file).json()
    assert preview["firstInputs"] == [{"code": "b", "amount": 45650, "due": "2024-12-24"}]
    (misfit,) = preview["misfits"]
    assert "lost its date format" in misfit["message"]
    assert "Format the column as dates" in misfit["message"]


def test_the_results_show_each_rows_input_whether_or_not_it_was_started(runs):
    file = upload(runs.author, "code;amount;private\nA-1;1.200,50 €;x\nA-2;lots;x\nA-1;3;x\n")
    batch = runs.author.post("flows/pay/batches/", file | {"skipMisfits": True}).json()["id"]
    expected = [("A-1", "1200.5"), ("A-2", "lots"), ("A-1", "3")]
    assert inputs(results(runs.author, batch)) == expected
    actions.start_waiting_rows()
    rows = results(runs.author, batch)
    assert (inputs(rows), list(rows[0])[:4]) == (expected, ["Row", "Input code", "Input amount", "Title"])


def test_an_input_in_the_results_is_never_a_formula_nor_too_long_for_a_cell(runs):
    file = upload(runs.author, f"code;amount\n=1+1;2,5\n007;@SUM(A1)\n{'x' * 40_000};1\n")
    batch = runs.author.post("flows/pay/batches/", file | {"skipMisfits": True}).json()["id"]

    def saved(format):
        return b"".join(runs.author.get(f"batches/{batch}/results/?format={format}").streaming_content)

    lines = csv.DictReader(io.StringIO(saved("csv").decode("utf-8-sig")))
    assert inputs(lines) == [("'=1+1", "2.5"), ("'007", "'@SUM(A1)"), ("x" * 999 + "…", "1")]
    cells = [
        cell for row in openpyxl.load_workbook(io.BytesIO(saved("xlsx"))).active["B2:C3"] for cell in row
    ]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        (Decimal("2.5"), "n"),
        ("007", "s"),
        ("@SUM(A1)", "s"),
    ]


def test_an_erased_runs_input_leaves_the_results_and_that_of_refused_rows_goes_with_the_last(runs, api, cast):
    file = upload(runs.author, "code,amount\na,1\nb,2\nc,lots\n")
    batch = runs.author.post("flows/pay/batches/", file | {"skipMisfits": True}).json()["id"]
    actions.start_waiting_rows()
    left = []
    for run in sorted(runs.author.get("runs/").json()["results"], key=lambda run: run["title"]):
        api(cast.admin).post(f"runs/{run['id']}/erase/", {"reason": "Asked for."})
        left.append([row.get("Input code") for row in results(runs.author, batch)])
    assert left == [[None, "b", "c"], [None, None, None]]
