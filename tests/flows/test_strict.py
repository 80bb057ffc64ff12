import pytest

from tests.support.flows import caller, create, expense, flow, save
from tests.support.runs import tool


def stored(client, id="expense"):
    return client.get(f"flows/{id}/").json()["definition"]


@pytest.mark.parametrize(
    ("given", "kept"), [({}, True), ({"strict": None}, True), ({"strict": False}, False)]
)
def test_a_version_is_stored_as_strict_unless_it_says_otherwise(runs, given, kept):
    create(runs.author, expense() | given)
    assert stored(runs.author)["strict"] is kept
    save(runs.author, expense(600) | given)
    assert stored(runs.author)["strict"] is kept


@pytest.mark.parametrize(("given", "status"), [({}, "failed"), ({"strict": False}, "completed")])
def test_an_amount_that_a_service_gives_as_text_does_not_slip_under_a_threshold(runs, given, status):
    steps = expense()["steps"]
    steps[0]["cases"][0]["path"] = "$.invoice.body.amount"
    steps[1]["question"] = "Pay?"
    run = runs.start(flow("pay", tool("look", assignTo="invoice", next="large"), *steps) | given)
    [claim] = runs.work()
    runs.reply(claim, {"status": 200, "body": {"amount": "5000"}})
    assert runs.get(run)["status"] == status


def test_importing_an_older_export_twice_reuses_its_called_flow(runs):
    create(runs.author, flow("inner"), publish=True)
    create(runs.author, caller("outer", "inner"))
    bundle = runs.author.get("flows/outer/export/").json()
    for bundled in bundle["flows"]:
        del bundled["definition"]["strict"]
    assert runs.author.post("imports/", bundle).status_code == 201
    ids = {listed["id"] for listed in runs.author.get("flows/").json()["results"]}
    assert ids == {"inner", "outer", "outer-2"}
