from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.flows import caller, flow
from tests.support.runs import ask

TEXT = {"options": None}
YES_NO = {"options": None, "form": "yes-no"}
FORM = {"fields": [{"name": "amount", "type": "number", "default": "{{$.n}}"}]}


@pytest.mark.parametrize(
    ("kind", "given", "kept"),
    [
        ({}, "yes", "yes"),
        ({}, " NO ", "no"),
        (YES_NO, False, False),
        (YES_NO, "Yes", True),
        (TEXT, "007\0", "007\0"),
        ({"enough": "Not mine to say"}, None, None),
        ({"options": None, "optionsFrom": "$.xs"}, 2, 2),
        (FORM, {"choice": "yes"}, {"amount": 5, "choice": "yes"}),
        (FORM, {"amount": "7.50", "choice": "no", "more": 1}, {"amount": Decimal("7.50"), "choice": "no"}),
    ],
)
def test_an_answer_lands_in_the_state(runs, kind, given, kept):
    run = runs.start(flow("f", ask(assignTo="answer", **kind)), {"n": 5, "xs": [1, 2]})
    assert runs.answer(runs.cards()[0], given).json()["status"] == "answered"
    assert runs.get(run)["state"]["answer"] == kept


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ({}, "maybe"),
        ({}, None),
        ({}, True),
        ({}, ["yes"]),
        (YES_NO, "maybe"),
        (YES_NO, 1),
        (TEXT, " "),
        (TEXT, 5),
    ]
    + [(FORM, given) for given in ("yes", {}, {"amount": "lots", "choice": "yes"})],
)
def test_what_is_no_answer_is_refused_and_the_card_stays_open(runs, kind, given):
    runs.start(flow("f", ask(**kind)), {"n": 5})
    (card,) = runs.cards()
    refused = runs.answer(card, given)
    assert (refused.status_code, len(refused.json()["faults"])) == (422, 1)
    assert runs.cards() == [card]


def test_a_second_answer_is_told_who_was_first_and_never_serves_the_next_card(runs, cast):
    again = {"path": "$.answer", "operator": "equals", "value": "yes"}
    loop = {
        "name": "l",
        "kind": "loop",
        "steps": [ask(assignTo="answer")],
        "start": "ask",
        "until": again,
        "max": 3,
    }
    runs.start(flow("f", loop))
    (first,) = runs.cards()
    runs.answer(first, "no")
    assert runs.answer(first, "no").status_code == 409
    late = runs.answer(first, "yes", cast.second_reviewer)
    assert (late.status_code, late.json()["detail"]) == (409, "reviewer has already answered this card.")
    assert [card["id"] != first["id"] for card in runs.cards()] == [True]


def test_a_plain_answer_reads_its_card_once_and_writes_it_once(runs):
    runs.start(flow("f", ask()))
    (card,) = runs.cards()
    with CaptureQueriesContext(connection) as queries:
        assert runs.answer(card, "yes").json()["status"] == "answered"
    ours = [query["sql"] for query in queries if "checkpoints_" in query["sql"]]
    assert len(ours) == 4, ours  # its run's id, the card, the answer, and its closing


def test_opening_a_card_answers_nothing(runs, api, cast):
    runs.start(flow("f", ask()))
    (card,) = runs.cards()
    for method in ("GET", "HEAD"):
        assert (
            api(cast.reviewer).call(method, f"checkpoints/{card['id']}/answer/?value=yes").status_code == 405
        )
    assert runs.cards() == [card]


def test_an_answer_never_overtakes_a_deadline_that_has_passed(runs):
    run = runs.start(flow("f", ask(timeoutMs=1000, default="no", assignTo="answer")))
    (card,) = runs.cards()
    runs.now += 1000
    assert runs.answer(card, "yes").status_code == 409
    runs.work()
    assert runs.get(run)["state"] == {"answer": "no"}
    assert [one["id"] for one in runs.cards(status="expired")] == [card["id"]]


def test_a_parent_gets_the_answer_given_in_its_child(runs):
    end = {"name": "end", "kind": "done", "output": "{{$.colour}}"}
    runs.publish(flow("child", ask(options=["red", "blue"], assignTo="colour", next="end"), end))
    run = runs.start(caller("f", "child", input={"colour": "red"}, assignTo="got"))
    (card,) = runs.api(runs.cast.reviewer).get(f"checkpoints/?run={run}").json()["results"]
    assert card["runId"] == run
    runs.answer(card, "blue")
    assert runs.get(run)["state"] == {"got": "blue"}


def test_cancelling_closes_a_childs_card_and_the_parents_next_step_never_runs(runs):
    runs.publish(flow("child", ask()))
    call = {
        "name": "call",
        "kind": "subflow",
        "flowId": "child",
        "next": "after",
        "onFailure": {"action": "skip"},
    }
    run = runs.start(flow("f", call, ask("after")))
    (card,) = runs.cards()
    runs.author.post(f"runs/{run}/cancel/")
    assert runs.answer(card, "yes").status_code == 409
    assert (runs.cards(), runs.get(run)["status"]) == ([], "cancelled")
    assert "after" not in [event.get("step") for event in runs.events(run)]


def test_a_card_inside_a_for_each_labels_its_facts_as_the_form_did(runs):
    total = {"name": "total", "label": "Total", "type": "number", "currency": "EUR"}
    fields = [{"name": "xs", "type": "list", "items": {"type": "object", "fields": [total]}}]
    steps = [ask(reads=["$.item.total", "$.item"])]
    each = {"name": "each", "kind": "map", "over": "$.xs", "steps": steps, "start": "ask"}
    runs.start(flow("f", each, input=fields), {"xs": [{"total": 5}]})
    single, whole = runs.cards()[0]["reads"]
    assert (single["label"], single["value"], single["currency"]) == ("Total", 5, "EUR")
    assert whole["fields"][0]["currency"] == "EUR"


def test_a_card_names_a_steps_result_after_that_step(runs):
    first = {"name": "do", "label": "Quote", "kind": "tool", "tool": "data.set", "input": {"total": 5}}
    runs.start(
        flow("f", first | {"assignTo": "result2", "next": "ask"}, ask(reads=["$.result2", "$.result2.total"]))
    )
    assert [fact["label"] for fact in runs.cards()[0]["reads"]] == ["Quote", "Quote › Total"]


def test_a_card_names_the_step_whose_details_it_shows(runs):
    first = ask("first", label="Manager approval", detailsTo="details", next="ask")
    runs.start(flow("f", first, ask(reads=["$.details", "$.details.by"])))
    runs.answer(runs.cards()[0], "yes")
    assert [(fact["label"], fact["isDetails"]) for fact in runs.cards()[0]["reads"]] == [
        ("Details of Manager approval", True),
        ("Details of Manager approval › Answered by", False),
    ]
