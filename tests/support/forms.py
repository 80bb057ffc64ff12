"""The forms of a purchase and of a request for leave."""

from tests.support.flows import flow


def when(path, operator, value=None):
    return {"path": path, "operator": operator} | ({} if value is None else {"value": value})


def arithmetic(first, operation, second):
    return {"tool": "number.calculate", "input": {"first": first, "operation": operation, "second": second}}


def sum_of(list_path, column):
    return {"tool": "list.sum", "input": {"list": f"{{{{{list_path}}}}}", "column": column}}


LINE = [
    {"name": "item", "type": "text"},
    {"name": "quantity", "type": "number", "min": 1},
    {"name": "price", "type": "number", "currency": "EUR"},
    {
        "name": "amount",
        "type": "number",
        "calculate": arithmetic("{{$.quantity}}", "multiply", "{{$.price}}"),
    },
]
PURCHASE = [
    {
        "name": "lines",
        "type": "list",
        "min": 1,
        "section": "What you need",
        "items": {"type": "object", "label": "Line", "fields": LINE},
    },
    {"name": "total", "type": "number", "calculate": sum_of("$.lines", "amount")},
    {
        "name": "offers",
        "type": "list",
        "items": {"type": "file", "label": "Offer"},
        "min": 3,
        "showIf": when("$.total", "greater-than", 5000),
    },
]
LEAVE = [
    {"name": "kind", "type": "choice", "options": ["Holiday", "Sick", "Unpaid"]},
    {"name": "firstDay", "type": "date", "min": "today"},
    {"name": "lastDay", "type": "date", "min": "{{$.firstDay}}"},
    {
        "name": "days",
        "type": "number",
        "calculate": {
            "tool": "date.between",
            "input": {
                "from": "{{$.firstDay}}",
                "to": "{{$.lastDay}}",
                "unit": "working-days",
                "inclusive": True,
            },
        },
    },
    {"name": "reason", "type": "text", "format": "long", "showIf": when("$.kind", "equals", "Unpaid")},
]
DECISION = {
    "name": "ask",
    "kind": "checkpoint",
    "question": "Buy for {{$.total}}?",
    "options": ["Approve", "Reject"],
    "reads": ["$.lines"],
    "assignTo": "answer",
    "fields": [
        {"name": "reason", "type": "text", "showIf": when("$.choice", "equals", "Reject")},
        {"name": "granted", "type": "number", "currency": "EUR", "required": False, "max": "{{$.total}}"},
    ],
}


def purchase():
    return flow("purchase", DECISION, input=PURCHASE)


def leave():
    return flow("leave", input=LEAVE)
