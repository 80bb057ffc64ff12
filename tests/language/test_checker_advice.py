"""What is not filled in yet, and what is allowed but can hardly be meant."""

import pytest

from tests.support.definitions import (
    ask,
    branch,
    done,
    faults,
    flow,
    messages,
    report,
    says,
    together,
    tool,
    where,
)

SHOP = "https://shop.example"
AT_LEAST = {"any": [where("amount", operator) for operator in ("greater-than", "equals")]}


def mistakes(*steps):
    return [at.removeprefix("/steps/0") for code, at in faults(flow(*steps)) if code == "likely-mistake"]


@pytest.mark.parametrize(
    ("step", "places"),
    [
        ({"kind": "checkpoint"}, ["/question"]),
        ({"kind": "tool", "skipIf": {}}, ["/tool", "/skipIf"]),
        ({"kind": "subflow"}, ["/flowId"]),
        ({"kind": "agent"}, ["/agentId", "/prompt"]),
        ({"kind": "agent", "agentFrom": "$.who", "prompt": "Write."}, ["/among"]),
        ({"kind": "team"}, ["/teamId", "/prompt"]),
        ({"kind": "wait"}, ["/forMs"]),
        ({"kind": "map", "steps": [done("in")], "start": "in"}, ["/over"]),
        ({"kind": "loop", "steps": [done("in")], "start": "in"}, ["/max", "/until"]),
        (
            branch("s", {}, AT_LEAST, {"all": [where("tip", "exists"), {}]}),
            ["/cases/0", "/cases/1", "/cases/2/all/1"],
        ),
    ],
)
def test_each_gap_is_one_error_and_the_worst_case_is_still_known(step, places):
    definition = flow({"name": "s"} | step, done())
    assert faults(definition) == [("invalid", f"/steps/0{place}") for place in places]
    assert report(definition).bounds is not None
    assert report(definition).flow is None


def test_an_unfinished_step_still_gives_its_result_a_type():
    question = ask("c", None, options=["Pay"], assignTo="answer")
    assert messages(flow(question, says("{{answer.note}}"))) == [
        "“C”: Write the question.",
        "“Finish” uses “C › Note”, but “C” is a choice, which has no parts.",
    ]


@pytest.mark.parametrize(
    ("given", "places"),
    [
        ({"url": "/orders"}, ["/input/url"]),
        ({"url": "shop.example/{{$.who}}"}, ["/input/url"]),
        ({"url": "/orders", "connection": "shop"}, []),
        ({"url": " HTTPS://shop.example"}, []),
        ({"url": "{{$.who}}/orders"}, []),
        ({"url": SHOP, "json": {"item": "Desk"}}, ["/input/method"]),
        ({"url": SHOP, "json": [1], "method": "get"}, ["/input/method"]),
        ({"url": SHOP, "json": {}}, []),
        ({"url": SHOP, "json": {"item": "Desk"}, "method": "POST"}, []),
        ({"url": SHOP, "json": {"item": "Desk"}, "method": "{{$.who}}"}, []),
    ],
)
def test_a_web_call_needs_a_host_and_a_method_that_sends(given, places):
    assert mistakes(tool("t", given, "http.request")) == places


@pytest.mark.parametrize(
    ("deadline", "after_ms", "people", "places"),
    [
        (3, 3, {"users": ["ann"]}, ["/remindAfterMs", "/escalate/afterMs"]),
        (3, 2, {"users": ["ann"]}, []),
        (None, 5, {}, ["/escalate/assignees"]),
    ],
)
def test_a_reminder_and_more_people_must_come_before_the_deadline(deadline, after_ms, people, places):
    escalate = {"afterMs": after_ms, "assignees": people}
    assert mistakes(ask("c", timeoutMs=deadline, remindAfterMs=after_ms, escalate=escalate)) == places


def test_an_answer_inside_a_path_must_be_looked_at_before_the_flow_carries_on():
    paths = together("p", ask("c", options=["Approve", "Reject"], assignTo="answer"))
    assert mistakes(paths, tool("pay", {})) == ["/branches/0/steps/0"]
    assert mistakes(paths, branch("b", where("answer", "equals", "Reject")), tool("pay", {}), done()) == []
    assert mistakes(paths, done()) == []
