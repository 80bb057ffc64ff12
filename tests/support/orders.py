"""An order that the member requests, and that two people in turn approve or send back."""

from tests.support.flows import flow
from tests.support.runs import ask, tool

FIELDS = [
    {"name": "reference", "type": "text"},
    {"name": "quantity", "type": "number"},
    {"name": "note", "type": "text", "required": False},
]


def approval(name, person, **more):
    addressed = {"assignees": {"users": [person]}, "reads": ["$.reference", "$.quantity"]}
    return ask(name, label=name.title(), assignTo=name, sendBack=True, **addressed) | more


def order(**more):
    return flow(
        "order",
        approval("manager", "reviewer", next="finance"),
        approval("finance", "second-reviewer", next="buy"),
        tool("buy", label="Buy", input={"json": {"quantity": "{{$.quantity}}"}}, next="end"),
        {"name": "end", "kind": "done", "outcome": "ordered", "message": "Ordered. {{$.note}}"},
        **{"input": FIELDS, "uniqueBy": ["$.reference"], "title": "Order {{$run.number}}"} | more,
    )


class Orders:
    def __init__(self, runs):
        self.runs, self.cast, self.member = runs, runs.cast, runs.api(runs.cast.member)

    def start(self, definition=None, **given):
        given = {"reference": "A-1", "quantity": 5} | given
        return self.runs.start(definition or order(), given, by=self.cast.member)

    def card(self, person=None):
        (card,) = self.runs.cards(person)
        return card

    def approve(self, person=None):
        assert self.runs.answer(self.card(person), "yes", person).status_code == 200

    def send_back(self, comment="Too many.", person=None, card=None):
        path = f"checkpoints/{(card or self.card(person))['id']}/send-back/"
        return self.runs.api(person or self.cast.reviewer).post(path, {"comment": comment})

    def resubmit(self, run, headers=None, **given):
        given = {"reference": "A-1", "quantity": 3} | given
        return self.member.post(f"runs/{run}/resubmit/", {"input": given}, headers=headers)

    def is_intact(self):
        return self.runs.api(self.cast.auditor).post("audit/verify/").json()["intact"]
