"""Conversations whose server dies at random store operations, while people steer, approve and stop."""

from collections import Counter, defaultdict
from contextlib import suppress
from random import Random
from uuid import UUID

from django.db import connection

from flowstudio.agents.performing import text_written
from flowstudio.agents.providers.requests import Usage
from flowstudio.audit.verification import verify
from flowstudio.engine.agents.messages import ToolResult
from flowstudio.engine.core.effects import ModelCall, ToolCall
from flowstudio.engine.core.outcomes import Succeeded
from flowstudio.runs import driving
from flowstudio.runs.models import OpenEffect
from tests.support.crew import asks, says, uses
from tests.support.flows import flow

SEEDS = 60
TEAMWORK = {"name": "ask", "kind": "team", "teamId": "desk", "prompt": "Do it."}
STEPS = {"plain": asks(agent="plain"), "careful": asks(agent="careful"), "team": TEAMWORK}


class Killed(BaseException):
    pass


class World:
    def __init__(self, crew, seed):
        self.crew, self.random, self.shape = crew, Random(seed), list(STEPS)[seed % 3]
        self.crashes = [self.random.randint(0, 4) for _ in range(self.random.randint(1, 5))]
        self.claims, self.replies, self.sent, self.seen = [], [], Counter(), Counter()
        self.unsent = [(self.random.choice(["steer", "follow-up"]), f"message {n}") for n in range(3)]
        self.unsent += [("stop", None)] * (seed % 5 == 0)
        self.accepted, self.tags = [], iter(range(1000))
        crew.answer, crew.run = self.answer, crew.runs.start(self.shape)
        crew.requests.clear()
        self.run = UUID(crew.run)

    def answer(self, request):
        random, usage = self.random, Usage(self.random.choice([10, 10, 10, 90_000]), 5, cost=1)
        if request.tools and (self.crashes or random.random() < 0.2):
            tools = [tool.name for tool in request.tools]
            return uses(*(self.call(random.choice(tools)) for _ in range(random.randint(1, 2))), usage=usage)
        return says("A reply.", usage)

    def call(self, tool):
        if tool == "delegate":
            return tool, {"member": "helper", "task": "Help."}
        method = self.random.choice(["GET", "POST"])
        return tool, {"url": f"https://bank.example/{next(self.tags)}", "method": method}

    def play(self):
        while self.claims or self.replies or OpenEffect.objects.filter(run_id=self.run).exists():
            moves = [self.perform] * 3 * bool(self.claims) + [self.deliver] * 3 * bool(self.replies)
            moves += [self.approve] * OpenEffect.objects.filter(run_id=self.run, is_call=False).exists()
            if moves and self.unsent and (self.unsent[0][0] != "stop" or not self.crashes):
                moves += [self.write] * 2
            if self.replies and not self.claims and self.random.random() < 0.1:
                moves = [self.shut_down]
            self.risk(self.random.choice(moves or [self.restart]))

    def risk(self, move):
        """A crash comes before one of the move's statements, or else just after its commit."""
        if not self.crashes or self.crashes[0]:
            self.crashes[:1] = [left - 1 for left in self.crashes[:1]]
            move()
            return
        self.crashes.pop(0)
        statements = iter(range(self.random.randint(0, 16)))

        def die(execute, sql, *more):
            if "SAVEPOINT" not in sql and next(statements, None) is None:
                self.seen["crashes in a transaction"] += connection.savepoint_ids != []
                raise Killed
            return execute(sql, *more)

        unsent = list(self.unsent)
        with suppress(Killed), connection.execute_wrapper(die):
            move()
        self.claims, self.replies, self.unsent = [], [], unsent  # nobody heard the answer

    def restart(self):
        self.crew.runs.now += driving.LEASE_MS
        self.claims = driving.drive(self.run)

    def perform(self):
        claim = self.claims.pop(self.random.randrange(len(self.claims)))
        if isinstance(claim.call, ToolCall):
            self.sent[claim.call.input["url"]] += 1
            self.replies.append(Succeeded(claim.call.id, claim.call.input["url"]))
        else:
            self.replies.append(self.crew.perform(claim))

    def deliver(self):
        self.claims += driving.drive(self.run, [self.replies.pop(self.random.randrange(len(self.replies)))])

    def shut_down(self):
        assert driving.drive(self.run, self.replies, room=0) == []  # 9
        self.replies = []
        self.seen["shutdowns"] += 1

    def approve(self):
        self.crew.runs.answer(self.crew.runs.cards()[0], self.random.choice(["Approve", "Approve", "Refuse"]))

    def write(self):
        mode, text = self.unsent.pop(0)
        model = {"model": text} if self.shape != "team" and text == "message 1" else {}
        if self.crew.send(mode, text, key=f"{mode} {text}", **model).status_code == 202 and text:
            self.accepted.append(text)


