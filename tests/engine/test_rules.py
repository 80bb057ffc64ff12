"""Rules that the shared scenarios leave untried."""

from decimal import Decimal

import pytest

from flowstudio.engine import simulate
from flowstudio.tools.registry import signatures
from tests.support.flows import caller, flow

NO = {"error": "No."}
OK = {"value": 1}
RETRY, SKIP = {"action": "retry"}, {"action": "skip"}


def run(definition, given=None, *called, **outcomes):
    flows = {one["id"]: one for one in called}
    scenario = {"flow": definition, "input": given or {}, "outcomes": outcomes, "flows": flows}
    simulation = simulate(scenario, signatures())
    assert simulation.result["status"] != "invalid", simulation.result
    return simulation.result | {"events": simulation.events}


def call(name, **more):
    return {"name": name, "kind": "tool", "tool": "bank.pay", "input": {}} | more


def keep(name, value, **more):
    return call(name, tool="data.set", input=value) | more


def body(*steps):
    return {"steps": [*steps], "start": steps[0]["name"]}


def loop(*steps, **more):
    never = {"path": "$.never", "operator": "exists"}
    return {"name": "loop", "kind": "loop", "until": never, "max": 3, **body(*steps)} | more


def asked(result):
    return [effect["step"] for effect in result["effects"]]


def decides(left, operator, right):
    case = {"path": "$.a", "operator": operator, "value": right, "next": "yes"}
    branch = {"name": "b", "kind": "branch", "cases": [case], "otherwise": "no"}
    ends = [{"name": name, "kind": "done", "outcome": name} for name in ("yes", "no")]
    result = run(flow("f", branch, *ends), {"a": left})
    return result["outcome"], [event["message"] for event in result["events"] if event["type"] == "notice"]


@pytest.mark.parametrize(
    ("left", "operator", "right"),
    [
        (0, "less-than", Decimal("0.5")),
        (10, "greater-than", 9),
        (Decimal("250.00"), "equals", 250),
        (9007199254740993, "greater-than", 9007199254740992),
        ("2026-01-01T00:30+01:00", "less-than", "2026-01-01"),
        ("2026-01-01T00:00:00.0002Z", "greater-than", "2026-01-01T00:00:00.0001Z"),
        ("costs 500.", "contains", Decimal("500.0")),
    ],
)
def test_comparisons_are_exact(left, operator, right):
    assert decides(left, operator, right) == ("yes", [])


@pytest.mark.parametrize("operator", ["equals", "greater-than"])
def test_a_number_against_text_is_never_an_unexplained_no(operator):
    notice = "“A” holds the text “42”, which cannot be compared with the number 42."
    assert decides("42", operator, 42) == ("no", [notice])


def test_looking_inside_a_number_is_never_an_unexplained_no():
    notice = "“A” holds the number 12345, and only text or a list contains something."
    assert decides(12345, "contains", "23") == ("no", [notice])


def test_each_pass_waits_for_all_its_branches():
    branches = [{"name": name, **body(call(name))} for name in "ab"]
    both = {"name": "both", "kind": "parallel", "branches": branches, "next": "count"}
    result = run(flow("f", loop(both, call("count"))), a=[OK] * 3, b=[OK] * 3, count=[OK] * 3)
    assert asked(result) == ["a", "b", "count"] * 3


@pytest.mark.parametrize("nesting", ["loop", "subflow"])
def test_a_retry_resumes_at_the_step_that_failed(nesting):
    steps = [call("pay", next="tell"), call("tell")]
    definition = caller("f", "child", onFailure=RETRY)
    if nesting == "loop":
        definition = flow("f", loop(*steps, until={"path": "$.never", "operator": "absent"}, onFailure=RETRY))
    result = run(definition, {}, flow("child", *steps), pay=[OK, OK], tell=[NO, OK])
    assert (result["status"], asked(result), result["spend"]["steps"]) == (
        "completed",
        ["pay", "tell", "tell"],
        5,
    )


