"""The tools in real runs, and what becomes of a hold."""

from decimal import Decimal
from itertools import pairwise

import pytest

from flowstudio.audit.verification import verify
from flowstudio.engine.core.outcomes import Failed
from flowstudio.oversight.retention import apply_retention
from flowstudio.runs.call_log import calls_of, warning_about
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun
from flowstudio.tables.models import Change, Hold
from tests.support.definitions import each
from tests.support.flows import flow, save
from tests.support.runs import ask, tool
from tests.support.tables import TableClient, hold, purchase, rows_step


def chain(*steps):
    return [step | {"next": following["name"]} for step, following in pairwise(steps)] + [steps[-1]]


def failed_payment(runs, amount=60):
    run = runs.start(purchase(tool("pay", next="keep")), {"amount": amount})
    runs.answer(*runs.cards(), "yes")
    (claim,) = runs.work()
    runs.send(claim, Failed(claim.call.id, "step-failed", "The bank said no."))
    return run


def test_each_tool_gives_its_result(runs, budgets):
    large = 10**30
    steps = chain(
        rows_step("save", "new", values={"team": "Legal", "left": Decimal("0.10")}),
        rows_step("save", "noted", values={"team": "SALES", "note": "Q1"}),
        rows_step("add", key="legal", column="left", amount=large),
        rows_step("get", key="sales"),
        rows_step("get", "nobody", key="IT"),
        rows_step(
            "find",
            where=[{"column": "left", "operator": "at-least", "value": 100}],
            sort="left",
            descending=True,
        ),
        rows_step("find", "first", where={"note": "q1"}, sort="-left", limit=1),
        rows_step("delete", key="Legal"),
        rows_step("delete", "again", key="Legal"),
    )
    run = runs.get(runs.start(flow("f", *steps)))
    sales, total = {"team": "Sales", "left": 100, "note": "Q1"}, Decimal(f"{large}.10")
    assert run["state"] == {
        "new": {"team": "Legal", "left": Decimal("0.10")},
        "noted": sales,
        "add": total,
        "get": sales,
        "nobody": None,
        "find": [{"team": "Legal", "left": total}, sales],
        "first": [sales],
        "delete": True,
        "again": False,
    }
    last = budgets.history()[-1]
    assert (last["runId"], last["flow"], last["by"], budgets.rows()) == (run["id"], "f", None, [sales])
    summaries = [each["summary"] for each in runs.api(runs.cast.admin).get("audit/").json()["results"]]
    assert "added a row to “Budgets”, for a run of “F”" in summaries


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (rows_step("add", key="IT", column="left", amount=1), "has no row “IT”"),
        (rows_step("save", values={"team": "IT"}), "“Left” is required"),
        (rows_step("add", key="Sales", column="{{$run.id}}", amount=1), "has no column"),
        (hold(-1), "is negative"),
    ],
)
def test_a_call_that_does_not_fit_fails_its_step_and_changes_nothing(runs, budgets, step, cause):
    error = runs.get(runs.start(flow("f", step)))["error"]
    assert (error["kind"], cause in error["message"], len(budgets.history())) == ("step-failed", True, 1)


def test_a_hold_counts_against_others_and_is_kept_on_a_yes(runs, budgets):
    first = runs.start(purchase(), {"amount": 60})
    assert (runs.get(first)["state"]["hold"], budgets.balance()) == ({"left": 40}, (100, 60))
    second = runs.get(runs.start("purchase", {"amount": Decimal("40.01")}))
    assert (second["error"]["kind"], second["needsAttention"]) == ("not-enough", False)
    assert "€40.01 is needed, and €40.00 is free" in second["error"]["message"]
    assert runs.author.get(f"runs/{first}/holds/").json()["results"][0]["amount"] == 60
    runs.answer(*runs.cards(), "yes")
    assert (budgets.balance(), Hold.objects.count()) == ((40, 0), 0)
    assert [each["kind"] for each in budgets.history()] == ["added", "held", "kept"]
    assert verify()["changes of rows"] == 2


