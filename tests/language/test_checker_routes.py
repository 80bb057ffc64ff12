import pytest

from tests.support.definitions import (
    agent,
    ask,
    branch,
    call,
    codes,
    done,
    each,
    faults,
    flow,
    loop,
    messages,
    report,
    says,
    together,
    tool,
    where,
)

DAY = 86_400_000


def wait(name, days):
    return {"name": name, "kind": "wait", "forMs": days * DAY}


@pytest.mark.parametrize(
    ("cases", "covered"),
    [
        ([where("kind", "equals", "travel"), where("$.kind", "equals", "meals")], True),
        ([{"any": [where("kind", "equals", "travel"), where("kind", "equals", "meals")]}], True),
        ([where("rush", "equals", True), where("rush", "equals", False)], True),
        ([where("who", "equals", "Al"), where("who", "not-equals", "Al")], True),
        ([where("tip", "exists"), where("tip", "absent")], True),
        ([where("amount", operator, 5) for operator in ("greater-than", "less-than", "equals")], True),
        ([where("amount", operator, 5) for operator in ("greater-than", "less-than")], False),
        ([where("kind", "equals", "travel"), where("rush", "equals", True)], False),
        ([where("kind", "equals", "travel"), where("kind", "equals", "meals", when="Sure?")], False),
        ([], False),
    ],
)
def test_a_branch_needs_an_otherwise_unless_its_cases_leave_nothing_out(cases, covered):
    found = codes(flow(branch("b", *cases, otherwise=None, agentId="writer"), done()))
    assert ("no-otherwise" not in found) == covered


def test_an_answer_that_may_be_declined_needs_a_case_of_its_own():
    asked = ask("c", options=["yes"], enough="Enough", assignTo="a")
    yes = where("a", "equals", "yes")
    assert codes(flow(asked, branch("b", yes, otherwise=None), done())) == ["no-otherwise"]
    assert codes(flow(asked, branch("b", yes, where("a", "absent"), otherwise=None), done())) == []


def test_a_cycle_is_endless_only_with_no_way_out():
    assert messages(flow(ask("a"), ask("b"), ask("c", next="b"))) == [
        "“B” and “C” lead only to each other, so the run has no way out."
    ]
    assert codes(flow(loop("l", ask("c", next="c")))) == ["endless"]
    assert codes(flow(ask("c", next="c", onFailure={"action": "skip", "next": "end"}), done())) == []
    assert codes(flow(ask("c"), branch("b", where("rush", "equals", True, next="c")), done())) == []


def test_the_shortest_route_counts_bodies_and_called_flows_but_not_the_finish():
    child = flow(ask("x"), ask("y"), id="child", input=None)
    steps = each("m", ask("c"), over=[1, 2]), call("s", "child"), each("n", ask("d")), done()
    assert codes(flow(*steps, budget={"maxSteps": 7}), child) == []
    assert faults(flow(*steps, budget={"maxSteps": 6}), child) == [("over-budget", "/budget/maxSteps")]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (together("p", ask("a", detailsTo="x"), loop("l", ask("b", assignTo="x"))), ["conflict"]),
        (together("p", ask("a", assignTo="x"), each("m", ask("b", assignTo="x"))), []),
        (together("p", agent("a", memory="flow"), agent("b", memory="flow")), ["conflict"]),
        (together("p", agent("a", memory="flow"), agent("b", memory="flow", agentId="editor")), []),
        (each("m", agent("a", memory="flow"), concurrency=2), ["conflict"]),
        (each("m", agent("a", memory="flow")), []),
        (each("m", agent("a", memory="m", verdict="m"), concurrency=2, ledger=True), []),
        (
            loop("l", together("p", agent("a", verdict="l"), agent("b", verdict="l")), ledger=True),
            ["conflict"],
        ),
        (loop("l", each("m", agent("a", verdict="l"), concurrency=2), ledger=True), ["conflict"]),
    ],
)
def test_work_side_by_side_shares_nothing(step, expected):
    assert codes(flow(step)) == expected


@pytest.mark.parametrize(
    ("step", "code", "at"),
    [
        (agent("a", agentId="wrter"), "unknown-agent", "/agentId"),
        (agent("a", agentId=None, agentFrom="who", among=["writer", "x"]), "unknown-agent", "/among/1"),
        ({"name": "t", "kind": "team", "teamId": "desk", "prompt": ""}, "unknown-team", "/teamId"),
        (call("c", "nowhere"), "unknown-flow", "/flowId"),
        (agent("a", memory="gone"), "unknown-step", "/memory"),
        (agent("a", memory="end"), "invalid", "/memory"),
        (loop("l", agent("a", verdict="l")), "invalid", "/steps/0/verdict"),
        (ask("c", excludeAnswerersOf=["end"]), "invalid", "/excludeAnswerersOf/0"),
    ],
)
def test_what_a_step_names_must_be_there(step, code, at):
    assert faults(flow(step, done())) == [(code, "/steps/0" + at)]


