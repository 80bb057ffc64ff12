from pathlib import Path

import pytest

from flowstudio.language import codec
from flowstudio.language.checker import admit
from flowstudio.language.checker.outline import Outline
from flowstudio.language.faults import FaultsError
from flowstudio.language.limits import MAX_BODY_DEPTH, MAX_STEPS_IN_FLOW
from tests.support.definitions import (
    ask,
    branch,
    call,
    catalog,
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

CASES = [
    codec.read(line) for line in (Path(__file__).parents[1] / "cases/faults.jsonl").read_bytes().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_flow_has_exactly_the_faults_that_its_case_expects(case):
    assert codes(case["flow"]) == case["expect"]


@pytest.mark.parametrize(
    ("step", "at", "message"),
    [
        (ask("c", None, label="Approve"), "/question", "“Approve”: Write the question."),
        (ask("c", asignTo="a"), "/asignTo", "“C” has no setting called “asignTo”. Did you mean “assignTo”?"),
        (ask("c", **{"a/b": 1}), "/a~1b", "“C” has no setting called “a/b”."),
        (ask("c", timeoutMs=0), "/timeoutMs", "The time limit of “C” must be at least 1."),
        (ask("c", options=["a", 1]), "/options/1", "Choice 2 of “C” must be text."),
        (
            ask("c", kind="chekpoint"),
            "/kind",
            "The kind of “C” cannot be “chekpoint”. Did you mean “checkpoint”?",
        ),
        (
            ask("c", assignTo="a", detailsTo="a"),
            "",
            "“C” needs different names for its answer and for the answer’s details.",
        ),
        (tool("t", 5), "/input", "The input of “T” must be a group of values or text."),
        (
            ask("c", fields=[{"name": "n", "type": "choice", "label": "Kind"}]),
            "/fields/0",
            "The field “Kind” of “C” is of the type “choice”, so it needs “options”.",
        ),
        (
            ask("c", onFailure={"action": "retry", "maxAtempts": 2}),
            "/onFailure/maxAtempts",
            "The rule for failure of “C” has no setting called “maxAtempts”. Did you mean “maxAttempts”?",
        ),
        (
            branch("b", where("rush", "equals", True), where("rush", "equals")),
            "/cases/1",
            "“B”: Say what to compare it with.",
        ),
    ],
)
def test_a_fault_of_shape_is_a_sentence_with_its_place(step, at, message):
    (fault,) = report(flow(step, done())).faults
    assert (fault.code, fault.step, fault.at) == ("invalid", step["name"], "/steps/0" + at)
    assert fault.message == message


def test_a_limit_is_named_by_its_own_words():
    assert messages(flow(done(), budget={"maxSteps": 0})) == [
        "The step limit of the flow must be at least 1."
    ]


@pytest.mark.parametrize("definition", [None, [], "flow", 7])
def test_what_is_no_object_is_one_fault(definition):
    assert faults(definition) == [("invalid", "")]


def test_a_link_stays_inside_its_body():
    assert messages(flow(loop("l", ask("in", next="end")), done())) == [
        "“In” leads to “Finish”, which is outside “L”. A route must stay inside it."
    ]
    assert faults(flow(ask("c", next="in"), loop("l", ask("in")))) == [("unknown-step", "/steps/0/next")]
    assert faults(flow(together("p", ask("a", next="b"), ask("b")))) == [
        ("unknown-step", "/steps/0/branches/0/steps/0/next")
    ]


def test_a_name_is_unique_in_the_whole_flow():
    assert faults(flow(loop("l", ask("c")), ask("c"))) == [("duplicate-name", "/steps/1/name")]


def test_a_malformed_step_hides_no_fault_of_another():
    definition = flow(ask("c", 5, assignTo="a"), says("{{a.b}} {{amonut}}"), done("lost"))
    assert codes(definition) == ["invalid", "unknown-value", "unreachable"]
    assert len(faults(definition)) == 3
    assert report(definition).bounds is None


@pytest.mark.parametrize(
    "definition",
    [
        flow(ask("c", asignTo="a"), says("{{a}}")),
        flow(ask("c", next=None, nxt="end"), done()),
        flow(ask("c", next="dd"), ask("d", assignTo="a"), says("{{a}}")),
        flow(branch("b", where("tip", "exist"), otherwise="other"), says("{{tip}}"), done("other")),
        flow(each("m", ask("c", "{{item.price}}"), over=None)),
        flow(loop("l", ask("c", assignTo="a"), until=None), says("{{a}}")),
        flow(says("{{amount}}"), input=[{"name": "amount", "type": "numbr"}]),
        flow(ask("c"), done(), start="cc"),
    ],
)
def test_a_fault_of_shape_brings_no_others_with_it(definition):
    assert codes(definition) in (["invalid"], ["unknown-step"])


def test_a_flow_past_a_limit_is_refused_with_that_limit():
    def nested(depth):
        step = ask("c")
        for level in range(depth):
            step = loop(f"l{level}", step)
        return flow(step)

    assert faults(nested(MAX_BODY_DEPTH)) == []
    assert messages(nested(MAX_BODY_DEPTH + 1)) == [
        "“L0” lies too deep: steps may hold steps up to 16 levels down."
    ]
    assert messages(nested(2_000)) == ["The flow is nested more than 100 levels deep."]
    long = flow(*(done(f"s{n}") for n in range(MAX_STEPS_IN_FLOW + 1)))
    assert messages(long) == ["The flow has more than 20,000 steps, which is the limit."]


def test_what_lies_past_the_limit_on_steps_is_not_read():
    empty = {"name": "p", "kind": "parallel", "branches": [0] * 2_000}
    assert len(Outline({"steps": [0] * 100_000}).nodes) == MAX_STEPS_IN_FLOW + 1
    assert len(Outline({"steps": [empty] * 100}).blocks) < MAX_STEPS_IN_FLOW + 2_000
    assert faults(flow(done()) | {"steps": [empty] * 100}) == [("invalid", "/steps")]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (done(output=[0] * 1_000_000), "The flow holds more than 1,000,000 values, which is the limit."),
        (done(requires=[0] * 20_001), "“Finish” has too many faults to list."),
        (
            {"name": "b", "kind": "branch", "cases": [where("a", "exists", next="b")] * 5_001},
            "The list of cases of “B” must have at most 5,000 entries.",
        ),
    ],
    ids=["values", "faults", "cases"],
)
def test_a_vast_step_is_one_fault(step, message):
    assert messages(flow(step)) == [message]


