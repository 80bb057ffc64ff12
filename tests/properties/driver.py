"""Plays the outside world for one run: it answers whatever is open, in any order and in any way."""

import json

from flowstudio.engine import advance, start
from flowstudio.engine.agents.messages import Message, Text, ToolUse
from flowstudio.engine.core.effects import (
    Call,
    Card,
    FilesCall,
    ModelCall,
    SignalWait,
    Timer,
    ToolCall,
    WhenCall,
)
from flowstudio.engine.core.execution import Execution
from flowstudio.engine.core.outcomes import Cancel, Elapsed, Failed, ModelReport, Signal, Succeeded
from flowstudio.engine.simulation.dry_run import PRETEND_FACTS
from flowstudio.language import coercion
from tests.properties.generator import input_for

_MOST_OUTCOMES = 3_000


class Driver:
    def __init__(self, flow, random, given=None):
        self.flow, self.random = flow, random
        self.now = self.waited = 0  # the time that calls take is no waiting
        self.parts, self.open = {}, {}
        self.owed = {}  # calls that were stopped in flight
        self.log = []  # each effect as it was opened, and each outcome as it was sent
        self.trouble = random.choice([0, 0.1, 0.3])
        values = coercion.convert(flow.definition.input, input_for(random) if given is None else given)
        self.apply(start(flow, values, 0, facts=PRETEND_FACTS))

    @property
    def execution(self):
        return Execution(self.head, self.parts)

    def apply(self, moved):
        self.head = moved.head
        moved.write_to(self.parts)
        for effect, why in moved.closed.items():
            # A call that a retry went on waiting for can be stopped a second time, and is still owed.
            closed = self.open.pop(effect, None) or self.owed.pop(effect, None)
            if isinstance(closed, Call) and why == "stopped":
                self.owed[effect] = closed
        for effect in moved.effects:
            assert effect.id not in self.open
            self.open[effect.id] = effect
        self.log += moved.effects

    def outcomes(self):
        """Gives each outcome before it is sent, until nothing is open or owed."""
        for _ in range(_MOST_OUTCOMES):
            if not self.open and not self.owed:
                return
            outcome = self._choose()
            yield outcome
            self.log.append(outcome)
            self.apply(advance(self.flow, self.execution, outcome, self.now))
        raise AssertionError("The run does not come to an end.")

    def play(self):
        for _ in self.outcomes():
            pass
        return self

    def _choose(self):
        random = self.random
        if random.random() < self.trouble / 10:
            return random.choice([Signal("go", 1), Signal("go", 2), Signal("other", 3), Cancel()])
        effect = random.choice([*self.open.values(), *self.owed.values()])
        unlucky = random.random() < self.trouble
        if isinstance(effect, Timer) or (unlucky and effect.due_at is not None):
            return self._let_time_pass()
        if isinstance(effect, SignalWait):
            return Signal(effect.name, 1)
        if isinstance(effect, Card):
            answer = random.choice((effect.options or ["Text."]) + [None] * bool(effect.enough))
            return Failed(effect.id, "nobody", "No one.") if unlucky else Succeeded(effect.id, answer)
        cost = random.choice([0, 2])
        if unlucky:
            kind = random.choice(["step-failed", "interrupted", "timeout"])
            return random.choice([Failed(effect.id, kind, "No.", cost)] * 4 + [Elapsed(effect.id)])
        if isinstance(effect, ToolCall):
            record = {"n": random.randint(0, 3), "rows": [1, 2]} | random.choice([{}, {"tip": 1}])
            return Succeeded(effect.id, record, cost)
        if isinstance(effect, FilesCall):
            return Succeeded(effect.id, {"files": [], "leftOut": []})
        if isinstance(effect, ModelCall):
            return Succeeded(effect.id, None, cost, report=ModelReport(message=self._said(), tokens=(1, 1)))
        return Succeeded(effect.id, random.random() < 0.5 if isinstance(effect, WhenCall) else "Text.", cost)

    def _said(self):
        blocks = [Text("Text.")]
        for n in range(self.random.choice([0, 0, 1, 2])):
            pay = ToolUse(str(n), "pay", json.dumps({"tag": f"asked for {len(self.log)}.{n}"}))
            errand = ToolUse(
                str(n), "delegate", json.dumps({"member": self.random.choice("abc"), "task": "Go."})
            )
            blocks.append(self.random.choice([pay, errand]))
        return Message("assistant", blocks)

    def _let_time_pass(self):
        timed = [effect for effect in self.open.values() if effect.due_at is not None]
        due = min(effect.due_at for effect in timed)
        if not self.head.calls:
            self.waited += max(0, due - self.now)
        self.now = max(self.now, due)
        return Elapsed(self.random.choice([effect.id for effect in timed if effect.due_at == due]))