@pytest.mark.parametrize("ending", ["refused", "withdraw", "cancel"])
def test_a_hold_gives_itself_back(runs, budgets, ending):
    run = runs.start(purchase(), {"amount": 60})
    if ending == "refused":
        runs.answer(*runs.cards(), "no")
    else:
        runs.author.post(f"runs/{run}/{ending}/")
    assert budgets.balance() == (100, 0)
    assert (budgets.history()[-1]["kind"], budgets.history()[-1]["amounts"]) == ("released", {"left": 60})


@pytest.mark.parametrize("sent_back", [True, False])
def test_a_corrected_request_holds_only_its_new_amount(runs, budgets, sent_back):
    run = runs.start(purchase(sendBack=True), {"amount": 80}, by=runs.cast.member)
    if sent_back:
        runs.api(runs.cast.reviewer).post(
            f"checkpoints/{runs.cards()[0]['id']}/send-back/", {"comment": "Less"}
        )
        assert (budgets.balance(), warning_about(calls_of(row := Run.objects.get()), row)) == (
            (100, 0),
            None,
        )
    assert (
        runs.api(runs.cast.member).post(f"runs/{run}/resubmit/", {"input": {"amount": 70}}).status_code == 201
    )
    assert budgets.balance() == (100, 70)
    runs.answer(*runs.cards(), "yes")
    assert budgets.balance() == (30, 0)


def test_nothing_takes_away_what_is_held(runs, budgets):
    runs.start(purchase(), {"amount": 60})
    admin, at = runs.api(runs.cast.admin), budgets.at("Sales")
    assert "set aside €60.00" in budgets.change("Sales", left=59).json()["detail"]
    refused = [
        budgets.change("Sales", team="Export"),
        admin.delete(at),
        admin.post(f"{at}erase/", {"reason": "No"}),
    ]
    assert [each.status_code for each in refused] == [409, 409, 409]
    steps = rows_step("add", key="Sales", column="left", amount=-41), rows_step("delete", key="Sales")
    kinds = [runs.get(runs.start(flow(step["name"], step)))["error"]["kind"] for step in steps]
    assert (kinds, budgets.change("Sales", left=60).status_code) == (["not-enough", "step-failed"], 200)


def test_a_failed_run_keeps_its_hold_until_it_is_carried_on(runs, budgets):
    run = failed_payment(runs)
    assert (runs.get(run)["needsAttention"], budgets.balance()) == (True, (100, 60))
    runs.api(runs.cast.admin).patch("retention/", {"days": 1})
    runs.later(10 * 86_400_000)
    apply_retention()
    assert runs.author.post(f"runs/{run}/retry/", {}).status_code == 201
    assert (runs.get(run)["needsAttention"], budgets.balance()) == (False, (100, 60))
    assert runs.author.delete(f"runs/{run}/holds/").status_code == 409
    runs.reply(*runs.work())
    assert budgets.balance() == (40, 0)


@pytest.mark.parametrize(("method", "route"), [("DELETE", "holds"), ("POST", "release")])
def test_a_retry_takes_a_released_hold_again_if_there_is_enough(runs, budgets, method, route):
    run = failed_payment(runs)
    assert runs.author.call(method, f"runs/{run}/{route}/").status_code in (200, 204)
    assert (runs.get(run)["needsAttention"], budgets.balance()) == (False, (100, 0))
    other = runs.start("purchase", {"amount": 50})
    assert "€60.00 is needed" in runs.author.post(f"runs/{run}/retry/", {}).json()["detail"]
    runs.author.post(f"runs/{other}/cancel/")
    assert runs.author.post(f"runs/{run}/retry/", {}).status_code == 201
    assert budgets.balance() == (100, 60)
    runs.reply(*runs.work())
    assert budgets.balance() == (40, 0)


def test_holds_in_a_for_each_and_a_called_flow_belong_to_the_request(runs, budgets):
    runs.publish(flow("reserve", hold(), input=[{"name": "amount", "type": "number"}]))
    call = {"name": "call", "kind": "subflow", "flowId": "reserve", "input": {"amount": "{{$.item}}"}}
    runs.start(
        flow("f", *chain(each("each", call, over=[10, 20, 30], concurrency=3), ask(), rows_step("keep")))
    )
    assert budgets.balance() == (100, 60)
    runs.answer(*runs.cards(), "yes")
    assert budgets.balance() == (40, 0)


