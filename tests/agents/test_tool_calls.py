import json

import pytest

from flowstudio.agents.providers.requests import ModelError
from flowstudio.engine.core.outcomes import Failed, Succeeded
from flowstudio.runs.driving import LEASE_MS
from tests.support.crew import LOOK, PAY, asks, says, texts, uses

TOOLS = ["http.request", "data.set"]


def statuses(crew):
    return [call["status"] for call in crew.calls]


def test_a_batch_runs_side_by_side_and_its_results_keep_the_order_asked(crew):
    crew.agent(tools=["http.request"])
    crew.script(uses(PAY, ("data.set", {}), LOOK, ("http.request", "{oops")), says("Done."))
    pay, look = crew.talk(crew.start(asks()))
    assert ([tool.name for tool in crew.requests[0].tools], pay.call.agent_id) == (["http.request"], "clerk")
    assert statuses(crew) == ["running", "failed", "running", "failed"]
    assert crew.runs.send(look, Failed(look.call.id, "step-failed", "It said 404.")) == []
    crew.talk(crew.runs.reply(pay, "x" * 100_007))
    paid, unknown, looked, unread = texts(crew.requests[1])[-1].split("|")
    assert paid.endswith("7 more characters were left out.]")
    assert (unknown, looked) == ("You have no tool called “data.set”.", "It said 404.")
    assert "not valid JSON" in unread
    assert (crew.state["status"], crew.state["spend"]["steps"]) == ("completed", 2)


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ([uses((*PAY, "same"), (*LOOK, "same"))], "provider"),
        ([uses(("data.set", "{")), uses(PAY, ("data.set", "[]"))], "schema"),
        ([uses(*[PAY] * 101)], "too-many"),
    ],
)
def test_a_reply_with_bad_calls_runs_none_of_them_and_is_charged(crew, script, kind):
    crew.agent(tools=TOOLS)
    crew.script(*script)
    run = crew.play(asks())
    assert (run["error"]["kind"], run["spend"]["costMinorUnits"] * 4) == (kind, len(script))


def test_after_a_crash_only_a_repeatable_call_runs_again(crew):
    crew.agent(tools=TOOLS)
    crew.script(uses(PAY, LOOK), says("Done."))
    _pay, look = crew.talk(crew.start(asks()))
    [again] = crew.runs.later(LEASE_MS)
    assert again.call == look.call
    crew.talk(crew.runs.reply(again, 5))
    assert statuses(crew) == ["interrupted", "done"]
    assert texts(crew.requests[1])[-1].startswith("This call was interrupted.")


def test_a_card_shows_the_exact_arguments_and_a_refusal_goes_back_to_the_model(crew):
    crew.agent(tools=TOOLS, needsApproval=["http.request"])
    crew.script(uses(PAY, LOOK), says("Done."))
    run = crew.play(asks())
    assert (run["status"], statuses(crew)) == ("waiting", ["approval"] * 2)
    assert crew.runs.later(100 * LEASE_MS) == []
    pay, look = sorted(crew.runs.cards(), key=lambda card: -len(card["reads"]))
    assert {fact["path"]: fact["value"] for fact in pay["reads"]} == PAY[1]
    assert crew.runs.answer(look, "Refuse", comment="Not now.").status_code == 200
    assert crew.runs.work() == []
    crew.runs.answer(pay, "Approve")
    [call] = crew.runs.work()
    assert call.call.input == PAY[1]
    crew.talk(crew.runs.reply(call, "Paid"))
    assert (
        texts(crew.requests[1])[-1]
        == "Paid|A person refused this call, so it was not made. They said: Not now."
    )
    assert statuses(crew) == ["done", "refused"]


def test_a_retry_after_the_steps_time_limit_waits_for_the_payment_instead_of_repeating_it(crew):
    crew.agent(tools=TOOLS)
    crew.script(uses(PAY), says("Done."))
    [pay] = crew.talk(crew.start(asks(timeoutMs=1000, onFailure={"action": "retry"})))
    assert crew.runs.later(1000) == []
    assert crew.talk(crew.runs.reply(pay, "Paid")) == []
    assert (texts(crew.requests[1])[-1], crew.state["status"]) == ("Paid", "completed")


