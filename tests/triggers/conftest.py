import pytest

from tests.support.flows import flow

FIELDS = [
    {"name": "name", "type": "text"},
    {"name": "amount", "type": "number", "required": False},
    {"name": "tags", "type": "list", "items": {"type": "text"}, "required": False},
    {"name": "receipt", "type": "file", "required": False},
]


class Triggers:
    def __init__(self, runs):
        self.runs, self.author, self.stranger = runs, runs.author, runs.api(None)

    def order(self, *steps, **more):
        thanks = {"name": "end", "kind": "done", "outcome": "taken", "message": "Thanks, {{$.name}}."}
        self.runs.publish(flow("order", *(steps or [thanks]), **{"input": FIELDS} | more))

    def free(self, *steps):
        self.runs.publish(flow("order", *steps))

    def ask_for(self, kind, **settings):
        return self.author.post("flows/order/triggers/", {"kind": kind, **settings})

    def add(self, kind, **settings):
        made = self.ask_for(kind, **settings)
        assert made.status_code == 201, made.content
        return made.json()

    def get(self, trigger):
        return self.author.get(f"triggers/{trigger['id']}/").json()

    def send(self, trigger, body=None, content_type="application/json", **headers):
        url = trigger["url"].replace("/forms/", "/api/v1/forms/")
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.stranger.post(url, body, content_type=content_type, headers=headers)

    def started(self):
        return self.author.get("runs/").json()["results"][::-1]

    def state(self, response):
        assert response.status_code == 201, response.content
        return self.runs.get(response.json()["id"])["state"]


@pytest.fixture
def triggers(runs):
    return Triggers(runs)
