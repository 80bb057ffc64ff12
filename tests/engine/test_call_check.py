"""The check before each call, on the bare interpreter. No flow here has been proved."""

from decimal import Decimal

import pytest

from flowstudio.engine import (
    Card,
    Elapsed,
    Execution,
    Failed,
    Succeeded,
    Timer,
    ToolCall,
    Voted,
    advance,
    start,
)
from flowstudio.engine.core import retry
from flowstudio.engine.core.storage import load_head, load_part
from flowstudio.engine.rules.allowance import describe_allowance
from flowstudio.engine.rules.book import RuleBook
from flowstudio.engine.rules.check import check_call
from flowstudio.engine.rules.look_ahead import look_ahead
from flowstudio.engine.rules.records import Standing
from flowstudio.engine.simulation.scenario import simulate
from flowstudio.language import codec
from flowstudio.language.checker import admit
from flowstudio.language.rules import Rule, Target
from flowstudio.tools.registry import signatures
from tests.support.definitions import call, catalog, each, loop, together, tool, where
from tests.support.paying import LARGE, LINES, PAYMENT, RULE, approval, careful, pay, pay_item, paying

BANK = Target("connection", "bank")
FINANCE = Standing(groups=("Finance",), is_reviewer=True)
SALES = Standing(groups=("Sales",), is_reviewer=True)
TWO = {"lines": [{"amount": 600, "iban": "A"}, {"amount": 700, "iban": "B"}]}
FACTS = {"id": "r", "startedBy": {"name": "rita"}}


def book(*rules, target=BANK):
    rules = [Rule.model_validate(rule) for rule in rules or [RULE]]
    return RuleBook({target: rules}, addresses={BANK: "https://bank.example/v1"})


class Run:
    """Everything goes through its stored form. A call that is let through succeeds, after the `failures`."""

    def __init__(self, definition, given=LARGE, *called, rules=None, facts=FACTS, failures=()):
        self.flow, self.book = admit(definition, catalog(*called)), rules or book()
        self.parts, self.open, self.sent, self.events, self.failures = {}, {}, [], [], list(failures)
        self.take(start(self.flow, given, 0, facts=facts))

    @property
    def execution(self):
        return Execution(self.head, self.parts)

    def store(self, moved):
        self.head = load_head(codec.dumps(moved.head))
        stored = {key: part and load_part(codec.dumps(part)) for key, part in moved.parts.items()}
        moved._replace(parts=stored).write_to(self.parts)
        self.events += moved.events
        for closed in moved.closed:
            self.open.pop(closed, None)
        self.open |= {effect.id: effect for effect in moved.effects}

    def take(self, moved):
        self.store(moved)
        while effect := next((one for one in self.open.values() if isinstance(one, ToolCall | Timer)), None):
            reply = Elapsed(effect.id) if isinstance(effect, Timer) else self.send(effect)
            self.store(advance(self.flow, self.execution, reply, effect.due_at or 0))
        return self

    def send(self, call):
        if isinstance(checked := check_call(self.flow, self.execution, call, self.book), Failed):
            return checked
        if checked:
            self.store(checked)
        self.sent.append(call.input.get("json", call.input))
        kind = self.failures and self.failures.pop(0)
        return Failed(call.id, kind, "No.") if kind else Succeeded(call.id, {})

    @property
    def cards(self):
        return [effect for effect in self.open.values() if isinstance(effect, Card)]

    def vote(self, by="fay", value="Approve", standing=FINANCE, card=0, **more):
        voted = Voted(self.cards[card].id, by, value, standing=standing, **more)
        return self.take(advance(self.flow, self.execution, voted, 0))

    def retry(self, decisions=None):
        return self.take(retry.retry(self.flow, self.execution, decisions or {}, 0, facts=FACTS))

    @property
    def refusal(self):
        error = self.head.ending.error
        assert error.kind == "unapproved"
        return error.message

    @property
    def allows(self):
        outlook = look_ahead(self.flow, self.execution, self.cards[0], self.book, lambda _: None, 0)
        return describe_allowance(self.flow, self.cards[0], outlook, self.book)


def test_an_approval_lets_its_call_through_and_the_history_names_both():
    run = Run(paying(approval(), pay())).vote()
    assert run.sent == [LARGE]
    [kept] = next(event["rules"] for event in run.events if event["type"] == "call-approved")
    assert (kept["rule"], kept["target"]) == ("Finance over 500", "bank")
    assert [(used["by"], used["label"]) for used in kept["approvals"]] == [("fay", "Ask")]


