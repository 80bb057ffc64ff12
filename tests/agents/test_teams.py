from decimal import Decimal

import pytest

from flowstudio.agents.providers.requests import ModelError
from flowstudio.engine import Failed
from tests.support.crew import PAY, says, texts, uses
from tests.support.definitions import each

STEP = {"name": "ask", "kind": "team", "teamId": "desk", "prompt": "The brief.", "assignTo": "ask"}


def member(name, **keys):
    return {"name": name, "agentId": "clerk", "instructions": f"You are {name}.", **keys}


def to(name, task="A task."):
    return ("delegate", {"member": name, "task": task})


def spend(crew):
    listed = crew.author.get(f"runs/{crew.run}/transcripts/").json()["spend"]
    return {one["member"]: one["costMinorUnits"] for one in listed}


def test_each_member_gets_the_brief_and_the_last_result_and_a_retry_resumes_at_the_one_that_failed(crew):
    crew.agent()
    crew.team(member("ada"), member("bo"))
    crew.script(says("Draft."), ModelError("provider", "Down."), says("Final."))
    run = crew.play(STEP | {"onFailure": {"action": "retry"}})
    assert [one.instructions[-4:] for one in crew.requests] == ["ada.", " bo.", " bo."]
    assert texts(crew.requests[2]) == ["The brief.\n\n## The result of ada\n\nDraft."]
    assert (run["state"]["ask"], run["spend"]) == ("Final.", {"steps": 5, "costMinorUnits": Decimal("0.5")})
    assert run["pins"] == {"flows": {}, "teams": {"desk": 1}, "agents": {"clerk": 1}}


def test_a_manager_delegates_side_by_side_and_hears_of_a_failure(crew):
    crew.agent()
    crew.team(member("boss"), member("ada"), member("bo"), manager="boss")
    crew.script(uses(to("ada", "Count."), to("bo"), to("boss"), to("nobody")))
    crew.script(ModelError("provider", "Down."), says("Three."), says("It is three."))
    [claim] = crew.start(STEP)
    ada, bo = crew.turn(claim)
    assert crew.send("steer", "Be brief.").status_code == 202
    crew.talk([bo, ada])
    assert crew.requests[0].tools[0].input_schema["properties"]["member"]["enum"] == ["ada", "bo"]
    assert (texts(crew.requests[2]), crew.requests[2].tools) == (["Count."], [])
    refusal = "“member” must be one of these: ada, bo."
    assert texts(crew.requests[3])[-2:] == [f"Three.|Down.|{refusal}|{refusal}", "Be brief."]
    assert crew.state["state"]["ask"] == "It is three."
    assert spend(crew) == {"boss": Decimal("0.5"), "ada": Decimal("0.25"), "bo": 0}
    boss, *members = crew.transcripts
    assert [one["delegatedBy"] for one in members] == [boss["id"]] * 2


def test_tools_only_ever_narrow_and_delegation_has_a_depth(crew):
    crew.agent(tools=["http.request", "data.set", "delegate"])
    crew.agent("plain", tools=["data.set"])
    boss, ada = member("boss", tools=["data.set"]), member("ada")
    bo = member("bo", agentId="plain", tools=["http.request", "delegate"])
    crew.team(boss, ada, bo, member("cy"), member("di"), manager="boss", maxDelegationDepth=2)
    crew.script(
        uses(to("ada")), uses(PAY, to("bo"), to("cy")), says("Bo."), uses(to("di")), *[says("Done.")] * 3
    )
    assert crew.play(STEP)["status"] == "completed"
    offered = [[tool.name for tool in one.tools] for one in crew.requests[:4]]
    assert offered == [["data.set", "delegate"], ["data.set", "delegate"], [], ["data.set"]]
    assert "only 2 deep, and this would be deeper: boss → ada → cy" in texts(crew.requests[4])[-1]
    assert texts(crew.requests[5])[-1] == "You have no tool called “http.request”.|Bo.|Done."


@pytest.mark.parametrize(
    ("own", "team", "flow", "kind", "calls"),
    [
        (2, {"maxSteps": 9}, {}, "child", 2),
        (None, {"maxSteps": 3}, {}, "child", 3),
        (None, {"maxSteps": 9, "maxCostMinorUnits": 1}, {}, "child", 4),
        (None, {"maxSteps": 9}, {"budget": {"maxSteps": 3}}, "budget-steps", 2),
        (None, {"maxSteps": 9}, {"maxDepth": 0}, "depth", 0),
    ],
)
def test_the_smallest_budget_ends_a_team(crew, own, team, flow, kind, calls):
    crew.agent(model="gpt-4o", tools=["data.set"])
    crew.team(member("ada", maxSteps=own), budget=team)
    crew.answer = lambda _: uses(("data.set", {}))
    assert (crew.play(STEP, **flow)["error"]["kind"], len(crew.requests)) == (kind, calls)


def test_a_teams_deadline_closes_its_cards(crew):
    crew.agent(tools=["http.request"], needsApproval=["http.request"])
    crew.team(member("ada"), budget={"maxSteps": 9, "maxWallClockMs": 1000})
    crew.script(uses(PAY))
    crew.play(STEP)
    crew.runs.later(1000)
    assert (crew.state["error"]["message"], crew.runs.cards()) == ("The team ran past its time limit.", [])


@pytest.mark.parametrize("around", [False, True])
def test_stopping_a_member_stops_the_step_and_only_a_person_starts_it_again(crew, around):
    crew.agent(tools=["http.request"])
    crew.team(member("boss"), member("ada"), member("bo"), manager="boss")
    crew.script(uses(to("ada", "Pay."), to("bo", "Pay too.")), uses(PAY))
    retrying = {"onFailure": {"action": "retry"}}
    [claim] = crew.start(each("each", STEP, over=[1], **retrying) if around else STEP | retrying)
    ada, bo = crew.turn(claim)
    [payment] = crew.turn(bo)
    assert crew.send("stop", transcript=ada.call.transcript).status_code == 202
    assert crew.runs.send(ada, Failed(ada.call.id, "cancelled", "Stopped.")) == []
    assert crew.runs.reply(payment, "Paid") == []
    assert (crew.state["status"], len(crew.requests)) == ("failed", 2)
    assert "author stopped the agent." in crew.state["error"]["message"]
    assert [one["status"] for one in crew.transcripts] == ["stopped"] * 3

    crew.script(says("Done."), says("Done."), says("Both are done."))
    assert crew.talk(crew.retry()) == []
    assert (crew.state["status"], len(crew.transcripts)) == ("completed", 3)
    assert {texts(request)[-1] for request in crew.requests[2:]} == {"Pay.", "Paid", "Done.|Done."}
