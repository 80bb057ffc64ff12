"""Flows that pay through the connection `bank`, and a rule for it."""

from tests.support.definitions import body

BANK = {"name": "bank", "kind": "http", "settings": {"baseUrl": "https://bank.example/v1"}}
RULE = {
    "name": "Finance over 500",
    "when": {"path": "$.json.amount", "operator": "greater-than", "value": 500},
    "approvers": {"groups": ["finance"]},
    "shown": ["$.json.amount", "$.json.iban"],
}
PAYMENT = [
    {"name": "amount", "type": "number", "label": "Amount", "currency": "EUR"},
    {"name": "iban", "type": "text"},
]
LINES = [{"name": "lines", "type": "list", "items": {"type": "object", "fields": PAYMENT}}]
LARGE = {"amount": 5000, "iban": "DE02"}


def paying(*steps, id="claim", input=PAYMENT, **keys):
    return {"id": id, "name": id.title(), "input": input, "budget": {"maxSteps": 200}, **body(*steps), **keys}


def approval(name="ask", **keys):
    """Whatever is answered, the flow goes on: only the check stands in the way."""
    asked = {"question": "Pay?", "options": ["Approve", "Reject"], "reads": ["$.amount", "$.iban"]}
    return {"name": name, "kind": "checkpoint", **asked, "assignees": {"groups": ["finance"]}, **keys}


def pay(name="pay", amount="{{$.amount}}", iban="{{$.iban}}", sent=None, **keys):
    given = {
        "connection": "bank",
        "method": "POST",
        "url": "payments",
        "json": {"amount": amount, "iban": iban},
    }
    return {"name": name, "kind": "tool", "tool": "http.request", "input": given | (sent or {}), **keys}


def pay_item(name="pay", **keys):
    return pay(name, "{{$.item.amount}}", "{{$.item.iban}}", **keys)


def careful(threshold=500, id="claim"):
    """It keeps the rule, unless the threshold is raised."""
    large = {"path": "$.amount", "operator": "greater-than", "value": threshold, "next": "ask"}
    approved = {"path": "$.answer", "operator": "equals", "value": "Approve", "next": "pay"}
    return paying(
        {"name": "large", "kind": "branch", "cases": [large], "otherwise": "pay"},
        approval(excludeStarter=True, assignTo="answer"),
        {"name": "exits", "kind": "branch", "cases": [approved], "otherwise": "rejected"},
        pay(),
        {"name": "paid", "kind": "done", "outcome": "paid"},
        {"name": "rejected", "kind": "done", "outcome": "rejected"},
        id=id,
    )