def check_queue(world, events, is_stopped):
    """Promises 1, 2 and 7."""
    [top] = [one for one in world.crew.transcripts if one["delegatedBy"] is None]
    said = [message["text"] for message in top["messages"] if message["by"]]
    assert sorted(said + [one["text"] for one in top["queued"]]) == sorted(set(world.accepted))
    assert is_stopped or (top["queued"], top["messages"][-1]["role"]) == ([], "assistant")
    queues, joined, would_stop = defaultdict(list), [], False
    for event in (one for one in events if one.get("transcript") == top["id"]):
        if event["type"] == "agent-queued":
            queues[event["mode"]].append(event["messageId"])
        elif event.get("source") in ("steer", "follow-up"):
            assert queues[event["source"]].pop(0) == event["messageId"]
            assert event["source"] == "steer" or (would_stop and not queues["steer"])
            joined.append(event["source"])
            world.seen[event["source"]] += 1
        elif event["type"] == "agent-asked":
            assert joined or not queues["steer"]
            assert len(joined) <= 1 or world.shape == "careful"
        elif event.get("said", {}).get("role") == "assistant":
            joined, would_stop = [], all(block["type"] == "text" for block in event["said"]["blocks"])
    if "message 1" in said and world.shape != "team" and not is_stopped:
        assert world.crew.requests[-1].model == "message 1"


def check_calls(world, events):
    """Promises 3 and 4, and 6 as far as the model could tell."""
    for request in world.crew.requests:
        assert request.messages[0].role == request.messages[-1].role == "user"
        for before, message in zip([None, *request.messages], request.messages, strict=False):
            results = [block.id for block in message.blocks if isinstance(block, ToolResult)]
            assert results == [use.id for use in (before.tool_uses if before else ())]
    blocks = [block for event in events for block in event.get("said", {}).get("blocks", ())]
    asked, answered = (
        [one["id"] for one in blocks if one["type"] == kind] for kind in ("tool-use", "tool-result")
    )
    assert sorted(asked) == sorted(set(answered)) == sorted(answered)
    unaccounted = Counter(world.sent)
    for call in (one for one in world.crew.calls if one["tool"] != "delegate"):
        times, repeatable = unaccounted.pop(call["input"]["url"], 0), call["input"]["method"] == "GET"
        assert times <= {"refused": 0}.get(call["status"], 6 if repeatable else 1)
        assert call["status"] in ("done", "refused", "aborted", *(() if repeatable else ["interrupted"]))
        assert call["status"] != "done" or (times and call["result"] == call["input"]["url"])
        world.seen[call["status"]] += 1
        world.seen["repeats"] += times > 1
    assert not unaccounted


def test_the_nine_promises_hold_through_crashes(crew, monkeypatch):
    crew.agent("plain", tools=["http.request"], maxTurns=99)
    crew.agent(
        "careful", tools=["http.request"], needsApproval=["http.request"], queueMode="all", maxTurns=99
    )
    members = ({"name": name, "agentId": "plain"} for name in ("boss", "helper"))
    crew.team(*members, manager="boss", budget={"maxSteps": 999})
    for name, step in STEPS.items():
        crew.runs.publish(flow(name, step, budget={"maxSteps": 999}))
    seen = Counter()

    def broken_observer(**_):  # 8
        seen["failures of an observer"] += 1
        raise RuntimeError

    text_written.connect(broken_observer, ModelCall)
    monkeypatch.setattr("django.dispatch.dispatcher.logger.disabled", True)
    for seed in range(SEEDS):
        print("seed", seed)
        world = World(crew, seed)
        world.play()
        run, events = crew.state, crew.runs.events(crew.run)
        types = Counter(event["type"] for event in events)
        is_stopped = bool(types["agent-halted"])
        assert not world.crashes
        assert (run["error"] or {}).get("kind", run["status"]) == ("cancelled" if is_stopped else "completed")
        assert (types["run-ended"], types["agent-ended"]) == (1, types["agent-started"])  # 5
        assert run["spend"]["costMinorUnits"] == sum(event.get("cost", 0) for event in events)
        check_queue(world, events, is_stopped)
        check_calls(world, events)
        seen += world.seen + Counter(summaries=sum(event.get("source") == "summary" for event in events))
    assert verify()["runs"] == SEEDS
    wanted = ["crashes in a transaction", "failures of an observer", "shutdowns", "steer", "follow-up"]
    wanted += ["summaries", "done", "refused", "aborted", "interrupted", "repeats"]
    assert [what for what in wanted if not seen[what]] == []
