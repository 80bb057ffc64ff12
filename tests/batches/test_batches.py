import errno
from decimal import Decimal

import pytest

from flowstudio.batches import actions, cancelling
from flowstudio.engine.core.outcomes import Failed
from flowstudio.files.tables.records import read_records
from tests.support.flows import flow, save
from tests.support.forms import LEAVE
from tests.support.runs import ask, tool

FIELDS = [
    {"name": "code", "type": "text", "label": "Invoice number"},
    {"name": "amount", "type": "number", "currency": "EUR", "min": -10},
    {"name": "due", "type": "date", "required": False},
]
END = {"name": "end", "kind": "done", "outcome": "paid", "output": {"paid": "{{$.amount}}"}}
FILE = """Payments

INVOICE  NUMBER;Amount;When
007;1.200,50 €;25/04/2026
008;lots;
007;(5,00);03/04/2026
9;$3;
"""


@pytest.fixture
def member(runs, api, cast):
    runs.publish(flow("pay", END, input=FIELDS, uniqueBy=["$.code"], title="{{$.code}}"))
    return api(cast.member)


def upload(client, text=FILE):
    return {"file": client.upload("april.csv", text.encode("cp1252")).json()["id"]}


def results(client, batch, format="xlsx"):
    content = b"".join(client.get(f"batches/{batch}/results/?format={format}").streaming_content)
    return read_records(content)[0]


def test_a_preview_matches_columns_and_names_the_rows_that_do_not_fit(member, runs):
    file = upload(member)
    preview = member.post("flows/pay/batches/preview/", file).json()
    assert preview["columns"] == {"code": "INVOICE NUMBER", "amount": "Amount"}
    assert [(one["row"], "“Amount” must be a number" in one["message"]) for one in preview["misfits"]] == [
        (5, True),
        (6, False),
        (7, True),
    ]
    chosen = member.post(
        "flows/pay/batches/preview/",
        upload(member, FILE.replace("007;(", "070;(")) | {"columns": preview["columns"] | {"due": "when"}},
    )
    assert chosen.json()["firstInputs"] == [
        {"code": "007", "amount": Decimal("1200.50"), "due": "2026-04-25"},
        {"code": "070", "amount": -5, "due": "2026-04-03"},
    ]
    assert member.post("flows/pay/batches/", file).status_code == 422
    assert runs.author.get("runs/").json()["results"] == []


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_each_row_gets_one_run_on_the_version_that_it_was_checked_against(member, runs, format):
    body = upload(member) | {"skipMisfits": True}
    batch = member.post("flows/pay/batches/", body).json()
    assert member.post("flows/pay/batches/", body).json()["batchId"] == batch["id"]
    save(runs.author, flow("pay"), publish=True)
    actions.start_waiting_rows()

    progress = member.get(f"batches/{batch['id']}/").json()
    assert (batch["toStart"], progress["toStart"], progress["runs"]["completed"], progress["notStarted"]) == (
        1,
        0,
        1,
        3,
    )
    assert progress["outcomes"] == {"paid": 1}
    paid, _, twice, _ = results(member, batch["id"], format)
    assert (paid["Row"], paid["Title"], paid["Outcome"], paid["Result paid"]) == (
        4,
        "007",
        "paid",
        Decimal("1200.5"),
    )
    assert (twice["Status"], twice["Message"]) == ("not started", "Row 4 has the same “Invoice number”.")
    assert (
        member.post("flows/pay/batches/preview/", upload(member)).json()["startedBefore"]
        == batch["startedAt"]
    )


def test_a_preview_leaves_out_what_has_run_before_and_a_start_what_has_run_since(member, runs):
    runs.start("pay", {"code": "A-1", "amount": 1})
    file = upload(member, "code,amount\na-1,1\nb,2\nc,3\nA-1,4\n")
    preview = member.post("flows/pay/batches/preview/", file).json()
    refused = [
        one["row"] for one in preview["misfits"] if "run with the same “Invoice number”" in one["message"]
    ]
    assert (preview["fitting"], refused) == (2, [2, 5])

    batch = member.post("flows/pay/batches/", file | {"skipMisfits": True}).json()["id"]
    runs.start("pay", {"code": "c", "amount": 3})
    actions.start_waiting_rows()
    assert [row["Input code"] for row in results(member, batch) if row["Run"]] == ["b"]


def test_values_that_only_a_run_has_make_no_row_a_repeat(runs):
    runs.publish(flow("pay", END, input=FIELDS, uniqueBy=["$.code", "$run.id"]))
    file = upload(runs.author, "code,amount\na,1\na,1\n")
    assert runs.author.post("flows/pay/batches/preview/", file).json()["fitting"] == 2


