from decimal import Decimal

import pytest

from flowstudio.engine.core.outcomes import Failed, Succeeded
from tests.support.claims import claim_until_paying, paid_claim
from tests.support.flows import caller, flow, save
from tests.support.runs import tool

HOUR = 3_600_000


def test_the_report_says_what_was_shown_who_decided_and_what_it_cost(runs, api, cast):
    run, call = claim_until_paying(runs, "Zoe")
    runs.send(call, Succeeded(call.call.id, None, cost=Decimal("12.5")))

    report = api(cast.auditor).get(f"runs/{run}/report/").json()

    assert (report["run"]["flowVersion"], report["version"]["author"]) == (1, "author")
    assert (report["input"]["amount"], report["files"]) == (900, [report["input"]["receipt"]])
    (asked,) = report["cards"]
    assert (asked["card"]["question"], asked["card"]["reads"][0]["value"]) == ("Pay Zoe?", 900)
    assert [(event["type"], event["by"]) for event in asked["events"]] == [
        ("card-opened", None),
        ("card-commented", "second-reviewer"),
        ("card-answered", "reviewer"),
    ]
    assert asked["events"][-1]["value"] == {"memo": "To Zoe", "choice": "yes"}
    assert {
        "label": "Pay",
        "done": 1,
        "failed": 0,
        "skipped": 0,
        "costMinorUnits": Decimal("12.5"),
    } in report["steps"]
    assert report["records"][-1]["details"]["hash"] == report["hash"]


@pytest.mark.parametrize(("named", "listed"), [({}, []), ({"label": "Agreed?"}, ["Agreed?"])])
def test_the_report_does_not_list_a_question_s_exits_as_a_step(runs, named, listed):
    question = {"name": "ask", "label": "Lead", "kind": "checkpoint", "question": "Buy?", "options": ["yes"]}
    cases = [{"path": "$.answer", "operator": "equals", "value": "yes", "next": "end"}]
    steps = [
        question | {"assignTo": "answer", "next": "ask-answer"},
        {"name": "ask-answer", "kind": "branch", "cases": cases} | named,
        {"name": "end", "label": "Bought", "kind": "done"},
    ]
    run = runs.start(flow("f", *steps))
    runs.answer(runs.cards()[0], "yes")
    report = runs.author.get(f"runs/{run}/report/").json()
    assert [step["label"] for step in report["steps"]] == ["Lead", *listed, "Bought"]


def test_the_record_of_a_publish_names_the_version_that_it_replaces(runs, api, cast):
    runs.publish(flow("f", {"name": "one", "kind": "done"}))
    save(runs.author, flow("f", {"name": "two", "kind": "done"}), publish=True)
    records = api(cast.auditor).get("audit/?action=flow.published&flow=f").json()["results"]
    assert [record["details"] for record in records] == [{"version": 2, "replaces": 1}, {"version": 1}]


def test_the_report_tells_who_published_the_version_from_who_saved_it(runs, api, cast):
    runs.publish(flow("f", {"name": "one", "kind": "done"}))
    save(runs.author, flow("f", {"name": "two", "kind": "done"}))
    api(cast.admin).post("flows/f/publish/", {"version": 2})
    version = runs.author.get(f"runs/{runs.start('f')}/report/").json()["version"]
    assert (version["author"], [one["by"] for one in version["publications"]]) == ("author", ["admin"])


def test_the_report_names_a_called_flows_steps(runs):
    runs.publish(flow("inner", {"name": "call", "label": "Inside", "kind": "done"}))
    report = runs.author.get(f"runs/{runs.start(caller('outer', 'inner', label='Outside'))}/report/").json()
    assert [step["label"] for step in report["steps"]] == ["Inner: Inside", "Outside"]


def test_the_dashboard_counts_by_the_workspaces_days(runs, api, cast):
    cast.workspace.timezone = "America/Los_Angeles"  # the test clock starts at midnight there
    cast.workspace.save()
    runs.now -= HOUR
    paid_claim(runs, "ann")
    runs.now += HOUR
    for name in ("bo", "cy"):
        _, call = claim_until_paying(runs, name)
        runs.send(call, Succeeded(call.call.id, None, cost=Decimal("0.1")))
    escalated = runs.start(flow("risky", tool("pay", onFailure={"action": "escalate"})))
    (call,) = runs.work()
    runs.send(call, Failed(call.call.id, "step-failed", "No.", cost=3))
    slow, _ = (runs.start("claim", {"name": name, "amount": 1}) for name in ("di", "ed"))
    runs.later(5 * HOUR)
    runs.answer(next(card for card in runs.cards() if card["runId"] != slow), {"choice": "no"})
    runs.start("claim", {"name": "new", "amount": 1})

    shown = runs.author.get("dashboard/?days=3").json()

    assert shown["days"] == ["2027-01-13", "2027-01-14", "2027-01-15"]
    assert shown["outcomes"] == [
        {"status": "completed", "outcome": "paid", "counts": [0, 1, 2], "unanswered": 0},
        {"status": "failed", "outcome": None, "counts": [0, 0, 1], "unanswered": 0},
    ]
    spent = [(one["name"], one["count"], one["costMinorUnits"]) for one in shown["flows"]]
    assert spent == [("Risky", 1, 3), ("Claim", 3, Decimal("0.2"))]
    answers = shown["answers"]
    assert (answers["medianMs"], answers["nineInTenMs"]) == (60_000, 5 * HOUR)
    assert [band["cards"] for band in answers["bands"]] == [3, 0, 1, 0, 0]
    assert (shown["underWay"], [card["runId"] for card in shown["overdue"]]) == (3, [slow])
    assert (shown["attentionCount"], shown["attention"][0]["id"]) == (1, escalated)

    risky = runs.author.get("dashboard/?days=1&flow=risky").json()
    assert (len(risky["outcomes"]), risky["answers"]["cards"], risky["overdueCount"]) == (1, 0, 0)
    theirs = api(cast.outsider).get("dashboard/").json()
    assert not any(theirs[key] for key in ("outcomes", "flows", "agents", "underWay", "overdue", "attention"))
