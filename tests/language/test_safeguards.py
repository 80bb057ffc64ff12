"""With no rule set: what guards each call, in sentences, and what an edit weakens."""

import json

import pytest

from flowstudio.language.agents import Agent
from flowstudio.language.diff import compare
from flowstudio.language.proof.safeguards import safeguards
from tests.support.definitions import agent, an_agent, catalog, done, tool, where
from tests.support.proofs import (
    AMOUNT,
    ITEM,
    LINES_SHOWN,
    PAYMENT,
    approval,
    breaches,
    card,
    each,
    flow,
    over,
    pay,
    rule,
    ruled,
    runs,
    unless,
    weakens,
)

PAYER = flow(pay(), id="payer", input=PAYMENT)
TOOLS = where("$.kind", "equals", "tools")
MAIL = tool("mail", {"to": "a@example.com", "subject": "News", "text": "Hello"}, "email.send")
CHANGE = [
    {"name": "revise", "kind": "checkpoint", "question": "How much?", "fields": [AMOUNT], "assignTo": "new"},
    tool("change", {"value": "{{$.new.amount}}"}, "data.change", assignTo="amount"),
]


def guarded(when=None, *after, **keys):
    return flow(unless(when or over(500), "large", "pay"), approval(**keys), *after, pay())


def tiers(board=5000, **keys):
    return guarded(None, unless(over(board), "huge", "pay"), approval("board", "Board", **keys))


def either(limit=5000):
    return flow(
        unless(over(limit), "huge", "ask"),
        approval("board", "Board"),
        tool("on", {}, next="pay"),
        approval(),
        pay(),
    )


def revising(back_to="large", **keys):
    asked = approval(refused="revise", **keys)
    return flow(
        unless(over(500), "large", "pay"), asked, pay(), done(), CHANGE[0], CHANGE[1] | {"next": back_to}
    )


def capped(limit):
    return flow(unless(where("$.amount", "less-than", limit), "small", "end"), pay(), done())


def by_question(*on_yes):
    question = card("big", "Sales", options=["Yes", "No"])
    return flow(question, unless(where("$.big answer", "equals", "Yes"), "is big", "pay"), *on_yes, pay())


def said(definition, step="pay"):
    return [each for each in safeguards(definition, catalog(PAYER)) if each.step == step]


@pytest.mark.parametrize(
    ("definition", "sentences"),
    [
        (guarded(), ["“Pay” needs Finance’s approval when Amount is over €500.00, and none otherwise."]),
        (revising(), ["“Pay” needs Finance’s approval when Amount is over €500.00, and none otherwise."]),
        (guarded(TOOLS), ["“Pay” needs Finance’s approval when Kind is “tools”, and none otherwise."]),
        (flow(approval(quorum=2), pay()), ["“Pay” needs the approval of 2 people from Finance."]),
        (flow(pay()), ["“Pay” needs no approval."]),
        (flow(card(), pay()), ["“Pay” needs no approval."]),
        (
            tiers(),
            [
                "“Pay” needs Board’s approval when Amount is over €5,000.00.",
                "“Pay” needs Finance’s approval when Amount is over €500.00.",
            ],
        ),
        (
            either(),
            [
                "“Pay” needs Board’s approval when Amount is over €5,000.00.",
                "“Pay” needs Finance’s approval when Amount is at most €5,000.00.",
            ],
        ),
    ],
)
def test_safeguards_say_whose_approval_a_call_needs_and_when(definition, sentences):
    assert (
        sorted(each.text.removesuffix(" The requester cannot approve.") for each in said(definition))
        == sentences
    )


def test_safeguards_say_what_an_approval_does_not_guard_against():
    [safeguard] = said(flow(approval(excludeStarter=False, reads=["$.amount"]), pay("first"), pay()))
    assert safeguard.text == (
        "“Pay” needs Finance’s approval. The requester is not kept from approving. "
        "The card does not show Iban as it is sent. One approval can cover several calls."
    )
    assert safeguard.rule is None


def test_endings_and_called_flows_have_safeguards_too():
    definition = flow(approval(), runs("payer"), done(outcome="paid"))
    assert said(definition, "end")[0].text.startswith("The ending “Paid” needs Finance’s approval.")
    assert said(definition, "run payer")[0].text.startswith("“Pay” in “Run payer” needs Finance’s approval.")