@pytest.mark.parametrize("doubt", [{"timeout": True}, {"error": "Lost.", "kind": "interrupted"}])
def test_a_retried_map_leaves_the_item_in_doubt_and_reruns_the_one_refused(doubt):
    each = {"name": "m", "kind": "map", "over": "$.xs", **body(call("pay", input={"to": "{{$.item}}"}))}
    result = run(flow("f", each | {"onFailure": RETRY}), {"xs": ["A", "B"]}, pay=[doubt, NO, OK, OK])
    assert ([one["input"]["to"] for one in result["effects"]], result["errorKind"]) == (
        ["A", "B", "B"],
        "child",
    )


def retried_from_outside(*steps):
    return loop(*steps, until={"path": "$.never", "operator": "absent"}, onFailure=RETRY)


@pytest.mark.parametrize("fail_fast", [False, True])
def test_a_resumed_branch_sees_nothing_that_landed_from_the_others(fail_fast):
    sets = body(keep("a", {"v": 2}, assignTo="x", next="b"), keep("b", {}, assignTo="new"))
    seen = {"x": "{{$.x.v}}", "new": "{{$.new}}", "all": "{{$}}"}
    bodies = [sets, body(call("pay", input=seen, assignTo="paid")), body(call("tell", input=seen))]
    branches = [{"name": str(n), **one} for n, one in enumerate(bodies)]
    both = {"name": "p", "kind": "parallel", "branches": branches, "assignTo": "p", "failFast": fail_fast}
    result = run(flow("f", retried_from_outside(both)), {"x": {"v": 1}}, pay=[NO, OK], tell=[NO, OK])
    assert [one["input"] for one in result["effects"][2:]] == [{"x": 1, "all": {"x": {"v": 1}}}] * 4
    assert (result["status"], [*result["state"]], result["state"]["x"]) == (
        "completed",
        ["x", "new", "p", "paid"],
        {"v": 2},
    )


def test_a_resumed_item_does_not_see_the_result_of_its_failed_map():
    pay = call("pay", input={"first": "{{$.rows.0}}"})
    each = {"name": "m", "kind": "map", "over": "$.rows", "assignTo": "rows", **body(pay)}
    result = run(flow("f", retried_from_outside(each)), {"rows": ["A"]}, pay=[NO, OK])
    assert [one["input"] for one in result["effects"]] == [{"first": "A"}] * 2


def test_a_card_that_nobody_answered_is_raised_again_though_its_own_failure_would_skip_it():
    ask = {"name": "ask", "kind": "checkpoint", "question": "Right?", "assignTo": "draft", "timeoutMs": 5}
    ask |= {"skipIf": {"path": "$.draft", "operator": "absent"}, "onFailure": RETRY}
    tidy = keep("tidy", {}, skipIf={"path": "$.draft", "operator": "exists"})
    definition = flow("f", ask | {"next": "tidy"}, tidy)
    result = run(definition, {"draft": "A"}, ask=[{"timeout": True}, {"value": "B"}])
    assert (asked(result), result["state"]) == (["ask", "ask"], {"draft": "B"})


def test_an_enclosing_timeout_stops_the_inside_and_no_failure_route_there_runs():
    wait = {"name": "w", "kind": "wait", "forMs": 600, "onFailure": SKIP | {"next": "never"}}
    outer = loop(wait, call("never"), timeoutMs=1000, onFailure=SKIP | {"assignTo": "why"})
    result = run(flow("f", outer))
    assert (asked(result), result["state"]["why"]["kind"]) == (["w", "w"], "timeout")
    assert result["events"][-1]["at"] == "1970-01-01T00:00:01.000Z"


@pytest.mark.parametrize(("own", "callers", "status"), [(1, 50, "completed"), (50, 2, "failed")])
def test_a_caller_catches_only_the_called_flows_own_budget(own, callers, status):
    child = flow("child", call("a", next="b"), call("b"), budget={"maxSteps": own})
    parent = caller("f", "child", onFailure=SKIP | {"assignTo": "why"}) | {"budget": {"maxSteps": callers}}
    result = run(parent, {}, child, a=[OK], b=[OK])
    kind = result.get("errorKind") or result["state"]["why"]["kind"]
    assert (result["status"], kind) == (status, "child" if status == "completed" else "budget-steps")


