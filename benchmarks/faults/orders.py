"""The flows that a trial runs, and what each must end with."""

from typing import Any

from benchmarks.faults.ledger import Order
from tests.support.definitions import agent, an_agent, ask, body, call, done, each, tool

KINDS = ("read", "pay", "card", "timer", "map", "subflow", "agent", "budget")
WITH_CARD = ("card", "subflow")
AGENT_IN_DOUBT = "Somebody must look into this payment."
FUNDS = 10**9
BUDGETS = {
    "id": "budgets",
    "name": "Budgets",
    "key": "team",
    "columns": [
        {"name": "team", "type": "text"},
        *({"name": name, "type": "number"} for name in ("left", "asked", "spent")),
    ],
}
FIRST_ROW = {"team": "all", "left": FUNDS, "asked": 0, "spent": 0}
_LINES = ["a", "b", "c"]


def price_of(order_id: str, line: str) -> int:
    return int.from_bytes(f"{order_id}{line}".encode()) % 9_973


def receipt_for(order_id: str, line: str, what: object) -> str:
    return f"{order_id}/{line}: {what}"


def answer_for(order: Order) -> str:
    return f"approved {order.id}"


def paid_lines(order: Order) -> list[str]:
    return {"read": [], "timer": [], "map": _LINES}.get(order.kind, ["all"])


def right_output(order: Order) -> Any:
    if not paid_lines(order):
        return price_of(order.id, "all")
    receipts = [
        receipt_for(
            order.id, line, answer_for(order) if order.kind in WITH_CARD else price_of(order.id, line)
        )
        for line in paid_lines(order)
    ]
    if order.kind == "map":
        items = zip(_LINES, receipts, strict=True)
        return [{"item": line, "ok": True, "output": receipt} for line, receipt in items]
    return receipts[0]


def definitions(bank_url: str) -> list[tuple[str, dict[str, Any]]]:
    """Each with its collection in the API, and after what it refers to."""

    def quote(line: str = "all") -> dict[str, Any]:
        given = {"url": f"{bank_url}/quote", "query": {"order": "{{$.order}}", "line": line}}
        return tool("quote", given, "http.request", assignTo="quote")

    def pay(what: str, line: str = "all") -> list[dict[str, Any]]:
        payment = {"order": "{{$.order}}", "line": line, "what": what}
        given = {"url": f"{bank_url}/pay", "method": "POST", "json": payment}
        # The retry tempts the runner to pay again.
        paying = tool("pay", given, "http.request", assignTo="paid", onFailure={"action": "retry"})
        return [paying, done("paid", output="{{$.paid.body}}")]

    def on_budget(name: str, verb: str, column: str) -> dict[str, Any]:
        return tool(name, {"table": "budgets", "key": "all", "column": column, "amount": price}, verb)

    price, result = "{{$.quote.body}}", done(output="{{$.result}}")
    lines = each("lines", quote("{{$.item}}"), *pay(price, "{{$.item}}"), over=_LINES, concurrency=2)
    paying, paid = pay(price)
    steps = {
        "read": [quote(), done(output=price)],
        "pay": [quote(), *pay(price)],
        "card": [ask("approve", assignTo="answer"), *pay("{{$.answer}}")],
        "timer": [{"name": "pause", "kind": "wait", "forMs": 900}, quote(), done(output=price)],
        "map": [lines | {"assignTo": "result", "onFailure": {"action": "retry"}}, result],
        "subflow": [quote(), call("call", "card", {"order": "{{$.order}}"}, assignTo="result"), result],
        "agent": [
            agent("settle", agentId="clerk", prompt="Settle <{{$.order}}>.", assignTo="result"),
            result,
        ],
        # Every such run draws on one row, before and after a payment that a fault may leave in doubt.
        "budget": [
            quote(),
            on_budget("hold", "rows.hold", "left"),
            on_budget("ask", "rows.add", "asked"),
            paying,
            tool("keep", {}, "rows.keep"),
            on_budget("spend", "rows.add", "spent"),
            paid,
        ],
    }
    shared = {"input": [{"name": "order", "type": "text"}], "budget": {"maxSteps": 50}}
    return [
        ("agents", an_agent("clerk", tools=["http.request"])),
        *(("flows", {"id": kind, "name": kind.title(), **shared, **body(*steps[kind])}) for kind in KINDS),
    ]
