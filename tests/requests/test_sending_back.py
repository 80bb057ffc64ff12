import pytest
from django.utils.timezone import now

from flowstudio.project.backups.after_restore import prevent_repeats
from tests.support.flows import create, flow, save
from tests.support.orders import FIELDS, approval, order
from tests.support.runs import ask


def changes(card):
    return {
        fact["path"]: (fact["previous"]["value"], fact["value"])
        for fact in card["reads"]
        if "previous" in fact
    }


def test_a_corrected_request_is_approved_anew_and_the_correction_is_what_is_ordered(orders, runs, cast):
    first = orders.start()
    orders.approve()
    sent = orders.send_back(person=cast.second_reviewer)
    reason = {"by": "second-reviewer", "comment": "Too many."}
    assert (sent.status_code, sent.json()["status"], sent.json()["sentBack"]) == (200, "cancelled", reason)
    old = orders.member.get(f"runs/{first}/").json()
    assert (old["status"], old["sentBack"], old["outcome"]) == ("cancelled", reason, None)
    assert [notice["kind"] for notice in orders.member.get("notices/").json()["results"]] == ["sent-back"]

    again = orders.resubmit(first)
    assert again.status_code == 201
    new = again.json()
    assert (new["number"], new["title"], new["requestId"], new["retryOf"]) == (1, "Order 1", first, None)
    assert (runs.get(first)["continuedAs"], runs.get(first)["retriedAs"]) == (new["id"], None)
    assert runs.cards(cast.second_reviewer) == []
    for person in (cast.reviewer, cast.second_reviewer):
        assert changes(orders.card(person)) == {"$.quantity": (5, 3)}
        orders.approve(person)
    assert [claim.call.input["json"] for claim in runs.work()] == [{"quantity": 3}]

    for query in ("", "?q=%231", f"?q={first}"):
        assert [run["id"] for run in runs.author.get(f"runs/{query}").json()["results"]] == [new["id"]]
    second_time = orders.resubmit(first)
    assert (second_time.status_code, second_time.json()["runId"]) == (409, new["id"])
    assert orders.is_intact()


def test_one_person_sends_back_whatever_the_quorum_and_all_cards_close(orders, runs, cast):
    steps = (ask("vote", quorum=2, sendBack=True), ask("other"))
    branches = [{"name": step["name"], "steps": [step], "start": step["name"]} for step in steps]
    run = orders.start(flow("f", {"name": "both", "kind": "parallel", "branches": branches}))
    vote, other = runs.cards()
    assert orders.send_back(card=other).status_code == 409
    assert [orders.send_back(blank, card=vote).status_code for blank in (None, " \n")] == [422, 422]
    assert orders.resubmit(run).status_code == 409  # one of its cards cannot send back

    assert orders.send_back(card=vote).status_code == 200
    late = runs.answer(other, "yes", cast.second_reviewer)
    assert (late.status_code, late.json()["detail"]) == (409, "reviewer has sent this request back.")
    listed = [runs.author.get(f"runs/?sentBack={flag}").json()["results"] for flag in ("true", "false")]
    assert [len(found) for found in listed] == [1, 0]


def test_the_requester_corrects_unasked_and_an_answer_to_the_old_card_is_refused(orders, runs, cast):
    run = orders.start(order(budget={"maxSteps": 9, "maxWallClockMs": 60_000}))
    old = orders.card()
    assert orders.resubmit(run).status_code == 201
    assert "corrected" in runs.answer(old, "yes").json()["detail"]
    assert runs.cards(status="cancelled")[0]["corrected"]
    assert (runs.get(run)["status"], runs.get(run)["sentBack"]) == ("cancelled", None)
    orders.approve()
    assert changes(orders.card(cast.second_reviewer)) == {"$.quantity": (5, 3)}  # it had no card before


@pytest.mark.parametrize("fate", ["paying", "paid", "withdrawn", "failed"])
def test_a_request_that_is_past_its_cards_cannot_be_corrected(orders, runs, cast, fate):
    run = orders.start(flow("f", ask(timeoutMs=1, sendBack=True)) if fate == "failed" else None)
    if fate == "withdrawn":
        orders.member.post(f"runs/{run}/withdraw/")
    elif fate == "failed":
        runs.later(1)
    else:
        orders.approve()
        orders.approve(cast.second_reviewer)
        if fate == "paid":
            runs.reply(*runs.work())
    assert orders.resubmit(run).status_code == 409


def test_a_correction_that_is_refused_changes_nothing(orders, runs):
    run, other = orders.start(), orders.start("order", reference="B-2")
    unfit = orders.resubmit(run, quantity="many")
    assert (unfit.status_code, unfit.json()["faults"][0]["at"]) == (422, "/quantity")
    repeat = orders.resubmit(run, reference="b-2")
    assert (repeat.status_code, repeat.json()["runId"]) == (409, other)
    assert runs.author.post(f"runs/{run}/resubmit/", {"input": {}}).status_code == 403
    assert (runs.get(run)["status"], runs.get(run)["continuedAs"], len(runs.cards())) == ("waiting", None, 2)