@pytest.mark.parametrize(
    ("sent", "is_let_through"),
    [
        ({"json": {"amount": 500}}, True),
        ({"json": {"amount": Decimal("500.01")}}, False),
        ({"json": {"amount": "1"}}, False),
        ({"json": {"total": 1}}, False),
        ({"method": "GET"}, True),
        ({"method": " delete"}, False),
        ({"connection": "other"}, True),
        ({"connection": "{{$.iban}}"}, False),
        ({"connection": None, "url": "https://bank.example/v1/payments"}, False),
        ({"connection": None, "url": "HTTPS://Bank.example.:443//x/../%761/payments"}, False),
        ({"connection": None, "url": "https://bank.example/v10"}, True),
    ],
)
def test_which_calls_need_an_approval(sent, is_let_through):
    assert bool(Run(paying(pay(sent=sent)), {"amount": 5000, "iban": "bank"}).sent) is is_let_through


@pytest.mark.parametrize(
    ("vote", "reason"),
    [
        ({"value": "Reject"}, "it has none."),
        ({"by": "rita"}, "The requester’s own answer at “Ask” does not count."),
        ({"by": "rita", "on_behalf_of": "fay"}, "The requester’s own answer"),
        ({"on_behalf_of": "rita"}, "The requester’s own answer"),
        ({"standing": SALES}, "fay approved at “Ask”, but did not count for this rule."),
        ({"standing": None}, "did not count"),
        ({"guest": "fay@example.com"}, "it has none."),
    ],
)
def test_answers_that_are_no_approval(vote, reason):
    run = Run(paying(approval(), pay())).vote(**vote)
    assert run.sent == []
    assert reason in run.refusal


def test_nobody_behind_a_trigger_counts():
    facts = {"id": "r", "startedBy": {"name": "Hook", "behind": ["ann", "fay"]}}
    assert "requester" in Run(paying(approval(), pay()), facts=facts).vote().refusal


def test_a_default_at_the_deadline_is_no_approval():
    run = Run(paying(approval(timeoutMs=5, default="Approve"), pay()))
    assert run.take(advance(run.flow, run.execution, Elapsed(run.cards[0].id), 5)).refusal


def test_an_approving_vote_on_a_card_that_is_vetoed_counts_for_nothing():
    assert Run(paying(approval(quorum=2, veto="Reject"), pay())).vote().vote("gus", "Reject").refusal


def test_approves_says_which_answers_approve_also_beside_a_form():
    ask = approval(approves=["Reject"], fields=[{"name": "why", "type": "text"}])
    assert Run(paying(ask, pay())).vote(value={"choice": "Reject", "why": "x"}).sent == [LARGE]
    assert Run(paying(ask, pay())).vote(value={"choice": "Approve", "why": "x"}).refusal


@pytest.mark.parametrize(
    ("approvers", "counts", "does_not"),
    [
        (None, SALES, Standing(groups=("Finance",))),
        ({"manager": True}, Standing(is_manager=True), FINANCE),
        ({"users": ["FAY@example.com"]}, Standing(logins=("fay", "fay@example.com")), FINANCE),
    ],
)
def test_who_counts(approvers, counts, does_not):
    rules = book(RULE | {"approvers": approvers})
    assert Run(paying(approval(), pay()), rules=rules).vote(standing=counts).sent == [LARGE]
    assert Run(paying(approval(), pay()), rules=rules).vote(standing=does_not).refusal


@pytest.mark.parametrize(
    ("first", "second", "is_enough"),
    [
        ({}, {"by": "gus"}, True),
        ({"by": "sam", "on_behalf_of": "fay"}, {"by": "gus"}, True),
        ({}, {}, False),
        ({}, {"by": "sam", "on_behalf_of": "fay"}, False),
        ({"by": "sam", "on_behalf_of": "gus"}, {"by": "sam", "on_behalf_of": "fay"}, False),
    ],
)
def test_count_takes_different_people(first, second, is_enough):
    run = Run(paying(approval(), approval("again"), pay()), rules=book(RULE | {"count": 2}))
    assert bool(run.vote(**first).vote(**second).sent) is is_enough


def test_one_card_serves_a_count_and_two_rules():
    rules = book(RULE | {"count": 2}, {"name": "Anyone"})
    assert Run(paying(approval(quorum=2), pay()), rules=rules).vote().vote("gus").sent == [LARGE]