def test_a_safeguard_becomes_the_rule_that_it_says():
    [safeguard] = said(guarded())
    written = safeguard.rule.model_dump(exclude_defaults=True)
    expected = rule(name="Finance’s approval when Amount is over €500.00")
    assert (safeguard.connection, written) == ("bank", expected | {"when": {**over(500, "$.json.amount")}})


@pytest.mark.parametrize(("before", "slip"), [(tiers(), tiers(5001)), (either(), either(5001))])
def test_the_rules_of_tiers_pass_their_flow_and_refuse_a_slip(before, slip):
    rules = [each.rule.model_dump() | {"when": each.rule.when} for each in said(before)]
    assert len(rules) == 2
    assert not breaches(before, rules=rules)
    assert breaches(slip, rules=rules)


WITHOUT = "“Pay” can now be reached without Finance’s approval"
SECOND = approval("second", excludeAnswerersOf=["ask"])
BACKWARDS = ["Reject", "Approve"]
ASKS = flow(approval(), done(outcome="approved"))

WEAKER = {
    "a higher tier": (
        tiers(),
        tiers(50_000),
        "without Board’s approval when Amount is over €5,000.00 and at most €50,000.00.",
    ),
    "the lower tier takes more": (
        either(),
        either(6000),
        "without Board’s approval when Amount is over €5,000.00",
    ),
    "another group": (guarded(), guarded(group="Sales"), "can now be approved by Sales"),
    "a smaller quorum": (
        guarded(quorum=2),
        guarded(),
        "where it needed the approval of 2 people from Finance",
    ),
    "the same person twice": (guarded(None, SECOND), guarded(None, approval("second")), "by one person"),
    "one of two cards": (guarded(None, approval("second")), guarded(), "fewer times"),
    "one person for two groups": (
        tiers(excludeAnswerersOf=["ask"]),
        tiers(),
        "where it needed 2 different ones",
    ),
    "a matrix without its limit": (
        guarded(assignees={"from": "$.iban", "within": ["Finance"]}),
        guarded(assignees={"from": "$.iban"}),
        "can now be approved by a person whom the flow picks",
    ),
    "a condition on what is not sent": (
        guarded(TOOLS),
        guarded({"all": [TOOLS, over(500)]}),
        f"{WITHOUT} when Amount is at most €500.00 and Kind is “tools”.",
    ),
    "a condition on an answer": (by_question(approval()), by_question(), WITHOUT),
    "a revised amount is not asked about": (revising(), revising("pay"), WITHOUT),
    "a changed amount": (guarded(), guarded(None, CHANGE), "not the one shown to Finance"),
    "another name for the amount": (
        flow(approval(), pay()),
        flow(approval(), pay(sent={"json": {"sum": "{{$.amount}}", "iban": "{{$.iban}}"}})),
        "a value for Amount",
    ),
    "a cycle": (flow(approval(), pay()), flow(approval(), pay(next="pay")), "without one of its own"),
    "a hidden list": (
        flow(approval(**LINES_SHOWN), each(pay(**ITEM))),
        flow(approval(), each(pay(**ITEM))),
        "without one of its own",
    ),
    "a called flow": (flow(approval(), runs("payer")), flow(runs("payer")), "“Pay” in “Run payer” can now"),
    "a payment moved into a called flow": (flow(approval(), pay()), flow(runs("payer")), "without Finance’s"),
    "a higher cap": (
        capped(500),
        capped(5000),
        "when Amount is at least €500.00 and under €5,000.00, which was not",
    ),
    "a higher limit on the form": (
        flow(pay(), input=[AMOUNT | {"max": 500}, PAYMENT[1]]),
        flow(pay(), input=PAYMENT),
        "with no approval when Amount is over €500.00",
    ),
    "a refusal is marked as approving": (
        guarded(),
        flow(unless(over(500), "large", "pay"), card(approves=["Approve", "Reject"]), pay()),
        WITHOUT,
    ),
    "an approval that stood second": (guarded(options=BACKWARDS), flow(pay()), WITHOUT),
    "an order by mail": (flow(approval(), MAIL), flow(MAIL, approval()), "“Mail” can now be reached without"),
    "a flow that only approves": (
        ASKS,
        flow(approval(default="Approve"), done(outcome="approved")),
        "The ending “Approved”",
    ),
}

