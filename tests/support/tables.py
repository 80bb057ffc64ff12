"""A table of budgets, and the steps and the flow that draw on it."""

from urllib.parse import quote

from tests.support.flows import flow
from tests.support.runs import ask

BUDGETS = {
    "id": "budgets",
    "name": "Budgets",
    "key": "team",
    "columns": [
        {"name": "team", "type": "text", "label": "Team"},
        {"name": "left", "type": "number", "currency": "EUR", "label": "Left"},
        {"name": "note", "type": "text", "required": False},
    ],
}


def rows_step(verb, name=None, table="budgets", next=None, more=None, **given):
    step = {"name": name or verb, "kind": "tool", "tool": f"rows.{verb}", "assignTo": name or verb}
    return step | {"input": {"table": table, **given} if given else {}, "next": next} | (more or {})


def hold(amount="{{$.amount}}", **more):
    return rows_step("hold", **{"key": "Sales", "column": "left", "amount": amount} | more)


def purchase(*before_keeping, id="purchase", **more):
    """Holds the amount, asks, and keeps it on a yes."""
    first = before_keeping[0]["name"] if before_keeping else "keep"
    case = {"path": "$.answer", "operator": "equals", "value": "yes", "next": first}
    return flow(
        id,
        hold(next="ask"),
        ask(assignTo="answer", next="route", **more),
        {"name": "route", "kind": "branch", "cases": [case], "otherwise": "refused"},
        *before_keeping,
        rows_step("keep"),
        {"name": "refused", "kind": "done", "outcome": "refused"},
        input=[{"name": "amount", "type": "number", "currency": "EUR"}],
    )


class TableClient:
    def __init__(self, client, definition=BUDGETS, *rows):
        self.client, self.path = client, f"tables/{definition['id']}/"
        made = client.post("tables/", definition)
        assert made.status_code == 201, made.content
        for values in rows:
            assert (added := self.add(values)).status_code == 201, added.content

    def at(self, key):
        return f"{self.path}rows/{quote(str(key), safe='')}/"

    def add(self, values, **more):
        return self.client.post(f"{self.path}rows/", {"values": values, **more})

    def get(self, key="Sales"):
        return self.client.get(self.at(key)).json()

    def change(self, key, **values):
        return self.client.patch(self.at(key), {"values": values, "revision": self.get(key)["revision"]})

    def rows(self):
        return [row["values"] for row in self.client.get(f"{self.path}rows/").json()["results"]]

    def history(self, key="Sales"):
        return self.client.get(f"{self.at(key)}history/").json()["results"][::-1]

    def balance(self, key="Sales"):
        """The number, and how much of it is held."""
        row = self.get(key)
        return row["values"]["left"], row["held"].get("left", 0)

    def allow(self, by=None, **rights):
        changed = (by or self.client).patch(f"{self.path}access/", rights)
        assert changed.status_code == 200, changed.content
        return changed.json()