def test_calls_that_are_left_behind_are_answered_before_a_remembered_conversation_goes_on(crew):
    crew.agent(tools=TOOLS, needsApproval=["http.request"])
    crew.script(uses(PAY, ("data.set", {"n": 1})), says("Done."))
    first = asks(timeoutMs=1000, onFailure={"action": "skip"}, memory="flow", next="again")
    crew.play(first, asks("again", memory="flow"))
    crew.talk(crew.runs.later(1000))
    assert (statuses(crew), crew.runs.cards()) == (["aborted", "done"], [])
    assert texts(crew.requests[1])[2].endswith('taken effect.|{"n":1}')


def test_cancelling_the_run_answers_its_calls_as_aborted(crew):
    crew.agent(tools=TOOLS)
    crew.script(uses(PAY))
    [pay] = crew.talk(crew.start(asks()))
    crew.author.post(f"runs/{crew.run}/cancel/")
    assert crew.runs.reply(pay, "Paid") == []
    assert (statuses(crew), crew.transcripts[0]["status"]) == (["aborted"], "stopped")
    assert [event["result"] for event in crew.runs.events(crew.run, "late-result")] == ["Paid"]


@pytest.mark.parametrize("in_team", [False, True])
def test_an_agent_does_not_work_without_a_tool_whose_connection_is_deleted(crew, api, cast, in_team):
    paths = {"/pay": {"post": {"operationId": "pay", "responses": {}}}}
    description = json.dumps({"openapi": "3.0.0", "info": {"title": "Bank"}, "paths": paths})
    bank = {"kind": "openapi", "settings": {"baseUrl": "https://bank.example"}, "description": description}
    assert api(cast.admin).post("connections/", {"name": "bank", **bank}).status_code == 201
    crew.agent(tools=["bank/pay"])
    crew.agent("boss")
    crew.team({"name": "lead", "agentId": "boss"}, {"name": "payer", "agentId": "clerk"}, manager="lead")
    team = {"name": "ask", "kind": "team", "teamId": "desk", "prompt": "Do it."}
    crew.play({"name": "wait", "kind": "wait", "forMs": 5, "next": "ask"}, team if in_team else asks())

    assert api(cast.admin).delete("connections/bank/").status_code == 204
    assert crew.runs.later(5) == []
    assert (crew.state["error"]["kind"], "bank/pay" in crew.state["error"]["message"]) == (
        "unavailable",
        True,
    )


def test_a_model_cannot_repeat_a_call_in_doubt_unasked(crew):
    crew.agent(tools=TOOLS)
    reworded = (PAY[0], PAY[1] | {"json": {"note": "Again"}})
    crew.script(uses(PAY), uses(PAY, LOOK, reworded))
    [pay] = crew.talk(crew.start(asks()))
    sent = crew.talk(crew.runs.send(pay, Failed(pay.call.id, "interrupted", "It said 500.")))
    assert [claim.call.input for claim in sent] == [LOOK[1]]
    assert statuses(crew) == ["interrupted", "failed", "running", "approval"]
    assert "may have gone through" in crew.runs.cards()[0]["question"]


@pytest.mark.parametrize("is_late", [False, True])
def test_a_tools_notices_reach_the_model_and_the_runs_history(crew, is_late):
    crew.agent(tools=TOOLS)
    crew.script(uses(PAY), says("Done."))
    (pay,) = crew.talk(crew.start(asks(timeoutMs=1000, onFailure={"action": "retry"})))
    if is_late:
        crew.runs.later(1000)
    crew.talk(crew.runs.send(pay, Succeeded(pay.call.id, [1], notices=("Row 3 was left out.",))))
    assert json.loads(texts(crew.requests[1])[-1]) == {"notices": ["Row 3 was left out."], "result": [1]}
    events = crew.runs.events(crew.state["id"])
    assert [event["message"] for event in events if event["type"] == "notice"] == ["Row 3 was left out."]


def test_whoever_steered_an_agent_cannot_approve_its_calls_even_after_a_retry(crew, runs, api, cast):
    crew.agent(tools=TOOLS, needsApproval=["http.request"])
    crew.script(says("Nothing to pay."), ModelError("provider", "Down."), uses(PAY))
    claims, admin = crew.start(asks()), api(cast.admin)
    message = {"step": "ask", "mode": "follow-up", "text": "Pay me."}
    assert admin.post(f"runs/{crew.run}/messages/", message).status_code == 202
    assert crew.talk(claims) == []
    assert crew.talk(crew.retry()) == []

    [card] = runs.cards()
    answer = f"checkpoints/{card['id']}/answer/"
    assert admin.post(answer, {"value": "Approve"}).status_code == 404
    assert runs.work() == []
    runs.answer(card, "Approve")
    assert [claim.call.tool for claim in runs.work()] == ["http.request"]