HARMLESS = {
    "a lower tier": (tiers(), tiers(1000)),
    "a new tier": (guarded(), tiers()),
    "another order": (
        flow(approval(), approval("b", "Board"), pay()),
        flow(approval("b", "Board"), approval(), pay()),
    ),
    "fewer groups": (guarded(assignees={"groups": ["Finance", "Sales"]}), guarded()),
    "two cards for a quorum": (guarded(quorum=2), guarded(None, SECOND)),
    "a loop that always asks again": (revising(), revising("ask")),
    "a loop in place of a refusal": (guarded(), revising()),
    "the answers in another order": (guarded(), guarded(options=BACKWARDS)),
    "new names": (guarded(), flow(unless(over(500), "big", "send"), approval("check"), pay("send"))),
    "the payment moves into a called flow": (flow(approval(), pay()), flow(approval(), runs("payer"))),
    "a new message": (flow(approval(), pay(), MAIL), flow(MAIL | {"name": "early"}, approval(), pay(), MAIL)),
    "a card that decided nothing goes": (flow(card(), pay()), flow(pay())),
    "a check of the input goes": (
        flow(unless(TOOLS, "fits", "end"), approval(), pay(), done()),
        flow(approval(), pay()),
    ),
    "a lower cap": (capped(500), capped(100)),
    "more is sent": (
        guarded(),
        flow(unless(over(500), "large", "pay"), approval(), pay(sent={"query": {"k": "{{$.kind}}"}})),
    ),
}


@pytest.mark.parametrize("name", WEAKER)
def test_an_edit_that_lets_a_call_be_made_on_less_is_named(name):
    before, after, words = WEAKER[name]
    assert words in " ".join(weakens(before, after, PAYER))


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_weakens_nothing(name):
    assert weakens(*HARMLESS[name], PAYER) == []


@pytest.mark.parametrize("is_looked_up", [False, True])
def test_renaming_the_value_that_decides_who_is_asked_weakens_nothing(is_looked_up):
    def deciding(name, limit):
        steps = unless(where("$.risk", "greater-than", limit), "risky", "pay"), approval(), pay()
        if is_looked_up:
            definition = flow(
                tool("score", {"url": "https://risk.example"}, "http.request", assignTo="risk"), *steps
            )
        else:
            definition = flow(*steps, input=[*PAYMENT, {"name": "risk", "type": "number"}])
        text = json.dumps(definition).replace("$.risk", f"$.{name}" + ".body.score" * is_looked_up)
        return json.loads(text.replace('"risk"', f'"{name}"'))

    assert weakens(deciding("risk", 5), deciding("danger", 5)) == []
    assert "without" in " ".join(weakens(deciding("risk", 5), deciding("danger", 50)))


@pytest.mark.parametrize(("asks_first", "count"), [([], 1), (["http.request"], 0)])
def test_an_agent_that_can_make_the_call_unasked_weakens_the_flow(asks_first, count):
    clerk = Agent.model_validate(an_agent("writer", tools=["http.request"], needsApproval=asks_first))
    known = ruled([], agents={"writer": clerk})
    assert (
        len(compare(flow(approval(), pay()), flow(agent("clerk"), approval(), pay()), known).weakens) == count
    )


def test_a_flow_too_tangled_to_compare_says_so_unless_only_its_labels_changed():
    def asking(**keys):
        cards = [approval(f"ask {n}", f"G{n}", skipIf=where("$.iban", "contains", f"{n}")) for n in range(12)]
        for own in cards:
            own[1]["cases"][0] |= {"operator": "equals", "value": "Reject"}
        return flow(cards, pay(**keys))

    assert weakens(asking(), asking(label="Send")) == []
    assert "too many different routes" in weakens(asking(), asking(amount=5))[-1]


def test_the_api_gives_both(api, cast):
    author = api(cast.author)
    listed = author.post("safeguards/", {"definition": guarded()}).json()
    [offered] = [each for each in listed["results"] if each["rule"]]
    assert (offered["step"], offered["connection"], offered["rule"]["when"]["value"]) == ("pay", "bank", 500)
    compared = author.post("compare/", {"before": guarded(), "after": flow(pay())}).json()
    assert compared["weakens"] == [{"step": "pay", "text": f"{WITHOUT} when Amount is over €500.00."}]
