"""Agents at work on the real runner and performers, with a model that lives in the test's own process."""

import asyncio
import json
from collections import deque
from decimal import Decimal
from itertools import count

import pytest

from flowstudio.agents import attachments, performing
from flowstudio.agents.providers import asking
from flowstudio.agents.providers.requests import Completion, Usage
from flowstudio.engine.agents.messages import Message, Text, ToolResult, ToolUse
from flowstudio.engine.core.effects import ToolCall, kind_of
from flowstudio.engine.core.outcomes import Failed
from flowstudio.language.failures import StepError
from flowstudio.runs.handlers import performers
from tests.support.definitions import an_agent
from tests.support.flows import flow

PAY = ("http.request", {"url": "https://bank.example/pay", "method": "POST"})
LOOK = ("http.request", {"url": "https://bank.example/balance"})
CENT = Usage(10, 5, cost=Decimal("0.25"))
_ids = count(1)


def says(text, usage=CENT):
    return Completion(
        Message("assistant", [Text(text if isinstance(text, str) else json.dumps(text))]), usage
    )


def uses(*calls, usage=CENT):
    """Each is (tool, arguments) or (tool, arguments, id)."""
    blocks = [
        ToolUse(
            id[0] if id else f"c{next(_ids)}", tool, given if isinstance(given, str) else json.dumps(given)
        )
        for tool, given, *id in calls
    ]
    return Completion(Message("assistant", blocks), usage)


def cut_short(*finished):
    def answer(_request, progress):
        progress.finished, progress.usage = list(finished), CENT
        raise asyncio.CancelledError

    return answer


def asks(name="ask", agent="clerk", **more):
    return {"name": name, "kind": "agent", "agentId": agent, "prompt": "Do it.", "assignTo": name} | more


def texts(request):
    """What each message says, with a tool's results."""
    return [
        one.text + "|".join(block.content for block in one.blocks if isinstance(block, ToolResult))
        for one in request.messages
    ]


def publish(client, kind, definition):
    created = client.post(f"{kind}s/", {"definition": definition})
    assert created.status_code == 201, created.content
    assert client.post(f"{kind}s/{definition['id']}/publish/", {"version": 1}).status_code == 200


class Crew:
    def __init__(self, runs):
        self.runs, self.author, self.window = runs, runs.author, 100_000
        self.requests, self.connections, self.unanswered = [], [], deque()

    def agent(self, id="clerk", **keys):
        publish(self.author, "agent", an_agent(id, **keys))

    def team(self, *members, id="desk", **keys):
        process = "manager-led" if "manager" in keys else "sequential"
        team = {"id": id, "name": "Desk", "process": process, "members": members, "budget": {"maxSteps": 20}}
        publish(self.author, "team", team | keys)

    def script(self, *answers):
        self.unanswered.extend(answers)

    def answer(self, _request):
        return self.unanswered.popleft()

    async def ask(self, connection, request, *, on_text=None, progress=None):
        self.requests.append(request)
        self.connections.append(connection)
        answer = self.answer(request)
        if isinstance(answer, Exception):
            raise answer
        if on_text:
            on_text("…")
        return answer(request, progress) if callable(answer) else answer

    def start(self, *steps, given=None, **more):
        """Gives the first claims."""
        self.run = self.runs.start(flow("job", *steps, **more), given)
        return self.runs.work()

    def perform(self, claim):
        """Nothing here really waits, so a performer needs no event loop."""
        try:
            performers[kind_of(claim.call)](claim.call, claim.caller).send(None)
        except StopIteration as end:
            return end.value
        except StepError as error:
            return Failed(claim.call.id, error.kind, error.message)
        raise AssertionError("The performer waited.")

    def turn(self, claim):
        return self.runs.send(claim, self.perform(claim))

    def talk(self, claims):
        """Until only tool calls are left, which it gives."""
        waiting, tools = deque(claims), []
        while waiting:
            if isinstance((claim := waiting.popleft()).call, ToolCall):
                tools.append(claim)
            else:
                waiting.extend(self.turn(claim))
        return tools

    def play(self, *steps, **more):
        assert self.talk(self.start(*steps, **more)) == []
        return self.state

    def send(self, mode, text=None, *, step="ask", key=None, **more):
        body = {"step": step, "mode": mode, "text": text, **more}
        headers = {"Idempotency-Key": key} if key else {}
        return self.author.post(f"runs/{self.run}/messages/", body, headers=headers)

    def retry(self):
        self.run = self.author.post(f"runs/{self.run}/retry/", {}).json()["id"]
        return self.runs.work()

    @property
    def state(self):
        return self.runs.get(self.run)

    @property
    def transcripts(self):
        return self.author.get(f"runs/{self.run}/transcripts/").json()["results"]

    @property
    def calls(self):
        return [call for one in self.transcripts for message in one["messages"] for call in message["calls"]]

    @property
    def notices(self):
        return [event["message"] for event in self.runs.events(self.run, "notice")]


@pytest.fixture
def crew(runs, monkeypatch):
    crew = Crew(runs)

    async def at_once(work, *arguments):
        return work(*arguments)

    async def by_name(_workspace, name, **_):
        return name

    async def window(*_):
        return crew.window

    monkeypatch.setattr(performing, "retry_on_outage", at_once)
    monkeypatch.setattr(attachments, "retry_on_outage", at_once)
    monkeypatch.setattr(performing, "open_connection", by_name)
    monkeypatch.setattr(asking, "ask", crew.ask)
    monkeypatch.setattr(asking, "context_window", window)
    return crew
