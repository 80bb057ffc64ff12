import pytest

from flowstudio.engine.core.outcomes import Elapsed, Failed, Succeeded
from flowstudio.runs.call_log import calls_of, warning_about
from flowstudio.runs.models import Run
from tests.support.crew import PAY, asks, says, uses
from tests.support.flows import flow
from tests.support.runs import ask, tool

PAID = {"status": 201, "body": {"reference": "PAY-77"}}
UNKNOWN = "sent, result unknown"
REPLIES = {
    "went through": lambda call: Succeeded(call, PAID),
    UNKNOWN: Elapsed,
    "failed": lambda call: Failed(call, "step-failed", "It said 402."),
}
pay = tool("pay", label="Pay")


def described(runs, run):
    """What the run page says, which the report must say too."""
    page = runs.author.get(f"runs/{run}/calls/").json()["results"]
    report = runs.author.get(f"runs/{run}/report/").json()["calls"]
    assert [call["description"] for call in report] == [call["description"] for call in page]
    return [call["description"] for call in page]


def warning(run):
    row = Run.objects.get(id=run)
    return warning_about(calls_of(row), row)


def side_by_side(*steps, **more):
    branches = [{"name": step["name"], "start": step["name"], "steps": [step]} for step in steps]
    return {"name": "both", "kind": "parallel", "branches": branches, **more}


@pytest.mark.parametrize("outcome", REPLIES)
@pytest.mark.parametrize("stop", ["cancel", "time limit", "failed sibling"])
def test_a_payment_that_is_stopped_in_flight_gets_its_true_outcome(runs, stop, outcome):
    other = ask(timeoutMs=1_000 if stop == "failed sibling" else 9_000)
    limit = {"timeoutMs": 1_000} if stop == "time limit" else {}
    run = runs.start(flow("f", side_by_side(pay, other, failFast=True, **limit)))
    [call] = runs.work()
    if stop == "cancel":
        runs.author.post(f"runs/{run}/cancel/")
    runs.later(1_000)
    assert runs.get(run)["finishedAt"]
    assert described(runs, run) == ["being sent"]
    assert warning(run) == "May have gone through: do not send again. “Pay”: being sent."

    runs.send(call, REPLIES[outcome](call.call.id))
    assert described(runs, run) == [outcome]


def test_a_cancelled_payment_is_unknown_if_the_server_dies_and_not_sent_if_it_never_left(runs):
    claimed = runs.start(flow("f", pay))
    runs.work()
    unclaimed = runs.start("f")
    for run in (claimed, unclaimed):
        runs.author.post(f"runs/{run}/cancel/")
    assert runs.later(60_000) == []
    assert (described(runs, claimed), described(runs, unclaimed)) == ([UNKNOWN], ["not sent"])
    assert warning(claimed) == f"May have gone through: do not send again. “Pay”: {UNKNOWN}."
    assert warning(unclaimed) is None


def test_a_payment_that_is_stopped_in_the_commit_that_opens_it_was_not_sent(runs):
    broken = {"name": "broken", "kind": "done", "requires": ["$.missing"]}
    run = runs.start(flow("f", side_by_side(pay, broken, failFast=True)))
    assert runs.work() == []
    assert described(runs, run) == ["not sent"]


def test_a_doubt_that_the_flow_goes_past_is_still_a_warning(runs):
    run = runs.start(flow("f", pay | {"onFailure": {"action": "skip"}}))
    [call] = runs.work()
    runs.send(call, Elapsed(call.call.id))
    assert runs.get(run)["status"] == "completed"
    assert warning(run).startswith("May have gone through")


def test_the_starter_of_a_withdrawn_request_learns_what_was_paid_and_none_of_its_data(runs, cast):
    run = runs.start(flow("f", pay | {"next": "ask"}, ask()), by=cast.member)
    runs.reply(*runs.work(), PAID)
    member = runs.api(cast.member)
    member.post(f"runs/{run}/withdraw/")
    seen = member.get(f"runs/{run}/calls/")
    assert [call["outcome"] for call in seen.json()["results"]] == ["done"]
    assert b"PAY-77" not in seen.content
    assert warning(run) == "“Pay”: went through."


def test_an_agents_payment_that_is_confirmed_after_a_cancel_went_through(crew):
    crew.agent(tools=["http.request"])
    crew.script(uses(PAY))
    [call] = crew.talk(crew.start(asks()))
    crew.author.post(f"runs/{crew.run}/cancel/")
    assert described(crew.runs, crew.run) == ["being sent"]
    crew.runs.reply(call, PAID)
    assert described(crew.runs, crew.run) == ["went through"]


def test_the_report_of_any_linked_run_has_the_approval_each_attempt_and_who_entered_the_result(runs, cast):
    first = runs.start(flow("f", ask(next="pay"), pay), {"amount": 900})
    runs.answer(*runs.cards(), "yes")
    linked = [first]
    for decision in ({"send": True}, {"result": PAID}):
        [call] = runs.work()
        runs.send(call, Elapsed(call.call.id))
        retry = runs.author.post(f"runs/{linked[-1]}/retry/", {"decisions": {call.call.id: decision}})
        linked.append(retry.json()["id"])

    name = cast.author.name
    for run in linked:
        assert described(runs, run) == [
            f"{UNKNOWN}; {name} chose to send it again",
            f"went through, according to {name}, who entered the result by hand",
        ]
        report = runs.author.get(f"runs/{run}/report/").json()
        assert [attempt["run"]["id"] for attempt in report["linkedRuns"]] == linked
        assert [card["card"]["answers"][0]["by"] for card in report["cards"]] == [cast.reviewer.name]
        assert (report["calls"][1]["enteredBy"], report["calls"][1]["result"]) == (name, PAID)
        assert (report["calls"][1]["sent"]["method"], report["firstInput"]) == ("POST", {"amount": 900})
        assert [record["action"] for record in report["records"]].count("run.retried") == 2


def test_a_restored_run_may_have_paid_even_if_it_never_reaches_its_payment(runs):
    run = runs.start(flow("f", ask(next="pay"), pay))
    Run.objects.update(doubted=True)
    runs.author.post(f"runs/{run}/cancel/")
    gap = runs.author.get(f"runs/{run}/calls/").json()["gap"]
    assert "restored from a backup" in gap
    assert runs.author.get(f"runs/{run}/report/").json()["callsGap"] == gap
    assert warning(run) == f"May have gone through: do not send again. {gap}"


def test_a_restored_agents_payment_is_not_called_sent_and_takes_the_entered_result(crew, cast):
    crew.agent(tools=["http.request"])
    crew.script(uses(PAY), says("Done."))
    asking = crew.start(asks())
    Run.objects.update(doubted=True)
    assert crew.talk(asking) == []
    assert described(crew.runs, crew.run) == ["may have been sent before the backup was restored"]

    [call] = crew.runs.get(crew.run)["inDoubt"]
    retry = crew.author.post(f"runs/{crew.run}/retry/", {"decisions": {call["id"]: {"result": PAID}}}).json()
    crew.talk(crew.runs.work())
    entered = f"went through, according to {cast.author.name}, who entered the result by hand"
    assert warning(retry["id"]) == f"“Ask”: {entered}."


def test_erasing_a_failed_run_does_not_make_its_payment_look_unsent(runs, erase):
    run = runs.start(flow("f", pay))
    [call] = runs.work()
    runs.send(call, Elapsed(call.call.id))
    erase(run)
    assert warning(run).startswith("May have gone through")
