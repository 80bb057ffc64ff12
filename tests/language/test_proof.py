"""The proof on flows that people build: each passes, and each slip is refused for its own reason."""

import pytest

from flowstudio.language import check, limits
from flowstudio.language.rules import Rule
from tests.support.definitions import tool, where
from tests.support.proof_cases import BROKEN, CALLED, KEPT, PAYER, SKIP, TIERS, tiers
from tests.support.proofs import (
    AMOUNT,
    BANK,
    FORM,
    PAYMENT,
    approval,
    breaches,
    calls_of_example,
    card,
    flow,
    over,
    pay,
    rule,
    ruled,
    runs,
    unless,
)


def groups_of(person):
    return ["Finance"] if person == "fay" else []


@pytest.mark.parametrize("name", KEPT)
def test_a_flow_that_keeps_the_rules_passes(name):
    definition, rules = KEPT[name]
    assert [fault.message for fault in breaches(definition, *CALLED, rules=rules, groups_of=groups_of)] == []


@pytest.mark.parametrize("name", BROKEN)
def test_a_slip_is_refused_with_its_reason_and_an_example_that_reaches_the_call(name):
    definition, rules, reason = BROKEN[name]
    [fault] = breaches(definition, *CALLED, rules=rules, groups_of=groups_of)
    assert reason in fault.message
    assert fault.breach.route[-1] == fault.step
    assert "pay" in calls_of_example(definition, fault, *CALLED)


def test_the_route_lists_the_steps_in_the_order_taken():
    [fault] = breaches(tiers(board=50_000), rules=TIERS)
    taken = ["large", "large holds", "ask", "ask exits", "ask approved", "huge", "pay"]
    assert (fault.at, fault.breach.rule, fault.breach.route) == ("/steps/12", "Board over 5000", taken)
    assert fault.breach.outcomes == {"ask": [{"value": "Approve"}]}


def test_where_the_requester_may_approve_the_example_has_them_do_so():
    [fault] = breaches(flow(approval(excludeStarter=False), pay()))
    assert fault.breach.outcomes == {"ask": [{"votes": [{"by": "starter", "value": "Approve"}]}]}


def test_a_flow_that_only_others_start_passes_what_it_owes_to_them():
    assert breaches(PAYER)
    assert not breaches(PAYER, called_only={"payer"})
    assert breaches(flow(runs("payer")), PAYER, called_only={"payer"})


@pytest.mark.parametrize("field", [{"format": "iban"}, {"default": "DE02"}, {"type": "number"}])
def test_a_value_that_a_called_flows_form_may_change_is_no_longer_the_one_shown(field):
    payer = PAYER | {"input": [AMOUNT, PAYMENT[1] | field]}
    faults = check(flow(approval(), runs("payer")), ruled([rule()], payer)).faults
    assert any("The called flow’s form may change that value" in fault.message for fault in faults)


def test_a_flow_that_calls_itself_is_followed_to_its_depth():
    assert not breaches(flow(approval(), pay(), runs("claim"), input=PAYMENT))
    assert breaches(flow(pay(skipIf=over(500)), runs("claim", onFailure=SKIP), pay("late"), input=PAYMENT))


def test_a_value_that_doubles_at_each_step_is_still_proved():
    doubling = [tool(f"s{n}", {"a": "{{$.iban}}", "b": "{{$.iban}}"}, assignTo="iban") for n in range(60)]
    assert not breaches(flow(doubling, approval(), pay()))
    assert breaches(
        flow(
            approval(),
            doubling[0] | {"input": "{{$.iban}}{{$.iban}}"},
            card("more", "Sales"),
            unless(where("$.more answer", "equals", "Approve"), "again", "s0"),
            pay(),
        )
    )


def tangled(size):
    """Each of the values that are sent may or may not be replaced."""
    fields = [{"name": f"v{n}", "type": "text"} for n in range(size)]
    changes = [
        tool(f"s{n}", {"new": "x"}, assignTo=f"v{n}", skipIf=where("$.iban", "contains", f"{n}"))
        for n in range(size)
    ]
    sent = {f"v{n}": f"{{{{$.v{n}}}}}" for n in range(size)}
    return flow(
        changes,
        approval(reads=[f"$.{key}" for key in sent]),
        pay(sent={"json": sent}),
        input=[*FORM, *fields],
    )


def test_a_flow_too_tangled_to_prove_is_refused_though_it_keeps_the_rule():
    everything = [rule(above=None, shown=["$.json"])]
    assert not breaches(tangled(4), rules=everything)
    [fault] = breaches(tangled(30), rules=everything)
    assert fault.message.startswith("This flow has too many different routes to prove that it keeps the rule")


def test_called_flows_that_multiply_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROVED_STEPS", 100)
    twice = flow(
        runs("twice", name="a"), runs("twice", name="b"), approval(), pay(), id="twice", input=PAYMENT
    )
    assert "too many different routes" in breaches(twice)[0].message


def test_ten_rules_that_each_look_at_their_own_value_are_proved():
    names = [f"v{n}" for n in range(10)]
    rules = [rule(name, when=over(500, f"$.json.{name}"), shown=[f"$.json.{name}"]) for name in names]
    tests = [f"test {name}" for name in names] + ["pay"]

    def asking(last):
        blocks = [
            [
                unless(over(last if name == "v9" else 500, f"$.{name}"), test, after),
                approval(name, name, reads=[f"$.{name}"]),
            ]
            for name, test, after in zip(names, tests, tests[1:], strict=False)
        ]
        sent = {"json": {name: f"{{{{$.{name}}}}}" for name in names}}
        return flow(blocks, pay(sent=sent), input=[AMOUNT | {"name": name} for name in names])

    assert not breaches(asking(500), rules=rules)
    assert [fault.breach.rule for fault in breaches(asking(501), rules=rules)] == ["v9 over 500"]


def test_an_unfinished_flow_is_proved_as_far_as_it_goes():
    unfinished = flow(
        unless(over(5000), "large", "pay"), {"name": "ask", "kind": "checkpoint", "quorum": "x"}, pay()
    )
    assert {fault.code for fault in check(unfinished, ruled({BANK: [rule()]})).faults} >= {
        "invalid",
        "unapproved",
    }


@pytest.mark.parametrize(
    ("when", "sent", "applies"),
    [
        (over(500), {"amount": 500}, False),
        (over(500), {"amount": 501}, True),
        (over(500), {"amount": "5"}, True),
        (over(500), {"sum": 5}, True),
        (where("$.to", "equals", "A"), {"to": "B"}, False),
        (where("$.to", "equals", "A"), {"to": True}, True),
        (where("$.to", "exists"), {}, False),
        ({"all": [over(500), where("$.to", "equals", "A")]}, {"to": "B"}, False),
        ({"any": [over(500), where("$.to", "equals", "A")]}, {"to": "B"}, True),
        (where("$.method", "equals", "POST"), {"method": " post"}, True),
    ],
)
def test_a_rule_applies_unless_its_condition_is_plainly_false(when, sent, applies):
    assert Rule.model_validate({"name": "R", "when": when}).applies(sent) is applies
