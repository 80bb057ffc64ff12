"""Flows that keep the rules, and slips in them with the reason for which each is refused."""

from flowstudio.language.rules import Target
from tests.support.definitions import agent, done, tool, where
from tests.support.proofs import (
    AMOUNT,
    FORM,
    ITEM,
    LINES,
    LINES_SHOWN,
    PAYMENT,
    approval,
    card,
    each,
    flow,
    over,
    pay,
    rule,
    runs,
    steps,
    together,
    unless,
)

TIERS = [rule("Finance", 500), rule("Board", 5000)]
TWO = [rule(count=2)]
SKIP = {"action": "skip"}
APPROVED = where("$.ask answer", "equals", "Approve")
NEW_AMOUNT = {"question": "How much?", "kind": "checkpoint", "fields": [AMOUNT], "assignTo": "new"}
CHANGE = [
    {"name": "revise", **NEW_AMOUNT},
    tool("change", {"value": "{{$.new.amount}}"}, "data.change", assignTo="amount"),
]
PAYER = flow(pay(), id="payer", input=PAYMENT)
APPROVER = flow(approval(), done(outcome="approved"), id="approver", input=PAYMENT)
CALLED = [PAYER, APPROVER]
BUDGETS = Target("table", "budgets")
ROW_RULE = {BUDGETS: [{"name": "Budget", "when": over(500), "shown": ["$.amount"]}]}
HOLD = tool("hold", {"table": "budgets", "key": "a", "column": "left", "amount": "{{$.amount}}"}, "rows.hold")
KEEP = tool("pay", {}, "rows.keep")
TOTAL = {"tool": "list.sum", "input": {"list": "{{$.lines}}", "column": "amount"}}
ORDER = [LINES, PAYMENT[1], AMOUNT | {"calculate": TOTAL}]


def tiers(finance=500, board=5000):
    return flow(
        unless(over(finance), "large", "pay"),
        approval(),
        unless(over(board), "huge", "pay"),
        approval("board", "Board"),
        pay(),
    )


def revising(back_to):
    """A refusal leads to a new amount, and from there back."""
    back = CHANGE[1] | {"next": back_to}
    return flow(unless(over(500), "large", "pay"), approval(refused="revise"), pay(), done(), CHANGE[0], back)


def repeating(*inside, **keys):
    return {"name": "loop", "kind": "loop", "until": APPROVED, "max": 3, **steps(*inside), **keys}


def asked_of(**assignees):
    return flow(approval(assignees=assignees), pay())


def after_approver(outcome):
    result = unless(where("$.verdict", "equals", outcome), "verdict", "end")
    return flow(runs("approver", assignTo="verdict"), result, pay(), done())


def both(first=None, second=None, test="all"):
    cards = [card("a", **first or {})], [card("b", **second or {})]
    agreed = {test: [where(f"$.{name} answer", "equals", "Approve") for name in "ab"]}
    return flow(together(*cards), unless(agreed, "agreed", "end"), pay(), done())


def by_flag(value):
    return flow(
        tool("assume", {"needed": False}, assignTo="check"),
        unless(over(value), "large", "decide"),
        tool("flag", {"needed": True}, assignTo="check"),
        unless(where("$.check.needed", "equals", True), "decide", "pay"),
        approval(),
        pay(),
    )


