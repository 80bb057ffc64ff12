"""Cost ceilings hold however many calls would run side by side."""

from decimal import Decimal

import pytest

from flowstudio.agents.providers import pricing
from flowstudio.agents.providers.requests import ModelError, Usage
from flowstudio.language.agents import Prices
from tests.support.crew import asks, says, uses
from tests.support.definitions import an_agent, body, call, each, together
from tests.support.flows import flow

PRICES = {"inputPerMillion": 1_000_000, "outputPerMillion": 1_000_000}
FREE = {"inputPerMillion": 0, "outputPerMillion": 0}
TEAM_STEP = {"name": "ask", "kind": "team", "teamId": "desk", "prompt": "The brief."}


def costing(tokens):
    return pricing.priced(
        Usage(tokens, 0), "m", "", Prices(inputPerMillion=1_000_000, outputPerMillion=1_000_000), None
    )


def ceiling(amount):
    return {"maxSteps": 500, "maxCostMinorUnits": amount}


def fan_out(*steps, count=50, **more):
    return each("each", *steps, over=list(range(count)), concurrency=count, **more)


def in_rounds(crew, claims):
    """Performs all that is in flight before it gives any reply, and tells how many that was each time."""
    widths = []
    while claims:
        widths.append(len(claims))
        replies = [(claim, crew.perform(claim)) for claim in claims]
        claims = [later for claim, reply in replies for later in crew.runs.send(claim, reply)]
    return widths


def spent(crew):
    return crew.state["spend"]["costMinorUnits"]


QUESTION = {"name": "if", "kind": "branch", "agentId": "clerk", "cases": [{"when": "Is it?", "next": "end"}]}


@pytest.mark.parametrize(
    "step",
    [
        fan_out(asks()),
        fan_out(call("call", "inner")),
        fan_out(QUESTION, {"name": "end", "kind": "done"}),
        together("all", *(asks(f"ask{number}") for number in range(10))),
    ],
)
def test_calls_side_by_side_stop_at_the_ceiling(crew, step):
    crew.agent(prices=PRICES)
    crew.runs.publish(flow("inner", asks()))
    crew.answer = lambda _: says({"answer": True}, costing(100))
    in_rounds(crew, crew.start(step, budget=ceiling(200)))
    assert (crew.state["error"]["kind"], spent(crew), len(crew.requests)) == ("budget-cost", 200, 2)


def test_a_cheap_or_refused_first_call_does_not_let_dear_ones_through(crew):
    crew.agent(prices=PRICES)
    crew.script(ModelError("provider", "Down."), says("Ok.", costing(1)), *[says("Ok.", costing(100))] * 48)
    in_rounds(crew, crew.start(fan_out(asks()), budget=ceiling(200)))
    assert spent(crew) == 201


@pytest.mark.parametrize(("team", "whole", "kind"), [(200, None, "child"), (9999, 200, "budget-cost")])
def test_a_manager_who_delegates_ten_at_once_is_held_by_every_ceiling(crew, team, whole, kind):
    crew.agent(prices=PRICES)
    members = [{"name": name, "agentId": "clerk"} for name in ("boss", "ada")]
    crew.team(*members, manager="boss", budget=ceiling(team))
    crew.script(uses(*[("delegate", {"member": "ada", "task": "Go."})] * 10, usage=costing(1)))
    crew.script(*[says("Done.", costing(100))] * 11)
    in_rounds(crew, crew.start(TEAM_STEP, budget=ceiling(whole)))
    assert (crew.state["error"]["kind"], spent(crew)) == (kind, 201)


def test_a_called_flows_ceiling_holds_only_its_own_calls(crew):
    crew.agent(prices=PRICES)
    crew.runs.publish(flow("inner", fan_out(asks(), count=5), budget=ceiling(200)))
    crew.answer = lambda _: says("Ok.", costing(100))
    step = fan_out(call("call", "inner"), count=3)
    assert in_rounds(crew, crew.start(step, budget=ceiling(None))) == [3, 3]
    assert (crew.state["error"]["kind"], spent(crew)) == ("child", 600)


@pytest.mark.parametrize(
    ("keys", "limit", "widths"),
    [({"prices": FREE}, 1, [6]), ({"prices": PRICES}, 10**8, [6]), ({"model": "gpt-4o"}, 10**8, [1, 5])],
)
def test_calls_still_run_side_by_side_where_there_is_room(crew, keys, limit, widths):
    crew.agent(**keys)
    crew.answer = lambda _: says("Ok.", Usage(cost=Decimal("0.01")))
    assert in_rounds(crew, crew.start(fan_out(asks(), count=6), budget=ceiling(limit))) == widths
    assert crew.state["status"] == "completed"