def test_the_deadline_wins_over_a_timer_that_ends_at_the_same_moment():
    wait = {"name": "w", "kind": "wait", "forMs": 1000}
    assert run(flow("f", wait, budget={"maxSteps": 9, "maxWallClockMs": 1000}))["errorKind"] == "budget-time"


def test_fractions_of_money_add_up_exactly_and_are_never_negative():
    costs = [{"value": 1, "costMinorUnits": Decimal(cost)} for cost in ("0.1", "-5", "0.2", "0.1")]
    budget = {"maxSteps": 9, "maxCostMinorUnits": Decimal("0.3")}
    result = run(flow("f", call("a", next="a"), budget=budget), a=costs)
    assert (result["errorKind"], result["spend"]) == (
        "budget-cost",
        {"steps": 3, "costMinorUnits": Decimal("0.3")},
    )


def test_each_question_after_the_first_costs_a_step():
    cases = [{"when": question, "next": "end"} for question in ("A?", "B?", "C?")]
    branch = {"name": "b", "kind": "branch", "agentId": "judge", "cases": cases}
    result = run(flow("f", branch, {"name": "end", "kind": "done"}), b=[{"value": False}] * 3)
    assert (result["errorKind"], result["spend"]["steps"]) == ("no-branch", 3)


@pytest.mark.parametrize("passes", [{}, {"max": 1, "onFailure": RETRY}])
def test_a_reviewer_closes_only_its_own_remarks_and_a_retry_closes_none(passes):
    def reviewer(name, **more):
        return {"name": name, "kind": "agent", "agentId": name, "prompt": "?", "verdict": "loop"} | more

    approved = {"path": "$.last.approved", "operator": "equals", "value": True}
    review = loop(
        reviewer("style", assignTo="v", next="legal"),
        reviewer("legal", assignTo="last"),
        ledger=True,
        until=approved,
        **passes,
    )
    yes, no = {"value": {"approved": True}}, {"value": {"approved": False, "remarks": ["Cite it."]}}
    result = run(flow("f", review), legal=[no, yes], style=[yes, yes])
    verdicts = [event["result"] for event in result["events"] if event.get("assignTo") == "v"]
    assert verdicts == [{"approved": True, "remarks": []}, {"approved": False, "remarks": ["Cite it."]}]
    assert result["state"]["last"] == {"approved": True, "remarks": []}


@pytest.mark.parametrize("grown", [["{{$.x}}", "{{$.x}}"], "{{$.x.v}}{{$.x.v}}", ["{{$.x}}"]])
def test_a_state_that_grows_without_end_is_too_large(grown):
    grow = keep("grow", {"v": grown}, assignTo="x", next="grow")
    assert (
        run(flow("f", grow, budget={"maxSteps": 999}), {"x": {"v": "a" * 9999}})["errorKind"] == "too-large"
    )


def test_a_finish_that_fails_back_to_itself_meets_the_budget():
    end = {"name": "end", "kind": "done", "requires": ["$.x"], "onFailure": SKIP | {"next": "end"}}
    assert run(flow("f", end))["errorKind"] == "budget-steps"


def test_nesting_to_the_deepest_allowed_level_needs_no_recursion():
    step = {"name": "call", "kind": "subflow", "flowId": "f"}
    for level in range(12):
        step = {"name": f"m{level}", "kind": "map", "over": [1], **body(step)}
    definition = flow("f", step, maxDepth=100, budget={"maxSteps": 10_000})
    result = run(definition, {}, definition)
    assert (result["errorKind"], result["spend"]["steps"]) == ("child", 101 * 13)
    assert "only 100 deep" in result["events"][-1]["error"]["message"]


def test_a_called_flow_has_a_door_of_its_own():
    fields = [{"name": "n", "type": "number"}, {"name": "rush", "type": "boolean", "default": False}]
    child = flow("child", {"name": "end", "kind": "done", "output": "{{$}}"}, input=fields)
    assert run(caller("f", "child", input={"n": "5", "x": 1}), {}, child)["output"] == {"n": 5, "rush": False}
    assert run(caller("f", "child"), {}, child)["errorKind"] == "schema"
