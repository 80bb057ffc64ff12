"""A form's rules hold on every way in, and the browser can ask about them."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine import simulate
from flowstudio.tools.registry import signatures
from tests.support.flows import caller, create, flow
from tests.support.forms import LEAVE, arithmetic, leave, purchase

LINES = [{"item": "Laptop", "quantity": 3, "price": Decimal("999.50"), "amount": 1}]
MONDAY = date(2130, 4, 17)
WEEK = {"kind": "Holiday", "firstDay": str(MONDAY), "lastDay": str(MONDAY + timedelta(days=4))}


@pytest.fixture
def author(runs):
    return runs.author


def test_a_card_shows_the_calculated_total_as_money_and_asks_a_reason_only_for_a_refusal(runs):
    run = runs.start(purchase(), {"lines": LINES, "total": 1})
    [card] = runs.cards()
    assert card["question"] == "Buy for €2,998.50?"
    assert card["reads"][0]["items"]["fields"][3]["currency"] == "EUR"

    assert runs.answer(card, {"choice": "reject"}).json()["faults"][0]["at"] == "/reason"
    too_much = runs.answer(card, {"choice": "Approve", "granted": 3000})
    assert "must be at most €2,998.50" in too_much.json()["faults"][0]["message"]
    assert runs.answer(card, {"choice": "Approve", "reason": "Dropped"}).status_code == 200
    assert runs.get(run)["state"]["answer"] == {"choice": "Approve"}


def test_erasure_takes_the_values_that_a_cards_rules_read(runs, api, cast):
    run = runs.start(purchase(), {"lines": LINES})
    assert Checkpoint.objects.get().card.outside == {"$.total": Decimal("2998.50")}
    runs.answer(runs.cards()[0], {"choice": "Approve"})
    assert (
        api(cast.admin).post(f"runs/{runs.get(run)['id']}/erase/", {"reason": "Asked for"}).status_code < 300
    )
    assert Checkpoint.objects.get().card.outside is None


def test_the_browser_is_told_what_a_form_comes_to(runs, author, api, cast):
    reviewer = api(cast.reviewer)
    runs.start(purchase(), {"lines": LINES})
    typed = {"input": {"lines": [{"quantity": "10", "price": "600,25"}]}, "locale": "de-DE"}
    for path, more in (("flows/purchase/form/check/", {}), ("form-check/", {"fields": purchase()["input"]})):
        told = author.post(path, typed | more).json()
        assert (told["values"]["total"], told["currencies"]["/total"]) == (Decimal("6002.50"), "EUR")
        assert told["shown"] == ["/offers"]
        assert [fault["at"] for fault in told["faults"]] == ["/lines/0/item", "/offers"]
    path = f"checkpoints/{runs.cards()[0]['id']}/form/check/"
    assert reviewer.post(path, {"input": {"choice": "Reject"}}).json()["shown"] == ["/reason"]
    assert reviewer.post(path, {"input": {"choice": "Approve"}}).json()["shown"] == []


def test_the_workspaces_holidays_count_in_forms_steps_and_called_flows(runs, author, api, cast):
    admin = api(cast.admin)
    assert admin.patch("workspace/", {"holidays": ["2130-02-30"]}).status_code == 422
    saved = admin.patch("workspace/", {"holidays": ["2130-04-19", "2130-04-18", "2130-04-19"]})
    assert saved.json()["holidays"] == ["2130-04-18", "2130-04-19"]

    create(
        author,
        flow("leave", {"name": "end", "kind": "done", "output": "{{$.days}}"}, input=LEAVE),
        publish=True,
    )
    called = caller("outer", "leave", input=WEEK, assignTo="days")
    assert runs.get(runs.start(called, {}))["state"]["days"] == 3
    step = {"name": "count", "kind": "tool", "assignTo": "again", **LEAVE[3]["calculate"]}
    state = runs.get(runs.start(flow("own", step, input=LEAVE), WEEK))["state"]
    assert state["days"] == state["again"] == 3


def test_a_called_flow_refuses_what_its_form_would(runs, author):
    create(author, leave(), publish=True)
    run = runs.get(runs.start(caller("outer", "leave", input=WEEK | {"firstDay": "2020-01-01"}), {}))
    assert "“First day” must not be before today" in run["error"]["message"]


def test_a_saved_test_does_not_age_but_the_editors_test_knows_the_day(author):
    past = WEEK | {"firstDay": "2020-01-06", "lastDay": "2020-01-10"}
    assert simulate({"flow": leave(), "input": past}, signatures()).result["state"]["days"] == 5
    walked = author.post("simulate/", {"definition": leave(), "input": past}).json()
    assert walked["result"]["status"] == "invalid"


def test_a_pretended_answer_gets_its_calculated_fields():
    fields = [
        {"name": "hours", "type": "number"},
        {"name": "fee", "type": "number", "calculate": arithmetic("{{$.hours}}", "multiply", "{{$.rate}}")},
    ]
    ask = {"name": "ask", "kind": "checkpoint", "question": "How long?", "fields": fields, "assignTo": "work"}
    scenario = {"flow": flow("f", ask), "input": {"rate": 80}, "outcomes": {"ask": [{"value": {"hours": 2}}]}}
    assert simulate(scenario, signatures()).result["state"]["work"] == {"hours": 2, "fee": 160}