def test_a_sent_back_request_keeps_its_unique_values_until_it_is_corrected(orders):
    run = orders.start()
    orders.send_back()
    given = {"input": {"reference": "A-1", "quantity": 1}}
    assert orders.member.post("flows/order/runs/", given).status_code == 409
    orders.resubmit(run, reference="A-2")
    assert orders.member.post("flows/order/runs/", given).json()["number"] == 2


def test_a_lost_reply_is_answered_with_the_same_run_and_a_stale_page_is_told_of_a_sending_back(orders):
    run = orders.start()
    orders.send_back()
    stale = {"input": {"reference": "A-1", "quantity": 3}, "ifStatus": "waiting"}
    assert "was sent back" in orders.member.post(f"runs/{run}/resubmit/", stale).json()["detail"]
    first, second = (orders.resubmit(run, {"Idempotency-Key": "k"}) for _ in range(2))
    assert (second.status_code, second.json()["id"]) == (201, first.json()["id"])


def test_a_resubmission_runs_the_published_version(orders, runs):
    run = orders.start()
    orders.send_back()
    save(runs.author, order(input=[*FIELDS, {"name": "why", "type": "text"}]), publish=True)
    assert orders.resubmit(run).status_code == 422
    assert orders.resubmit(run, why="Broken").json()["flowVersion"] == 2


def test_a_card_compares_with_what_its_step_last_showed_even_after_a_retry(orders, runs, cast):
    definition = order()
    definition["steps"][0]["timeoutMs"] = 1000
    run = orders.start(definition)
    orders.approve()
    orders.send_back(person=cast.second_reviewer)
    run = orders.resubmit(run, quantity=4).json()["id"]
    runs.later(1000)
    run = runs.author.post(f"runs/{run}/retry/", {}).json()["id"]
    assert changes(orders.card()) == {"$.quantity": (5, 4)}
    orders.send_back()
    orders.resubmit(run, quantity=4, reference="A-2")
    assert changes(orders.card()) == {"$.reference": ("A-1", "A-2")}
    orders.approve()
    assert changes(orders.card(cast.second_reviewer))["$.quantity"] == (5, 4)


def test_in_a_for_each_and_a_called_flow_only_the_changed_items_card_is_marked(orders, runs):
    create(runs.author, flow("line", ask(reads=["$.n"], sendBack=True)), publish=True)
    check = {"name": "check", "kind": "subflow", "flowId": "line", "input": {"n": "{{$.item}}"}}
    each = {
        "name": "each",
        "kind": "map",
        "over": "$.all",
        "concurrency": 4,
        "steps": [check],
        "start": "check",
    }
    run = orders.start(flow("f", each), all=[1, 2, 3, 4])
    orders.send_back(card=runs.cards()[0])
    orders.resubmit(run, all=[2, 9, 4, 3])
    assert [changes(card) for card in runs.cards()] == [{}, {"$.n": (1, 9)}, {}, {}]


def test_a_run_that_a_trigger_started_has_nobody_to_go_back_to(orders, runs, api):
    runs.publish(flow("f", approval("manager", "reviewer", reads=[])))
    hook = runs.author.post("flows/f/triggers/", {"kind": "webhook"}).json()["url"]
    api(None).post(hook.partition("/api/v1/")[2], {})
    assert (orders.card()["sendBack"], orders.send_back().status_code) == (False, 409)


def test_after_a_restore_a_resubmission_asks_before_it_pays_again(orders, runs, cast):
    run = orders.start()
    orders.send_back()
    prevent_repeats(now(), [], ask_first=True)
    again = orders.resubmit(run).json()["id"]
    orders.approve()
    orders.approve(cast.second_reviewer)
    assert runs.work() == []
    assert [call["held"] for call in runs.get(again)["inDoubt"]] == [True]


def test_a_sent_back_run_is_kept_as_a_test_and_replayed(orders, runs):
    run = orders.start()
    runs.later(1000)
    orders.send_back()
    scenario = runs.author.get(f"runs/{run}/scenario/").json()
    assert (scenario["outcomes"], scenario["expect"]["status"]) == (
        {"manager": [{"sendBack": "Too many."}]},
        "cancelled",
    )
    assert runs.author.post("flows/order/tests/", scenario | {"name": "Sent back"}).status_code == 201
    without = order()
    without["steps"][0]["sendBack"] = False
    save(runs.author, without)
    replays = [runs.author.post("flows/order/replay/", {"version": n}).json() for n in (1, 2)]
    assert [replay["runs"][0]["verdict"] for replay in replays] == ["same", "different"]


def test_the_requester_is_mailed_the_reason(orders, mailbox):
    run = orders.start()
    orders.send_back()
    (mail,) = mailbox.deliver()
    assert (mail.recipients, mail["Subject"]) == (["member@example.com"], "Sent back to you: Order 1")
    assert f"/requests/{run}/" in mail.get_content()
    assert "> Too many." in mail.get_content()