KEPT = {
    "tiers": (tiers(), TIERS),
    "tiers that start lower": (tiers(100, 4999), TIERS),
    "a value changed to one that was shown": (
        flow(CHANGE[0], approval(reads=["$.new", "$.iban"]), CHANGE[1], pay()),
        None,
    ),
    "an approval loop": (revising("large"), None),
    "an approval loop that always asks again": (revising("ask"), None),
    "a repeat until approved": (flow(repeating(CHANGE, card()), pay()), None),
    "a repeat whose result is tested": (
        flow(
            repeating(card(), assignTo="rounds", onFailure=SKIP),
            unless(where("$.rounds.converged", "equals", True), "converged", "end"),
            pay(),
            done(),
        ),
        None,
    ),
    "a cycle that asks before each payment": (flow(approval(), pay(next="ask")), None),
    "a card that is skipped for small amounts": (
        flow(
            card(skipIf={"any": [where("$.amount", "less-than", 500), where("$.amount", "equals", 500)]}),
            unless({"any": [APPROVED, where("$.amount", "less-than", 501)]}, "fine", "end"),
            pay(),
            done(),
            input=[AMOUNT | {"places": 0}, PAYMENT[1]],
        ),
        None,
    ),
    "a limit kept as a value": (
        flow(
            tool("limits", {"free": 500}, assignTo="limits"),
            unless(where("$.amount", "greater-than", valuePath="$.limits.free"), "large", "pay"),
            approval(),
            pay(),
        ),
        None,
    ),
    "a decision kept as a value": (by_flag(500), None),
    "a form that takes no large amount": (flow(pay(), input=[AMOUNT | {"max": 500}, PAYMENT[1]]), None),
    "a lenient flow with a declared number": (tiers() | {"strict": False}, TIERS),
    "a calculated total": (tiers() | {"input": ORDER}, TIERS),
    "an approver from a matrix": (asked_of(**{"from": "$.iban", "within": ["finance"]}), None),
    "members who are no reviewers": (asked_of(groups=["Finance"], anyRole=True), None),
    "a member by name": (asked_of(users=["fay"]), None),
    "the manager": (asked_of(**{"from": "$run.startedBy.manager"}), [rule(approvers={"manager": True})]),
    "a second answer that approves": (
        flow(
            card(options=["Reject", "Approve"], approves=["Approve"]),
            unless(APPROVED, "yes", "end"),
            pay(),
            done(),
        ),
        None,
    ),
    "an answer with a form": (flow(approval(fields=[{"name": "why", "type": "text"}]), pay()), None),
    "a quorum": (flow(approval(quorum=2, veto="Reject"), pay()), TWO),
    "two cards": (flow(approval(), approval("second", excludeAnswerersOf=["ask"]), pay()), TWO),
    "two cards at once": (both({"excludeAnswerersOf": ["b"]}, {"excludeAnswerersOf": ["a"]}), TWO),
    "either of two cards": (both(test="any"), None),
    "the outcome of a branch": (
        flow(
            together([approval(), done("yes", outcome="approved")], [tool("note", {})], assignTo="results"),
            unless(where("$.results.b0.outcome", "equals", "approved"), "agreed", "end"),
            pay(),
            done(),
        ),
        None,
    ),
    "a retried payment": (flow(approval(), pay(onFailure={"action": "retry"})), None),
    "a reading call": (flow(pay(sent={"method": "GET", "json": None})), None),
    "another connection": (flow(pay(sent={"connection": "shop"})), None),
    "another operation": (
        flow(pay(sent={"url": "notes"})),
        [rule(when=where("$.url", "contains", "payments"))],
    ),
    "an agent, which asks for itself": (flow(agent("clerk")), None),
    "each line of a shown list": (flow(approval(**LINES_SHOWN), each(pay(**ITEM))), None),
    "each line to a shown account": (
        flow(approval(reads=["$.lines", "$.iban"]), each(pay(amount=ITEM["amount"]))),
        None,
    ),
    "each line through a called flow": (flow(approval(**LINES_SHOWN), each(runs("payer", ITEM))), None),
    "a card for each line": (flow(each(approval(reads=["$.item"]), pay(**ITEM))), None),
    "a called flow that pays": (flow(approval(), runs("payer")), None),
    "a called flow that asks": (after_approver("approved"), None),
    "a hold before the approval": (flow(HOLD, approval(), KEEP), ROW_RULE),
    "a condition with two parts": (
        flow(
            unless({"all": [over(500), where("$.kind", "equals", "tools")]}, "large", "pay"),
            approval(),
            pay(sent={"query": {"kind": "{{$.kind}}"}}),
        ),
        [rule(when={"all": [over(500, "$.json.amount"), where("$.query.kind", "not-equals", "travel")]})],
    ),
}

