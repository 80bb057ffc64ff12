"""Crashes, here, are claims that never reply. tests/runs/test_crashes.py kills a real server."""

from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.runs import driving
from flowstudio.runs.models import OpenEffect, RunPart
from flowstudio.runs.worker import leases
from tests.support.flows import flow
from tests.support.runs import ask, tool

RETRY = {"action": "retry"}


def each(*steps, **more):
    body = {"steps": [*steps], "start": steps[0]["name"]}
    return {"name": "each", "kind": "map", "over": "$.xs", "assignTo": "results", **body} | more


def pay(**more):
    return tool("pay", input={"json": "{{$.item}}"}, assignTo="paid", **more)


def items(claims):
    return [claim.call.input["json"] for claim in claims]


def test_a_repeatable_call_is_sent_again_with_the_same_key_once_its_lease_runs_out(runs):
    run = runs.start(flow("f", tool("read", input={"method": "GET"}, assignTo="got")))
    (first,) = runs.work()
    assert runs.later(driving.LEASE_MS - 1) == []
    (second,) = runs.later(1)
    assert second.call.key == first.call.key
    runs.reply(second, "new")
    runs.reply(first, "stale")
    assert runs.get(run)["state"] == {"got": "new"}


def test_any_other_call_is_never_sent_again_whatever_would_retry_it(runs):
    run = runs.start(flow("f", each(pay(onFailure=RETRY), onFailure=RETRY)), {"xs": ["A"]})
    assert items(runs.work()) == ["A"]
    assert runs.later(driving.LEASE_MS) == []
    assert runs.get(run)["state"]["results"][0]["error"]["kind"] == "interrupted"
    assert not OpenEffect.objects.exists()


def test_a_renewed_lease_holds(runs):
    run = runs.start(flow("f", tool("pay")))
    (claim,) = runs.work()
    for _ in range(3):
        runs.later(driving.LEASE_MS - 1)
        leases.renew([claim])
    runs.reply(claim)
    assert runs.get(run)["status"] == "completed"


def test_a_call_that_keeps_losing_its_worker_is_given_up(runs):
    run = runs.start(flow("f", tool("read", input={"method": "GET"})))
    assert sum(len(runs.later(driving.LEASE_MS)) for _ in range(20)) == driving.MAX_CLAIMS
    assert runs.get(run)["error"]["kind"] == "interrupted"


def test_items_run_side_by_side_and_keep_the_lists_order(runs):
    run = runs.start(flow("f", each(pay(), concurrency=2)), {"xs": ["A", "B", "C"]})
    a, b = runs.work()
    (c,) = runs.reply(b, 2)
    assert len({a.call.key, b.call.key, c.call.key}) == 3
    runs.reply(c, 3)
    runs.reply(a, 1)
    assert [one["output"]["paid"] for one in runs.get(run)["state"]["results"]] == [1, 2, 3]
    assert [part.key for part in RunPart.objects.all()] == ["scope:0"]


def test_work_side_by_side_never_starts_more_steps_than_remain(runs):
    run = runs.start(flow("f", each(pay(), concurrency=9), budget={"maxSteps": 3}), {"xs": [1, 2, 3]})
    assert runs.work() == []
    assert (runs.get(run)["error"]["kind"], runs.get(run)["spend"]["steps"]) == ("budget-steps", 3)


def test_a_cancelled_run_sends_nothing_new_and_still_records_what_was_in_flight(runs):
    run = runs.start(flow("f", tool("pay", assignTo="paid", next="more"), tool("more")))
    (claim,) = runs.work()
    assert runs.author.post(f"runs/{run}/cancel/").json()["status"] == "cancelled"
    assert runs.send(claim, Succeeded(claim.call.id, "receipt", cost=7)) == []
    assert (runs.get(run)["state"], runs.get(run)["spend"]["costMinorUnits"]) == ({}, 7)
    assert runs.events(run)[-1]["result"] == "receipt"

    unclaimed = runs.start("f")
    runs.author.post(f"runs/{unclaimed}/cancel/")
    assert runs.work() == []
    assert not OpenEffect.objects.exists()


def test_signals_reach_the_oldest_wait_of_their_name_and_early_ones_are_kept(runs):
    wait = {"name": "w", "kind": "wait", "forSignal": "paid/{{$.item}}", "assignTo": "got"}
    run = runs.start(flow("f", each(wait, concurrency=2)), {"xs": ["a", "a", "b"]})
    for name, payload in (("b", [3]), ("a", 1), ("a", None)):
        assert runs.author.post(f"runs/{run}/signals/paid/{name}/", payload or b"null").status_code == 202
    assert [one["output"]["got"] for one in runs.get(run)["state"]["results"]] == [1, None, [3]]
    assert runs.author.post(f"runs/{run}/signals/paid/a/", 1).status_code == 409


