from urllib.parse import urlencode

import pytest

from flowstudio.language import codec
from tests.support.flows import flow
from tests.support.runs import ask

FIELDS = [
    {"name": "supplier", "type": "text", "required": False},
    {"name": "amount", "type": "number", "currency": "EUR", "places": 9, "required": False},
    {"name": "due", "type": "date", "required": False},
    {"name": "urgent", "type": "boolean", "required": False},
]


class Invoices:
    """A flow whose requests wait at a card, and its register as the author reads it."""

    def __init__(self, runs):
        self.runs = runs

    def definition(self, *steps, fields=FIELDS):
        return flow("invoice", *steps or [ask()], input=fields)

    def send(self, *inputs):
        return [self.runs.start("invoice", given, by=self.runs.cast.member) for given in inputs]

    def call(self, part="", **query):
        texts = {key: codec.dumps(value) if type(value) is list else value for key, value in query.items()}
        return self.runs.author.get(f"flows/invoice/register/{part}?{urlencode(texts)}")

    def read(self, part="", **query):
        reply = self.call(part, **query)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def numbers(self, **query):
        """Of all its pages."""
        page = self.read(**query)
        rows = page["results"]
        while page["next"]:
            page = self.runs.author.get(page["next"]).json()
            rows += page["results"]
        return [row["number"] for row in rows]


@pytest.fixture
def invoices(runs):
    return Invoices(runs)


@pytest.fixture
def published(invoices):
    invoices.runs.publish(invoices.definition())
    return invoices