UNAPPROVED = "nobody from Finance has approved"
USED = "an earlier call has used the approval at “Ask”"
NOT_SHOWN = "“Ask” did not show the “Amount” that it sends"
EVERY_ITEM = "would have to cover a call for every item"
ONE_OF_TWO = "approved by only 1 of the 2 different people"

BROKEN = {
    "the upper tier starts too high": (
        tiers(board=50_000),
        TIERS,
        "With Amount €5,001.00, “Pay” is reached and nobody from Board",
    ),
    "the lower tier starts too high": (
        tiers(finance=600),
        TIERS,
        f"With Amount €501.00, “Pay” is reached and {UNAPPROVED}",
    ),
    "a total starts too high": (tiers(finance=600) | {"input": ORDER}, TIERS, UNAPPROVED),
    "a revised amount is paid unseen": (revising("pay"), None, UNAPPROVED),
    "the amount is changed after the approval": (flow(approval(), CHANGE, pay()), None, NOT_SHOWN),
    "the amount is changed after the test": (
        flow(unless(over(500), "large", "revise"), approval(), pay("first"), done(), CHANGE, pay()),
        None,
        UNAPPROVED,
    ),
    "the amount is changed late in a pass": (flow(repeating(card(), CHANGE), pay()), None, NOT_SHOWN),
    "an earlier round's amount is paid": (
        flow(
            repeating(tool("keep", "{{$.amount}}", assignTo="old"), CHANGE, card()), pay(amount="{{$.old}}")
        ),
        None,
        NOT_SHOWN,
    ),
    "a repeat that gave up carries on": (flow(repeating(card(), onFailure=SKIP), pay()), None, UNAPPROVED),
    "a cycle pays again": (flow(approval(), pay(next="pay")), None, USED),
    "a failure leads back to the payment": (
        flow(approval(), pay(onFailure=SKIP | {"next": "pay"})),
        None,
        USED,
    ),
    "two approvals of one payment pay twice": (
        flow(approval(), approval("second"), pay("first"), pay()),
        None,
        "has used",
    ),
    "a decision kept as a value is wrong": (by_flag(600), None, UNAPPROVED),
    "a lenient flow may lack the amount": (
        tiers() | {"strict": False, "input": [AMOUNT | {"required": False}, PAYMENT[1]]},
        None,
        "With Amount empty",
    ),
    "a hidden field may lack it too": (
        tiers()
        | {"strict": False, "input": [*FORM[1:], AMOUNT | {"showIf": where("$.kind", "equals", "tools")}]},
        None,
        UNAPPROVED,
    ),
    "the amount travels as text": (flow(approval(), pay(amount="{{$.amount}} EUR")), None, NOT_SHOWN),
    "the amount travels under another name": (
        flow(approval(), pay(sent={"json": {"sum": "{{$.amount}}", "iban": "{{$.iban}}"}})),
        None,
        "it sends no “Amount”",
    ),
    "a value picks the connection": (flow(pay(sent={"connection": "{{$.iban}}"})), None, "Iban “bank”"),
    "a value picks the method": (flow(pay(sent={"method": "{{$.iban}}"})), None, UNAPPROVED),
    "a matrix can name anyone": (asked_of(**{"from": "$.iban"}), None, "the person must be in Finance"),
    "a matrix within a wider circle": (
        asked_of(**{"from": "$.iban", "within": ["Finance", "Sales"]}),
        None,
        "whom the flow picks",
    ),
    "an outsider by name": (asked_of(users=["fay", "sam"]), None, "may have been approved by sam"),
    "a guest": (asked_of(groups=["Finance"], guest="$.iban"), None, "may have been approved by a guest"),
    "any role, where a reviewer is needed": (
        asked_of(groups=["Finance"], anyRole=True),
        [rule(approvers=None)],
        "someone who is no reviewer",
    ),
    "the first answer refuses": (
        flow(approval(options=["Reject", "Approve"]), pay()),
        None,
        "does not approve",
    ),
    "declining to choose goes on": (
        flow(
            card(enough="Pass"),
            unless(where("$.ask answer", "not-equals", "Reject"), "yes", "end"),
            pay(),
            done(),
        ),
        None,
        "does not approve",
    ),
    "a model's verdict": (
        flow(
            {
                "name": "fine",
                "kind": "branch",
                "agentId": "writer",
                "cases": [{"when": "Fine?", "next": "pay"}],
            },
            approval(),
            pay(),
        ),
        None,
        UNAPPROVED,
    ),
    "one person can settle a quorum": (flow(approval(quorum=2, veto="Approve"), pay()), TWO, ONE_OF_TWO),
    "one person can answer two cards": (flow(approval(), approval("second"), pay()), TWO, ONE_OF_TWO),
    "one person can answer two cards at once": (both(second={"excludeAnswerersOf": ["a"]}), TWO, ONE_OF_TWO),
    "one of two cards is enough": (both(test="any"), TWO, ONE_OF_TWO),
    "the payment runs beside its approval": (flow(together([approval()], [pay()])), None, UNAPPROVED),
    "the payment runs beside its test": (
        flow(
            together(
                [
                    {
                        "name": "small",
                        "kind": "branch",
                        "cases": [where("$.amount", "less-than", 5, next="ok")],
                    },
                    done("ok"),
                ],
                [pay()],
            )
        ),
        None,
        UNAPPROVED,
    ),
    "two branches share an approval": (flow(approval(), together([pay("first")], [pay()])), None, USED),
    "a branch changes the amount": (
        flow(approval(), together(CHANGE, [tool("note", {})]), pay()),
        None,
        NOT_SHOWN,
    ),
    "the list is not shown": (flow(approval(), each(pay())), None, EVERY_ITEM),
    "each line is paid twice": (
        flow(approval(**LINES_SHOWN), each(pay("first", **ITEM), pay(**ITEM))),
        None,
        USED,
    ),
    "the list is paid twice": (
        flow(approval(**LINES_SHOWN), each(pay("first", **ITEM), name="once"), each(pay(**ITEM))),
        None,
        USED,
    ),
    "each line is paid for each line": (
        flow(approval(**LINES_SHOWN), each(each(pay(**ITEM), name="inner"))),
        None,
        EVERY_ITEM,
    ),
    "each line goes to an unseen account": (
        flow(approval(**LINES_SHOWN), each(pay(amount=ITEM["amount"]))),
        None,
        "did not show the “Iban”",
    ),
    "a called flow pays unasked": (
        flow(runs("payer")),
        None,
        f"“Pay” in “Run payer” is reached and {UNAPPROVED}",
    ),
    "a called flow pays twice": (flow(approval(), runs("payer", name="first"), runs("payer")), None, USED),
    "a called flow's refusal pays": (after_approver("refused"), None, "does not approve"),
    "a called flow's failure pays": (
        flow(
            runs("approver", assignTo="verdict", onFailure=SKIP),
            unless(where("$.verdict", "not-equals", "refused"), "yes", "end"),
            pay(),
            done(),
        ),
        None,
        UNAPPROVED,
    ),
    "a hold is kept unasked": (flow(HOLD, KEEP), ROW_RULE, "nobody has approved"),
    "another amount is held": (flow(HOLD, CHANGE, approval(), KEEP), ROW_RULE, NOT_SHOWN),
    "a row is changed unasked": (
        flow(HOLD | {"name": "pay", "tool": "rows.add"}),
        ROW_RULE,
        "nobody has approved",
    ),
}