def test_a_signal_that_is_sent_again_under_its_key_counts_once(runs):
    wait = {"name": "w", "kind": "wait", "forSignal": "delivered", "assignTo": "got"}
    run = runs.start(flow("f", each(wait)), {"xs": ["a", "b"]})
    for key, payload in (("first", 1), ("first", 1), ("second", 2), ("second", 2)):
        sent = runs.author.post(f"runs/{run}/signals/delivered/", payload, headers={"Idempotency-Key": key})
        assert sent.status_code == 202
    assert [item["output"]["got"] for item in runs.get(run)["state"]["results"]] == [1, 2]


def test_a_waiting_run_fails_at_its_deadline_by_itself_and_its_card_closes(runs):
    run = runs.start(flow("f", ask(), budget={"maxSteps": 9, "maxWallClockMs": 1000}))
    runs.later(999)
    assert runs.get(run)["status"] == "waiting"
    runs.later(1)
    assert runs.get(run)["error"]["kind"] == "budget-time"
    assert runs.cards() == []


def test_a_long_pure_stretch_yields_and_its_events_have_no_gap(runs):
    spin = {"name": "b", "kind": "branch", "cases": [{"path": "$.x", "operator": "absent", "next": "b"}]}
    run = runs.start(flow("f", spin, budget={"maxSteps": 2500}))
    assert (runs.get(run)["status"], runs.get(run)["spend"]["steps"]) == ("running", 1000)
    runs.work()
    page, seqs = runs.author.get(f"runs/{run}/events/").json(), []
    while page:
        seqs += [event["seq"] for event in page["results"]]
        page = page["next"] and runs.author.get(page["next"]).json()
    assert seqs == list(range(1, 2503))


def test_retry_from_here_repeats_nothing_that_succeeded_and_works_once(runs):
    notify = tool("notify", input={"json": "told {{$.item}}"})
    run = runs.start(flow("f", each(pay(next="notify"), notify), uniqueBy=["$.xs"]), {"xs": ["A", "B"]})
    claims = runs.work()
    for _ in range(3):
        claims = runs.reply(claims[0], "ok")
    runs.send(claims[0], Failed(claims[0].call.id, "step-failed", "No."))
    assert runs.get(run)["error"]["kind"] == "child"

    retried = runs.author.post(f"runs/{run}/retry/").json()
    assert (retried["retryOf"], runs.get(run)["retriedAs"]) == (run, retried["id"])
    again = runs.work()
    assert items(again) == ["told B"]
    assert again[0].call.key != claims[0].call.key
    runs.reply(again[0])
    assert [one["ok"] for one in runs.get(retried["id"])["state"]["results"]] == [True, True]
    assert runs.get(run)["status"] == "failed"
    assert runs.author.post(f"runs/{run}/retry/").status_code == 409
    assert runs.author.post("flows/f/runs/", {"input": {"xs": ["A", "B"]}}).json()["runId"] == retried["id"]


def test_retry_from_here_asks_a_person_about_each_call_in_doubt(runs):
    run = runs.start(flow("f", each(pay(), concurrency=2)), {"xs": ["A", "B"]})
    _, sent_b = runs.work()
    runs.later(driving.LEASE_MS)
    a, b = runs.get(run)["inDoubt"]
    assert (a["input"]["json"], b["input"]["json"]) == ("A", "B")
    decisions = {a["id"]: {"result": "by hand"}}
    refused = runs.author.post(f"runs/{run}/retry/", {"decisions": decisions})
    assert (refused.status_code, "Nobody knows" in refused.json()["detail"]) == (422, True)

    retried = runs.author.post(f"runs/{run}/retry/", {"decisions": decisions | {b["id"]: {"send": True}}})
    (again,) = runs.work()
    assert (again.call.input["json"], again.call.key) == ("B", sent_b.call.key)
    runs.reply(again, "sent")
    results = runs.get(retried.json()["id"])["state"]["results"]
    assert [one["output"]["paid"] for one in results] == ["by hand", "sent"]


def test_an_escalated_run_needs_attention_until_it_is_retried(runs):
    run = runs.start(flow("f", tool("pay", onFailure={"action": "escalate"})))
    (claim,) = runs.work()
    runs.send(claim, Failed(claim.call.id, "step-failed", "No."))
    assert [one["id"] for one in runs.author.get("runs/?attention=true").json()["results"]] == [run]
    runs.author.post(f"runs/{run}/retry/")
    assert runs.author.get("runs/?attention=true").json()["results"] == []


def test_a_stretch_also_yields_when_it_has_carried_much_data(runs):
    copy = {"name": "copy", "kind": "tool", "tool": "data.set", "input": {"v": "{{$.text}}"}, "next": "copy"}
    run = runs.get(runs.start(flow("f", copy), {"text": "a" * 700_000}))
    assert (run["status"], run["spend"]["steps"]) == ("running", 3)