@pytest.mark.parametrize(
    ("card", "paid", "is_shown"),
    [
        ({"reads": ["$.iban"], "question": "Pay {{$.amount}}?"}, {}, True),
        ({"reads": ["$"]}, {}, True),
        (
            {"reads": [], "question": "Pay €1,200.50 to DE99?"},
            {"amount": Decimal("1200.5"), "iban": "DE99"},
            True,
        ),
        ({"reads": ["$.amount"], "question": "Pay DE999?"}, {"iban": "DE99"}, False),
        ({"question": "Due on 2026-01-01, case X2026?"}, {"amount": 2026}, False),
        ({"reads": ["$.amount"]}, {}, False),
        ({}, {"amount": 5001}, False),
        ({}, {"amount": "5000"}, False),
        ({"reads": ["$"]}, {"sent": {"json": {"total": "{{$.amount}}", "iban": "{{$.iban}}"}}}, False),
    ],
)
def test_the_card_must_have_shown_the_very_values(card, paid, is_shown):
    run = Run(paying(approval(**card), pay(**paid))).vote()
    assert bool(run.sent) is is_shown
    assert is_shown or "did not show the values" in run.refusal


def test_a_value_that_changes_after_the_approval_is_not_the_one_shown():
    steps = (tool("first", "{{$.amount}}", assignTo="sum"), approval(reads=["$.sum", "$.iban"]))
    assert (
        Run(paying(*steps, tool("then", {"n": 9000}, assignTo="sum"), pay(amount="{{$.sum.n}}")))
        .vote()
        .refusal
    )


def test_an_approval_covers_one_call_however_the_second_comes():
    for steps in ([pay(), pay("again")], [loop("round", pay(), until=where("$.amount", "equals", 0))]):
        run = Run(paying(approval(), *steps)).vote()
        assert run.sent == [LARGE]
        assert "has been used for another call" in run.refusal


def test_a_call_that_needs_no_approval_spends_none():
    assert len(Run(paying(approval(), pay("fee", amount=5), pay())).vote().sent) == 2


def test_attempts_and_retries_need_no_new_approval_and_win_no_second_call():
    steps = (approval(), pay(onFailure={"action": "retry", "maxAttempts": 2}), pay("again"))
    run = Run(paying(*steps), failures=["step-failed", "step-failed", "interrupted"]).vote().retry()
    [doubt] = retry.calls_in_doubt(run.flow, run.execution)
    assert len(run.retry({doubt.id: retry.SendAgain()}).sent) == 4
    assert "“Again”" in run.refusal
    assert retry.calls_in_doubt(run.flow, run.execution) == []
    assert len(run.retry().sent) == 4


def test_a_result_that_is_typed_in_gives_the_approval_neither_back_nor_anew():
    run = Run(paying(approval(), pay(assignTo="answer"), pay("again")), failures=["interrupted"]).vote()
    [doubt] = retry.calls_in_doubt(run.flow, run.execution)
    assert run.retry({doubt.id: retry.ItHappened("Approve")}).refusal
    assert len(run.sent) == 1


def test_a_call_in_doubt_keeps_its_key_through_a_refusal():
    run = Run(paying(pay()), rules=RuleBook(), failures=["interrupted"])
    [doubt] = retry.calls_in_doubt(run.flow, run.execution)
    run.book = book()
    assert run.retry({doubt.id: retry.SendAgain()}).refusal
    run.book = RuleBook()
    assert {event["key"] for event in run.retry().events if event["type"] == "step-started"} == {doubt.key}


@pytest.mark.parametrize("policy", [{"action": "skip"}, {"action": "retry", "next": "after"}])
def test_no_failure_route_carries_on_past_a_refusal(policy):
    inner = paying(
        each("all", pay(onFailure={"action": "skip"}), over=[1, 2], onFailure={"action": "skip"}), id="inner"
    )
    run = Run(paying(call("run", "inner", "{{$}}", onFailure=policy), pay("after", amount=1)), LARGE, inner)
    assert run.refusal
    assert run.sent == []


def test_approvals_pass_into_and_out_of_called_flows():
    asks, pays = paying(approval(), id="asks"), paying(pay(), id="pays")
    steps = (call("first", "asks", "{{$}}"), call("then", "pays", "{{$}}"), call("again", "pays", "{{$}}"))
    run = Run(paying(*steps), LARGE, asks, pays).vote()
    assert run.sent == [LARGE]
    assert run.refusal


@pytest.mark.parametrize("rule", [RULE, {"name": "Always"}])
def test_a_shown_list_covers_one_call_for_each_item(rule):
    lines = {"lines": [*TWO["lines"], TWO["lines"][0]]}
    steps = (approval(reads=["$.lines"]), each("all", pay_item()), each("twice", pay_item("again")))
    run = Run(paying(*steps, input=LINES), lines, rules=book(rule)).vote()
    assert run.sent == lines["lines"]
    assert run.refusal