def test_a_crash_before_the_commit_undoes_the_change_with_its_step(runs, budgets, monkeypatch):
    wait = {"name": "wait", "kind": "wait", "forMs": 10}
    runs.start(flow("f", *chain(wait, rows_step("add", key="Sales", column="left", amount=1))))
    with monkeypatch.context() as patch:
        patch.setattr(OpenRun, "save", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runs.later(10)
    assert budgets.balance() == (100, 0)
    runs.work()
    assert (budgets.balance(), len(budgets.history())) == ((101, 0), 2)


def test_erasing_a_run_blanks_its_part_of_the_history_and_gives_back_what_it_holds(runs, budgets):
    steps = chain(
        rows_step("save", values={"team": "Sales", "note": "secret"}), hold(60), hold(60, name="more")
    )
    run, admin = runs.start(flow("f", *steps)), runs.api(runs.cast.admin)
    assert admin.get(f"runs/{run}/erase/").json()["remains"] == [
        "What it saved in the table “Budgets”. Erase those rows there."
    ]
    assert admin.post(f"runs/{run}/erase/", {"reason": "Asked for"}).status_code == 200
    assert (budgets.get()["values"]["note"], budgets.balance()) == ("secret", (100, 0))
    kinds = [(each["kind"], each["erased"]) for each in budgets.history()]
    assert kinds == [("added", False), ("changed", True), ("held", True), ("released", True)]
    assert "secret" not in str(list(Change.objects.values()))
    assert verify()["changes of rows"] == 2


def test_a_file_goes_from_one_request_through_a_row_to_the_next(runs):
    columns = [{"name": "name", "type": "text"}, {"name": "form", "type": "file"}]
    TableClient(runs.author, {"id": "suppliers", "name": "Suppliers", "key": "name", "columns": columns})
    own, other = (
        runs.api(person).upload("tax.txt", b"tax").json()["id"]
        for person in (runs.cast.author, runs.cast.member)
    )
    step = rows_step("save", table="suppliers", values={"name": "Acme", "form": "{{$.form}}"})
    first = runs.start(flow("add", step, input=[columns[1]]), {"form": own})
    step["input"]["values"]["form"] = "{{$.item}}"
    stolen = runs.get(runs.start(flow("steal", step), {"item": other}))
    assert "must be a file of this run" in stolen["error"]["message"]
    runs.api(runs.cast.admin).post(f"runs/{first}/erase/", {"reason": "Old"})
    runs.start(
        flow("use", *chain(rows_step("get", table="suppliers", key="acme"), ask(reads=["$.get.form"])))
    )
    assert runs.api(runs.cast.reviewer).get(f"files/{own}/").status_code == 200


def test_a_test_reads_a_copy_and_writes_nothing(runs, budgets):
    runs.start(purchase(), {"amount": 30})
    steps = chain(
        hold(50),
        rows_step("keep"),
        rows_step("save", values={"team": "Legal", "left": 70}),
        rows_step("find", where=[], sort="left", descending=True),
        hold(21, name="more"),
    )
    for _ in range(2):
        result = runs.author.post("simulate/", {"definition": flow("f", *steps)}).json()["result"]
        assert (result["state"]["hold"], result["errorKind"]) == ({"left": 20}, "not-enough")
        assert result["state"]["find"] == [{"team": "Legal", "left": 70}, {"team": "Sales", "left": 50}]
    assert (budgets.balance(), len(budgets.rows()), len(budgets.history())) == ((100, 30), 1, 2)
    scripted = {"definition": flow("f", hold(500)), "outcomes": {"hold": [{"value": {"left": 1}}]}}
    assert runs.author.post("simulate/", scripted).json()["result"]["state"] == {"hold": {"left": 1}}


def test_a_replay_uses_what_was_read_at_the_time(runs, budgets):
    definition = flow(
        "f",
        *chain(
            rows_step("get", key="Sales"), hold(60), ask(question="Of {{$.get.left}}?"), rows_step("keep")
        ),
    )
    runs.start(definition)
    (card,) = runs.cards()
    assert card["question"] == "Of €100.00?"
    runs.answer(card, "yes")
    save(runs.author, definition | {"description": "Changed."})
    assert runs.author.post("flows/f/replay/", {"version": 2}).json()["same"] == 1
    assert budgets.balance() == (40, 0)
