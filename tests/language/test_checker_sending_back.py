"""Where a card may send its request back."""

from dataclasses import replace

import pytest

from flowstudio.language.agents import Agent, Team
from flowstudio.language.checker import check
from tests.support.definitions import (
    agent,
    an_agent,
    ask,
    branch,
    call,
    catalog,
    done,
    each,
    flow,
    loop,
    together,
    tool,
    where,
)

CARD = ask("card", sendBack=True)
PAY = tool("pay", {"url": "https://bank.example", "method": "POST"}, "http.request")
LOOK = tool("look", {"url": "https://bank.example"}, "http.request")
MAIL = tool("mail", {"connection": "mail", "to": "a@example.com", "subject": "s", "body": "b"}, "email.send")
CHAT = tool("chat", {"connection": "chat", "text": "Hello"}, "chat.send")
RUSH = where("rush", "equals", True)
CALLED = [
    flow(PAY, id="pays", input=[]),
    flow(CARD, id="asks", input=[]),
    flow(call("on", "pays", {}), id="far", input=[]),
    flow(CARD, PAY, id="both", input=[]),
]


def refusals(*steps, tools=None):
    base = catalog(*CALLED)
    payer = Agent.model_validate(an_agent("payer", tools=["http.request"]))
    members = [{"name": "clerk", "agentId": "payer"} | ({} if tools is None else {"tools": tools})]
    team = {
        "id": "desk",
        "name": "Desk",
        "process": "sequential",
        "members": members,
        "budget": {"maxSteps": 5},
    }
    known = replace(base, agents={**base.agents, "payer": payer}, teams={"desk": Team.model_validate(team)})
    return [fault for fault in check(flow(*steps), known).faults if fault.code == "sent-back-after-change"]


TEAM = {"name": "team", "kind": "team", "teamId": "desk", "prompt": "Work."}
ALLOWED = {
    "a payment after it": [CARD, PAY],
    "reading, mail and chat before it": [LOOK, MAIL, CHAT, tool("set", {"a": 1}), agent("write"), CARD],
    "a payment on another route": [branch("b", RUSH | {"next": "card"}), PAY, done(), CARD],
    "a payment that nothing reaches": [LOOK | {"next": "card"}, PAY, CARD],
    "one round": [loop("once", CARD, PAY, max=1)],
    "cards for all items, and then payments": [each("ask", CARD), each("settle", PAY)],
    "a called flow that asks and then pays": [call("sub", "both", {})],
    "a card that cannot send back": [PAY, ask("plain")],
}
REFUSED = {
    "before": [PAY, CARD],
    "a method from a value": [tool("pay", PAY["input"] | {"method": "{{$.who}}"}, "http.request"), CARD],
    "on one of its routes": [branch("b", RUSH | {"next": "card"}), PAY, CARD],
    "on its failure": [PAY | {"next": "end", "onFailure": {"action": "skip", "next": "card"}}, CARD, done()],
    "round a cycle": [CARD, PAY, branch("b", RUSH | {"next": "card"}), done()],
    "beside": [together("both", CARD, PAY)],
    "in an earlier round": [loop("again", CARD, PAY)],
    "for an earlier item": [each("all", CARD, PAY)],
    "before its body": [PAY, each("all", together("both", CARD, LOOK))],
    "in an earlier body": [each("all", PAY), CARD],
    "two called flows down": [call("sub", "far", {}), CARD],
    "by an agent": [agent("work", agentId="payer"), CARD],
    "by a team": [TEAM, CARD],
}


@pytest.mark.parametrize("steps", ALLOWED.values(), ids=ALLOWED)
def test_it_may_where_nothing_can_have_changed(steps):
    assert refusals(*steps) == []


@pytest.mark.parametrize("steps", REFUSED.values(), ids=REFUSED)
def test_it_may_not_after_or_beside_a_change(steps):
    assert [(fault.step, fault.severity) for fault in refusals(*steps)] == [("card", "error")]


def test_the_error_names_the_change_and_what_to_do():
    (fault,) = refusals(PAY, CARD)
    assert (fault.at, fault.message) == (
        "/steps/1/sendBack",
        "“Card” can send the request back, but “Pay” may have changed something by then, and would do so "
        "again. Move “Pay” after it, or turn sending back off.",
    )


def test_a_called_flows_card_counts_where_it_is_called():
    assert [fault.at for fault in refusals(PAY, call("sub", "asks", {}))] == ["/steps/1/flowId"]
    assert [fault.step for fault in refusals(each("all", call("sub", "both", {})))] == ["sub"]


def test_a_team_counts_only_the_tools_that_its_members_may_use():
    assert refusals(TEAM, CARD, tools=[]) == []