def test_a_list_that_was_not_shown_gets_one_call():
    steps = (approval(reads=[]), each("all", pay_item()))
    assert len(Run(paying(*steps, input=LINES), TWO, rules=book({"name": "Always"})).vote().sent) == 1


def test_one_line_s_amount_does_not_go_to_another_line_s_account():
    mixed = pay(amount="{{$.lines.0.amount}}", iban="{{$.lines.1.iban}}")
    assert Run(paying(approval(reads=["$.lines"]), mixed, input=LINES), TWO).vote().refusal


def test_a_card_is_spent_whole_or_by_items_and_never_both():
    given = LARGE | {"lines": [LARGE]}
    steps = (approval(reads=["$"]), pay("total"), each("all", pay_item()))
    assert Run(paying(*steps, input=PAYMENT + LINES), given).vote().sent == [LARGE]


def test_an_item_cannot_use_the_approval_of_the_item_beside_it():
    steps = (approval(reads=[]), approval("hold", approves=[]), pay_item())
    run = Run(paying(each("all", *steps, concurrency=2), input=LINES), TWO, rules=book({"name": "Always"}))
    assert run.vote().vote(value="Reject").vote(card=1).refusal
    assert run.sent == []


def test_approvals_in_items_and_branches_serve_the_calls_after_them():
    asks = each("asks", approval(reads=["$.item"]))
    run = Run(paying(asks, each("all", pay_item()), input=LINES), TWO).vote().vote(value="Reject")
    assert run.sent == TWO["lines"][:1]
    both = paying(together("both", approval(), approval("again")), pay())
    assert Run(both, rules=book(RULE | {"count": 2})).vote().vote("gus").sent == [LARGE]


def test_keeping_is_judged_on_what_was_held():
    held = {"table": "budgets", "key": "sales", "column": "left", "amount": "{{$.amount}}"}
    rule = {"name": "Large", "when": where("$.amount", "greater-than", 500), "shown": ["$.amount"]}
    rules = book(rule, target=Target("table", "budgets"))
    definition = paying(tool("hold", held, "rows.hold"), approval(), tool("keep", {}, "rows.keep"))
    assert len(Run(definition, rules=rules).vote().sent) == 2
    assert Run(definition, rules=rules).vote(value="Reject").refusal
    assert len(Run(definition, LARGE | {"amount": 5}, rules=rules).vote(value="Reject").sent) == 2


def test_a_card_says_what_approving_allows():
    assert Run(careful()).allows == ["Approving lets €5,000.00 go to DE02 through bank."]
    assert Run(careful(threshold=0), LARGE | {"amount": 5}).allows == []
    assert Run(paying(approval(reads=["$.amount"]), pay())).allows == []
    first = approval("boss", assignees={"users": ["bob"]})
    assert Run(paying(first, approval(), pay())).allows == []
    assert Run(paying(together("both", approval(), first), pay())).allows == [
        "Approving lets €5,000.00 go to DE02 through bank, once the others have approved too."
    ]
    lines = {"lines": TWO["lines"] * 2}
    assert Run(paying(approval(reads=["$.lines"]), each("all", pay_item()), input=LINES), lines).allows == [
        "Approving lets €600.00 go to A through bank.",
        "Approving lets €700.00 go to B through bank.",
        "Approving lets €600.00 go to A through bank.",
        "The same goes for further items of the list.",
    ]


@pytest.mark.parametrize(
    ("definition", "answer", "error"),
    [
        (careful(), {"value": "Approve"}, None),
        (careful(), {"votes": [{"by": "fay", "value": "Approve"}]}, None),
        (careful(threshold=9000), {"value": "Approve"}, "unapproved"),
        (paying(approval(), pay()), {"votes": [{"by": "starter", "value": "Approve"}]}, "unapproved"),
        (
            paying(approval(assignees={"groups": ["finance", "sales"]}), pay()),
            {"value": "Approve"},
            "unapproved",
        ),
    ],
)
def test_a_dry_run_knows_the_rules(definition, answer, error):
    scenario = {"flow": definition, "input": LARGE, "outcomes": {"ask": [answer], "pay": [{"value": {}}]}}
    result = simulate(scenario, signatures(), rules=book()).result
    assert (result["status"], result.get("errorKind")) == ("failed" if error else "completed", error)
