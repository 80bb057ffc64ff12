"""The real runner on a test clock, driven by hand."""

import pytest

from flowstudio.engine.core.outcomes import Succeeded
from flowstudio.runs import clock, driving
from flowstudio.runs.worker import sweeping
from tests.support.events import assert_typed
from tests.support.flows import create

START = 1_800_000_000_000


def tool(name, **more):
    """A call that is not repeatable. The tests reply to it themselves, so nothing is sent."""
    request = {"url": "https://bank.example/pay", "method": "POST"} | more.pop("input", {})
    return {"name": name, "kind": "tool", "tool": "http.request", "input": request} | more


def ask(name="ask", **more):
    return {"name": name, "kind": "checkpoint", "question": "Go on?", "options": ["yes", "no"]} | more


def four_eyes(**more):
    """Two approvals side by side, which one person cannot both give."""
    steps = (ask("first", excludeAnswerersOf=["second"]), ask("second", excludeAnswerersOf=["first"]))
    branches = [{"name": step["name"], "steps": [step], "start": step["name"]} for step in steps]
    return {"name": "both", "kind": "parallel", "branches": branches} | more


class Runs:
    def __init__(self, api, cast):
        self.api, self.cast, self.now = api, cast, START
        self.author = api(cast.author)

    def publish(self, definition):
        create(self.author, definition, publish=True)

    def start(self, definition, given=None, *, by=None):
        """`definition` is published first; an id names a flow that already is."""
        if not isinstance(definition, str):
            self.publish(definition)
            definition = definition["id"]
        started = self.api(by or self.cast.author).post(f"flows/{definition}/runs/", {"input": given or {}})
        assert started.status_code == 201, started.content
        return started.json()["id"]

    def get(self, run):
        return self.author.get(f"runs/{run}/").json()

    def events(self, run, *types):
        events = self.author.get(f"runs/{run}/events/?limit=10000").json()["results"]
        assert_typed(events)
        return [event for event in events if not types or event["type"] in types]

    def work(self):
        """Does all that is due, and gives the calls that were claimed."""
        claims = []
        while due := dict.fromkeys(run for runs in sweeping.sweep().lanes.values() for run in runs):
            for run in due:
                claims += driving.drive(run)
        return claims

    def reply(self, claim, value=None):
        return self.send(claim, Succeeded(claim.call.id, value))

    def send(self, claim, reply):
        return driving.drive(claim.caller.run_id, [reply]) + self.work()

    def later(self, ms):
        self.now += ms
        return self.work()

    def cards(self, person=None, status="open"):
        return self.api(person or self.cast.reviewer).get(f"checkpoints/?status={status}").json()["results"]

    def answer(self, card, value, person=None, **more):
        client = self.api(person or self.cast.reviewer)
        return client.post(f"checkpoints/{card['id']}/answer/", {"value": value, **more})


@pytest.fixture
def runs(api, cast, monkeypatch):
    runs = Runs(api, cast)
    monkeypatch.setattr(clock, "now", lambda: runs.now)
    return runs