def test_a_preview_lists_amounts_that_are_negative_or_finer_than_a_cent(member):
    file = upload(member, "code,amount\na,71.9640\nb,-40\nc,12.5000\nd,0\ne,1200\n")
    preview = member.post("flows/pay/batches/preview/", file).json()
    assert (preview["fitting"], [(one["row"], one["message"][:30]) for one in preview["misfits"]]) == (
        3,
        [(2, "“Amount” must have at most 2 d"), (3, "“Amount” must be at least -10.")],
    )


def test_a_crash_while_starting_a_row_neither_loses_nor_repeats_it(member, runs, monkeypatch):
    member.post("flows/pay/batches/", upload(member, "code,amount\na,1\nb,2\n"))
    with monkeypatch.context() as patch:
        patch.setattr(actions.BatchRow, "save", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            actions.start_waiting_rows()
    actions.start_waiting_rows()
    assert sorted(run["title"] for run in member.get("runs/").json()["results"]) == ["a", "b"]
    assert member.get("flows/pay/batches/").json()["results"][0]["notStarted"] == 0


def test_a_short_batch_does_not_wait_for_a_long_one(member, monkeypatch):
    for rows in ("a,1\nb,1\nc,1", "x,1"):
        member.post("flows/pay/batches/", upload(member, f"code,amount\n{rows}\n"))
    monkeypatch.setattr(actions, "_ROUND_SECONDS", 60)
    order, start = [], actions.start_run
    monkeypatch.setattr(
        actions, "start_run", lambda flow, row, **more: order.append(row["code"]) or start(flow, row, **more)
    )
    actions.start_waiting_rows()
    assert order == ["a", "x", "b", "c"]


def test_a_stopped_batch_starts_no_more(member):
    batch = member.post("flows/pay/batches/", upload(member, "code,amount\na,1\n")).json()["id"]
    assert member.post(f"batches/{batch}/stop/").json()["notStarted"] == 1
    actions.start_waiting_rows()
    assert (member.get("runs/").json()["results"], results(member, batch)[0]["Message"]) == (
        [],
        "Stopped by member.",
    )


@pytest.mark.parametrize(
    ("header", "matches"),
    [("Amount (€)", True), ("amount in eur", True), ("Amount (USD)", False), ("Amount (net)", False)],
)
def test_a_column_may_name_the_fields_own_currency_and_nothing_else(member, header, matches):
    preview = member.post("flows/pay/batches/preview/", upload(member, f"Code;{header}\n1;5\n")).json()
    assert preview["columns"].get("amount") == (header if matches else None)


def test_only_those_who_may_look_inside_runs_get_the_cause_of_a_failure(runs, api, cast):
    runs.publish(flow("send", tool("send")))
    member = api(cast.member)
    batch = member.post("flows/send/batches/", upload(member, "to,sum\na,1\n")).json()["id"]
    actions.start_waiting_rows()
    (claim,) = runs.work()
    runs.send(claim, Failed(claim.call.id, "step-failed", "The supplier is blocked."))
    assert [row["Message"] for row in results(runs.author, batch)] == ["The supplier is blocked."]
    assert [row["Message"] for row in results(member, batch)] == [None]


@pytest.fixture
def asking(runs):
    """A batch of three rows, each of which is sent somewhere and then asked about."""
    runs.publish(flow("buy", tool("send", next="ask"), ask()))
    file = upload(runs.author, "to,sum\na,1\nb,2\nc,3\n")
    return runs.author.post("flows/buy/batches/", file).json()["id"]


def test_cancelling_a_batch_ends_its_waiting_runs_and_retries_and_cuts_into_no_call(runs, asking):
    actions.start_waiting_rows()
    waiting, failing, _at_work = runs.work()
    runs.reply(waiting)
    runs.send(failing, Failed(failing.call.id, "step-failed", "No."))
    (failed,) = runs.author.get("runs/?status=failed").json()["results"]
    runs.author.post(f"runs/{failed['id']}/retry/", {})
    runs.reply(*runs.work())
    assert len(runs.cards()) == 2

    counts = runs.author.post(f"batches/{asking}/cancel/").json()["runs"]
    assert counts == {"running": 1, "waiting": 0, "completed": 0, "failed": 0, "cancelled": 2}
    assert runs.cards() == []


def test_a_long_batch_is_cancelled_over_several_calls(runs, asking, monkeypatch):
    monkeypatch.setattr(cancelling, "_REQUEST_SECONDS", 0)
    actions.start_waiting_rows()
    for claim in runs.work():
        runs.reply(claim)
    left = [runs.author.post(f"batches/{asking}/cancel/").json()["runs"]["waiting"] for _ in range(4)]
    assert left == [2, 1, 0, 0]


def test_a_cancelled_batch_starts_no_more(runs, asking):
    summary = runs.author.post(f"batches/{asking}/cancel/").json()
    assert (summary["toStart"], summary["notStarted"]) == (0, 3)


def test_a_flow_with_no_declared_input_gets_every_column(runs):
    runs.publish(flow("any"))
    preview = runs.author.post("flows/any/batches/preview/", upload(runs.author, "No.,sum\n007,1.5\n")).json()
    assert preview["firstInputs"] == [{"No.": "007", "sum": Decimal("1.5")}]


def test_with_no_declared_input_cells_are_typed_as_in_a_table_and_none_is_guessed_at(runs):
    runs.publish(flow("any"))
    long = "Why " * 60 + "so"
    file = upload(runs.author, f"sum;due;paid;{long}\n7;25/04/2026;TRUE;x\n1.200;;FALSE;y\n")
    preview = runs.author.post("flows/any/batches/preview/", file).json()
    assert preview["firstInputs"] == [{"sum": 7, "due": "2026-04-25", "paid": True, long: "x"}]
    assert preview["misfits"] == [
        {"row": 3, "message": "“1.200” under “sum” could mean two numbers. Write 1200 or 1.2."}
    ]
    german = runs.author.post("flows/any/batches/preview/", file | {"locale": "de"}).json()
    assert german["firstInputs"][1] == {"sum": 1200, "paid": False, long: "y"}


def test_a_file_with_none_of_the_flows_columns_starts_no_empty_runs(runs):
    runs.publish(flow("note", input=[{"name": "remark", "type": "text", "required": False}]))
    refused = runs.author.post("flows/note/batches/", upload(runs.author, "name,town\nAnn,Ulm\n"))
    assert (refused.status_code, "No column" in refused.json()["detail"]) == (422, True)


def test_a_row_that_breaks_the_server_holds_up_no_other(member, monkeypatch):
    batch = member.post("flows/pay/batches/", upload(member, "code,amount\na,0\nb,2\n")).json()["id"]
    start = actions.start_run
    monkeypatch.setattr(
        actions, "start_run", lambda flow, row, **more: 1 / row["amount"] and start(flow, row, **more)
    )
    actions.start_waiting_rows()
    broken, paid = results(member, batch)
    assert (broken["Status"], "went wrong" in broken["Message"]) == ("not started", True)
    assert paid["Status"] == "completed"


def test_a_row_that_meets_a_full_disk_is_started_later(member, monkeypatch):
    batch = member.post("flows/pay/batches/", upload(member, "code,amount\na,1\n")).json()["id"]

    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch:
        patch.setattr(actions, "start_run", no_room)
        with pytest.raises(OSError, match="No space"):
            actions.start_waiting_rows()
    actions.start_waiting_rows()
    assert results(member, batch)[0]["Status"] == "completed"


def test_a_row_counts_as_its_last_retry(runs):
    runs.publish(flow("send", tool("send")))
    batch = runs.author.post("flows/send/batches/", upload(runs.author, "to,sum\na,1\nb,2\n")).json()["id"]
    actions.start_waiting_rows()
    for claim in runs.work():
        runs.send(claim, Failed(claim.call.id, "step-failed", "No."))
    failed = runs.author.get("runs/").json()["results"][0]
    assert runs.author.post(f"runs/{failed['id']}/retry/", {}).status_code == 201
    runs.reply(*runs.work())

    counts = runs.author.get(f"batches/{batch}/").json()["runs"]
    assert counts == {"running": 0, "waiting": 0, "completed": 1, "failed": 1, "cancelled": 0}
    assert sorted(row["Status"] for row in results(runs.author, batch)) == ["completed", "failed"]


def test_an_unreadable_file_or_someone_elses_is_refused(member, runs):
    for body, words in ((upload(member, "a,1\nx,2\n"), "header row"), (upload(runs.author), "no such file")):
        refused = member.post("flows/pay/batches/preview/", body)
        assert (refused.status_code, words in refused.json()["detail"]) == (422, True)


def test_a_row_is_judged_by_the_rules_of_the_whole_form(member, runs):
    runs.publish(flow("leave", input=LEAVE))
    rows = [
        "Kind;First day;Last day;Days;Reason",
        "Holiday;2130-04-17;2130-04-21;1;Not asked for",
        "Unpaid;2130-04-17;2130-04-17;;",
        "Sick;2130-04-18;2130-04-17;;",
    ]
    preview = member.post("flows/leave/batches/preview/", upload(member, "\n".join(rows))).json()
    assert "days" not in preview["columns"]
    assert [(misfit["row"], misfit["message"][:29]) for misfit in preview["misfits"]] == [
        (3, "“Reason” is required."),
        (4, "“Last day” must not be before"),
    ]
