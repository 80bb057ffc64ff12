"""The steps and small flows that `shapes` is made of."""

from typing import NamedTuple

from tests.support.definitions import done, tool, where
from tests.support.proofs import (
    AMOUNT,
    PAYMENT,
    card,
    flow,
    over,
    pay,
    rule,
)

FORM = [*PAYMENT, AMOUNT | {"name": "estimate"}, {"name": "urgent", "type": "boolean"}]
CLAIM = {"amount": 60_000, "iban": "DE02", "estimate": 1, "urgent": False}
SENT = {"amount": "{{$.amount}}", "iban": "{{$.iban}}"}
URGENT = where("$.urgent", "equals", True)
MANAGER = {"from": "$run.startedBy.manager"}
END = [done("paid", outcome="paid"), done("no", outcome="refused")]
YES = [{"value": "Approve"}]


class Shape(NamedTuple):
    flows: list  # the first calls the others
    cards: list  # those that the rules rely on
    slips: dict
    harmless: dict
    rules: list = [rule()]
    given: dict = CLAIM
    outcomes: dict = {}
    paid: list = [{"amount": 60_000, "iban": "DE02"}]


def decide(name, condition, then, otherwise):
    return {"name": name, "kind": "branch", **route(condition, then), "otherwise": otherwise}


def route(condition, then):
    return {"cases": [condition | {"next": then}]}


def said(name, answer="Approve"):
    return where(f"$.{name} answer", "equals", answer)


def asks(name, then, group="Finance", otherwise="no", **keys):
    return [card(name, group, **keys), decide(f"{name} exits", said(name), then, otherwise)]


def doubled(then, key="amount"):
    given = {"first": f"{{{{$.{key}}}}}", "operation": "multiply", "second": 2}
    return tool("double", given, "number.calculate", assignTo=key, next=then)


def tiers(low=500, middle=5000, high=50_000):
    return {"cases": [over(high, next="board"), over(middle, next="cfo"), over(low, next="ask")]}


def bands(low=500, high=5000):
    small = {"any": [where("$.amount", "less-than", low), where("$.amount", "equals", low)], "next": "pay"}
    return {"cases": [small, where("$.amount", "less-than", high, next="ask")]}


PAY = [pay(), *END]
LARGE = decide("large", over(500), "ask", "pay")
RAISED = {"large": route(over(5000), "ask")}
LOWERED = {"large": route(over(100), "ask")}
REVISE = [
    {
        "name": "revise",
        "kind": "checkpoint",
        "question": "New amount?",
        "fields": [AMOUNT],
        "assignTo": "new",
    },
    tool("change", {"value": "{{$.new.amount}}"}, "data.change", assignTo="amount", next="large"),
]
AGAIN = {"cases": [said("ask") | {"next": "pay"}, said("ask", "Change") | {"next": "revise"}]}
PAYER = flow(tool("begin", {}), pay("send"), END[0], id="payer", input=PAYMENT)
VERDICT = where("$.verdict", "equals", "approved")
APPROVAL = flow(
    decide("large", over(500), "ask", "yes"),
    asks("ask", "yes"),
    done("yes", outcome="approved"),
    END[1],
    id="approval",
    input=PAYMENT,
)
LOOK_UP = {"connection": "bank", "method": "GET", "url": "suppliers/1"}
ACCOUNT = "{{$.supplier.body.iban}}"
BOTH = [said("ask"), said("legal")]
BATCH = [{"amount": 600, "iban": "A"}, {"amount": 700, "iban": "B"}]
SKIP = where("$.amount", "less-than", 500)
TOTAL = tool("sum", {"list": "{{$.lines}}", "column": "amount"}, "list.sum", assignTo="total")
