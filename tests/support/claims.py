"""A run that leaves its data everywhere that a run can."""

from django.db import connection

from flowstudio.language import codec
from tests.support.flows import flow
from tests.support.runs import ask, tool

MARKER = "zq7marker"

CLAIM = flow(
    "claim",
    ask(
        label="Approval",
        question="Pay {{$.name}}?",
        reads=["$.amount", "$.receipt"],
        fields=[{"name": "memo", "type": "text", "default": "For {{$.name}}"}],
        remindAfterMs=3_600_000,
        assignTo="decision",
        next="hold",
    ),
    {"name": "hold", "kind": "wait", "forSignal": "go-{{$.name}}", "assignTo": "news", "next": "pay"},
    tool("pay", label="Pay", input={"json": {"to": "{{$.name}}"}}, assignTo="payment", next="end"),
    {"name": "end", "kind": "done", "outcome": "paid", "output": "{{$.name}}", "message": "Paid {{$.name}}"},
    title="Claim of {{$.name}}",
    uniqueBy=["$.name"],
    input=[
        {"name": "name", "type": "text"},
        {"name": "amount", "type": "number", "currency": "EUR"},
        {"name": "receipt", "type": "file", "required": False},
    ],
)


def claim_until_paying(runs, name=MARKER, *, receipt=None):
    """Gives the run, and its call to the bank. `CLAIM` must be published."""
    member, reviewer = runs.api(runs.cast.member), runs.api(runs.cast.second_reviewer)
    receipt = receipt or member.upload(f"{name}.txt", name.encode()).json()["id"]
    run = runs.start("claim", {"name": name, "amount": 900, "receipt": receipt}, by=runs.cast.member)
    (card,) = runs.cards()
    assert (
        reviewer.post(f"checkpoints/{card['id']}/comments/", {"text": f"Is {name} ours?"}).status_code == 201
    )
    runs.later(60_000)
    answered = runs.answer(card, {"choice": "yes", "memo": f"To {name}"}, comment=f"I know {name}.")
    assert answered.status_code == 200, answered.content
    assert runs.author.post(f"runs/{run}/signals/go-{name}/", {"from": name}).status_code == 202
    (call,) = runs.work()
    return run, call


def paid_claim(runs, name=MARKER, **more):
    run, call = claim_until_paying(runs, name, **more)
    runs.reply(call, {"body": name})
    return run


def tables_holding(text):
    """Searches every row of every table, so that a new table cannot be forgotten."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if text in codec.dumps([list(map(str, row)) for row in cursor.fetchall()]).casefold():
                found.add(table)
    return found