def test_a_retry_goes_on_with_the_calls_that_were_queued(crew):
    crew.agent(prices=PRICES)
    crew.answer = lambda _: says("Ok.", costing(100))
    in_rounds(crew, crew.start(fan_out(asks(), count=4), budget=ceiling(200)))
    assert in_rounds(crew, crew.retry()) == [1, 1]
    assert (crew.state["status"], len(crew.requests)) == ("completed", 4)


def test_a_stopped_call_keeps_its_reservation_until_it_replies(crew):
    crew.agent(prices=PRICES)
    crew.answer = lambda _: says("Ok.", costing(300))
    first = asks("first", timeoutMs=1000, onFailure={"action": "skip"})
    [claim] = crew.start(*body(first, asks())["steps"], budget=ceiling(200))
    reply = crew.perform(claim)
    assert crew.runs.later(1000) == []
    assert crew.runs.send(claim, reply) == []
    assert (crew.state["error"]["kind"], spent(crew)) == ("budget-cost", 300)


def publishing(crew, kind, definition):
    path = f"{kind}s/{definition['id']}/"
    if (known := crew.author.get(path)).status_code == 200:
        saved = {"definition": definition, "baseVersion": known.json()["newestVersion"]}
        version = crew.author.post(f"{path}versions/", saved).json()["version"]
    else:
        version = crew.author.post(f"{kind}s/", {"definition": definition}).json()["version"]
    reply = crew.author.post(f"{path}publish/", {"version": version})
    return reply.json()["faults"][0]["message"] if reply.status_code == 422 else reply.status_code


def test_a_ceiling_over_a_model_with_no_known_price_cannot_be_published(crew):
    crew.agent()
    team = {"id": "desk", "name": "Desk", "process": "sequential", "budget": ceiling(5)}
    team["members"] = [{"name": "ada", "agentId": "clerk"}]
    assert "cost limit of this team" in publishing(crew, "team", team)
    assert publishing(crew, "team", team | {"budget": ceiling(None)}) == 200
    crew.runs.publish(flow("inner", TEAM_STEP))
    for step in (asks(), TEAM_STEP, call("call", "inner")):
        assert "“m” is not known" in publishing(crew, "flow", flow("job", step, budget=ceiling(5)))
    for keys in ({"prices": FREE}, {"model": "gpt-4o"}):
        assert publishing(crew, "agent", an_agent("clerk", **keys)) == 200
        assert publishing(crew, "flow", flow("job", asks(), budget=ceiling(5))) == 200


def test_nor_can_such_a_model_be_slipped_under_a_published_ceiling(crew):
    crew.agent(prices=PRICES)
    crew.agent("stranger")
    crew.runs.publish(flow("inner", asks()))
    crew.start(call("call", "inner"), budget=ceiling(5))
    assert "of the flow “Job”" in publishing(crew, "agent", an_agent("clerk"))
    assert "of the flow “Job”" in publishing(crew, "flow", flow("inner", asks(agent="stranger")))
    assert crew.send("steer", "Think.", model="unheard-of").status_code == 422
    assert crew.send("steer", "Think.", model="gpt-4o").status_code == 202


@pytest.mark.parametrize("limit", [200, 10**8])
def test_a_replay_repeats_a_run_under_a_ceiling(crew, limit):
    crew.agent(prices=PRICES)
    crew.answer = lambda _: says("Ok.", costing(100))
    in_rounds(crew, crew.start(fan_out(asks(), count=5), budget=ceiling(limit)))
    assert crew.author.post("flows/job/replay/", {"version": 1}).json()["same"] == 1


def test_a_cancel_sends_none_of_the_queued_calls(crew):
    crew.agent(prices=PRICES)
    crew.answer = lambda _: says("Ok.", costing(100))
    [claim] = crew.start(fan_out(asks(), count=5), budget=ceiling(200))
    reply = crew.perform(claim)
    assert crew.author.post(f"runs/{crew.run}/cancel/").status_code == 200
    assert (crew.runs.send(claim, reply), crew.state["status"], spent(crew)) == ([], "cancelled", 100)