def test_an_error_in_any_flow_that_it_can_reach_stops_a_flow():
    middle = flow(call("on", "last"), id="middle", input=None)
    last = flow(call("back", "middle"), says("{{x}}"), id="last", name="Last", input=[])
    assert messages(flow(call("c", "middle")), middle, last) == [
        "“C” needs the flow “Last”, which cannot run: "
        "“Finish” uses “X”, but the form has no such field and no step sets it."
    ]


def test_a_flow_may_call_itself_before_it_is_published():
    checked = report(flow(ask("c"), call("again", "f"), input=None))
    assert checked.flow.called["f"] is checked.flow
    assert checked.bounds.steps is None


@pytest.mark.parametrize(
    ("steps", "worst"),
    [
        ([branch("b", where("rush", "equals", True)), ask("c", timeoutMs=DAY), done()], (2, 0, 1, DAY)),
        ([agent("a", onFailure={"action": "retry", "backoffMs": 10})], (3, 3, 0, 30)),
        ([each("m", ask("c"), wait("w", 1))], (2001, 0, 1000, None)),
        ([each("m", wait("w", 1), over=[1, 2, 3], concurrency=2)], (4, 0, 0, 2 * DAY)),
        ([loop("l", together("p", wait("v", 1), wait("w", 2)))], (10, 0, 0, 6 * DAY)),
        ([ask("c", options=["a", "b", "c"], quorum=3)], (1, 0, 7, None)),
        ([wait("w", 0), branch("b", where("rush", "equals", True, next="w")), done()], (None, 0, 0, 0)),
        ([call("c", "child")], (5, 0, None, None)),
    ],
)
def test_the_worst_case_goes_past_the_flows_own_limit(steps, worst):
    child = flow(ask("again", next="again"), id="child", input=None, budget={"maxSteps": 4})
    assert tuple(dict(report(flow(*steps, budget={"maxSteps": 1}), child).bounds).values()) == worst


def in_reach(reach, masks):
    sure, maybe = int(masks.sure, 16), int(masks.maybe, 16)
    assert not sure & maybe
    return {
        value.path + "?" * (maybe >> n & 1): value.type.type
        for n, value in enumerate(reach.values)
        if (sure | maybe) >> n & 1 and value.path != "$run"
    }


def test_each_step_has_the_values_in_reach_with_their_types_there():
    definition = flow(
        ask("maybe", skipIf=where("$run.id", "absent"), assignTo="a"),
        each("numbers", ask("number"), over=[1]),
        each("texts", ask("text"), over=["x"]),
        loop("half filled", tool("set", {"n": 1}, assignTo="b"), until=None),
        done(),
        done("unlinked"),
        input=[],
    )
    reach = report(definition).reach
    assert in_reach(reach, reach.steps["maybe"]) == {}
    assert in_reach(reach, reach.steps["number"]) == {"$.a?": "text", "$.item": "number"}
    assert in_reach(reach, reach.steps["text"]) == {"$.a?": "text", "$.item": "text"}
    assert in_reach(reach, reach.steps["set"]) == {"$.a?": "text", "$.b?": "object"}
    assert in_reach(reach, reach.after["half filled"]) == {"$.a?": "text", "$.b": "object"}
    assert {"$.a?", "$.b?"} <= in_reach(reach, reach.steps["unlinked"]).keys()


def test_a_value_in_reach_has_its_label_its_setter_and_its_options():
    reach = report(flow(ask("c", options=["yes"], assignTo="a"), done())).reach
    values = {value["path"]: value for value in reach.model_dump()["values"]}
    money, choice = {"type": "number", "currency": "EUR"}, {"type": "choice", "options": ["yes"]}
    assert values["$.amount"] == {
        "path": "$.amount",
        "name": "amount",
        "label": "Amount",
        "from": None,
        "type": money,
    }
    assert values["$.a"] == {"path": "$.a", "name": "a", "label": "Answer to C", "from": "c", "type": choice}


def test_a_group_in_reach_says_whether_it_may_have_other_parts():
    steps = [tool("none", {}, assignTo="a"), tool("all", "{{$}}", assignTo="b"), done()]
    values = report(flow(*steps)).reach.model_dump()["values"]
    assert [value["type"].get("open") for value in values if value["from"]] == [None, True]