def test_no_number_of_warnings_hides_an_error(monkeypatch):
    monkeypatch.setattr("flowstudio.language.checker.fault_collector.MAX_FAULTS", 2)
    warned = [ask(f"c{n}", "{{tip}}") for n in range(3)]
    found = report(flow(*warned, done(output=["{{a}}", "{{b}}", "{{c}}"]))).faults
    assert [one.code for one in found] == ["unknown-value"] * 2 + ["maybe-missing"] * 2


def test_a_long_route_and_a_long_chain_of_calls_need_no_deep_stack():
    steps = [tool(f"s{n}", {"a": "{{v}}", "b": "{{v}}"} if n else {}, assignTo="v") for n in range(1_500)]
    assert report(flow(*steps)).bounds.steps == 1_500
    flows = [flow(call("c", f"f{n + 1}"), id=f"f{n}", input=None) for n in range(1_100)]
    assert faults(flow(call("c", "f0"), budget={"maxSteps": 2_000}), *flows) == [
        ("unknown-flow", "/steps/0/flowId")
    ]


def test_a_key_that_may_have_a_great_many_types_is_of_any_type():
    def shapes(count):
        skip = {"action": "skip"}
        steps = [tool(f"s{n}", {f"k{n}": 1}, assignTo="v", onFailure=skip) for n in range(count)]
        return flow(tool("first", {}, assignTo="v"), *steps, says("{{v.other}}"))

    assert codes(shapes(5)) == ["unknown-value"]
    assert codes(shapes(40)) == []


def test_admitting_minds_only_the_shape_of_a_flow_and_of_those_that_it_reaches():
    loose = flow(tool("t", {"a": "{{nothing}}"}, tool="crm.lookup"), call("c", "child"), call("d", "absent"))
    admitted = admit(loose, catalog(flow(call("back", "child"), id="child")))
    assert list(admitted.called) == ["child"]
    assert admitted.called["child"].called["child"] is admitted.called["child"]
    with pytest.raises(FaultsError) as refusal:
        admit(loose, catalog(flow(ask("c", next="gone"), id="child")))
    assert [(one.code, one.step) for one in refusal.value.faults] == [("unknown-step", "c")]
