from decimal import Decimal

from flowstudio.engine.core.outcomes import Failed
from flowstudio.oversight import reported_calls
from flowstudio.tools.registry import signatures
from tests.support.crew import LOOK, PAY, asks, says, uses
from tests.support.flows import caller, flow
from tests.support.runs import tool

PAID = {"status": 201, "body": {"reference": "PAY-77"}}


def report(runs, run):
    return runs.api(runs.cast.auditor).get(f"runs/{run}/report/").json()


def told(runs, run, *keys):
    return [tuple(call[key] for key in keys) for call in report(runs, run)["calls"]]


def test_each_attempt_at_a_payment_is_reported_and_no_read_until_the_run_is_erased(runs, erase):
    look = tool("look", input={"method": "GET"}, next="pay")
    pay = tool("pay", label="Pay", input={"json": {"sum": Decimal("12480.5")}}, onFailure={"action": "retry"})
    runs.publish(flow("inner", look, pay, name="Bank"))
    run = runs.start(caller("outer", "inner"))
    [first] = runs.reply(*runs.work(), {"status": 200})
    [second] = runs.send(first, Failed(first.call.id, "step-failed", "It said 503."))
    assert told(runs, run, "status", "error") == [("failed", "It said 503."), ("open", None)]
    runs.now += 1_000
    runs.reply(second, PAID)

    assert report(runs, run)["calls"][1] == {
        "rules": [],
        "runId": run,
        "label": "Bank: Pay",
        "outcome": "done",
        "description": "went through",
        "inDoubt": False,
        "held": False,
        "stopped": False,
        "enteredBy": None,
        "agent": None,
        "tool": "http.request",
        "connection": None,
        "key": second.call.key,
        "beganAt": "2027-01-15T08:00:00.000Z",
        "sent": {"url": "https://bank.example/pay", "method": "POST", "json": {"sum": Decimal("12480.5")}},
        "status": "done",
        "endedAt": "2027-01-15T08:00:01.000Z",
        "result": PAID,
        "error": None,
        "cut": False,
    }
    erase(run)
    assert report(runs, run)["calls"] == []


def test_a_payment_that_went_through_after_a_cancel_is_reported_as_done(runs):
    run = runs.start(flow("f", tool("pay")))
    [pay] = runs.work()
    runs.author.post(f"runs/{run}/cancel/")
    assert told(runs, run, "status") == [("stopped",)]
    runs.reply(pay, PAID)
    assert told(runs, run, "status", "result") == [("done", PAID)]


def test_an_agents_payment_is_reported_with_its_connection(crew):
    crew.agent(tools=["http.request"])
    sent = PAY[1] | {"connection": "bank"}
    crew.script(uses((PAY[0], sent), LOOK), says("Done."))
    pay, _look = crew.talk(crew.start(asks()))
    crew.runs.reply(pay, PAID)
    assert told(crew.runs, pay.caller.run_id, "agent", "connection", "sent", "result") == [
        ("Clerk", "bank", sent, PAID)
    ]


def test_a_plug_ins_call_is_reported_even_if_it_is_repeatable(runs, monkeypatch):
    monkeypatch.setitem(vars(signatures()["http.request"]), "is_plugin", True)
    assert told(runs, runs.start(flow("f", tool("look", input={"method": "GET"}))), "status") == [("open",)]


def test_the_report_says_what_its_limits_leave_out(runs, monkeypatch):
    monkeypatch.setattr(reported_calls, "MAX_REPORTED_CALLS", 1)
    run = runs.start(flow("f", tool("pay", input={"json": "x" * 6_000}, next="again"), tool("again")))
    runs.reply(*runs.work(), ["y" * 6_000])

    [(sent, result, cut)] = told(runs, run, "sent", "result", "cut")
    assert sent == {"url": "https://bank.example/pay", "method": "POST", "json": "x" * 1_666 + "…"}
    assert (len(result), cut, report(runs, run)["callsLeftOut"]) == (5_001, True, 1)


def test_a_secret_that_was_typed_into_a_step_or_given_in_a_reply_is_not_handed_on(runs):
    run = runs.start(
        flow("f", tool("pay", input={"headers": {"Authorization": "Bearer hush", "X-To": "ann"}}))
    )
    runs.reply(*runs.work(), {"body": {"access_token": "hush", "reference": "PAY-77"}})
    [(sent, result, cut)] = told(runs, run, "sent", "result", "cut")
    assert (sent["headers"]["X-To"], result["body"]["reference"], cut) == ("ann", "PAY-77", False)
    assert "hush" not in f"{sent}{result}"
