"""Random flows of every kind and nesting, with a declared input and tools of known types.

What a step reads is picked blindly from all that any step might set, so the checker alone decides which
reads are safe. Paths in guards are spelt without `$.`, which is how a test tells them from real reads.
"""

from copy import deepcopy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from flowstudio.language.agents import Agent, Team
from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.tools.registry import signatures
from tests.support.definitions import an_agent

_JUDGE = Agent.model_validate(an_agent("judge", tools=["pay", "delegate"], maxTurns=3))
_MEMBERS = [{"name": name, "agentId": "judge"} for name in "abc"]
_DESK = Team.model_validate(
    {"id": "desk", "name": "Desk", "process": "manager-led", "members": _MEMBERS, "manager": "a"}
    | {"budget": {"maxSteps": 6}}
)

_RECORD = {
    "type": "object",
    "properties": {
        "n": {"type": "number"},
        "tip": {"type": "number"},
        "rows": {"type": "array", "items": {"type": "number"}},
    },
    "required": ["n", "rows"],
}
TOOLS = {
    "data.set": signatures()["data.set"],
    **{
        name: ToolSignature(
            name=name,
            title=name,
            description="",
            input_schema={},
            output_schema=_RECORD,
            repeatable=lambda _input, name=name: name == "look",
        )
        for name in ("look", "pay")
    },
}
_INPUT = [
    {"name": "tag", "type": "text"},
    {"name": "amount", "type": "number", "currency": "EUR"},
    {"name": "extra", "type": "number", "required": False},
    {"name": "items", "type": "list", "items": {"type": "number"}, "default": [1, 2]},
]
_NUMBERS = [
    "amount",
    "extra",
    "a.n",
    "a.n",
    "a.tip",
    "b.n",
    "b.n",
    "l.iterations",
    "m.length",
    "item1",
    "r.n",
]
_NUMBERS += ["p.x.output.a.n", "p.y.output.n"]
PATHS = [
    *_NUMBERS,
    "a",
    "b",
    "c",
    "c",
    "t",
    "s",
    "e.kind",
    "w.answered",
    "p.x.ok",
    "p.x.outcome",
    "p.y.error.kind",
]
_LEAVES = ["tool"] * 5 + ["checkpoint"] * 2 + ["branch"] * 3 + ["agent", "team", "wait", "subflow"]


def examples(count):
    return settings(
        max_examples=count * settings.default.max_examples // 100,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


# One seeded generator, as drawing each of a flow's hundreds of choices would leave time for few flows.
dice = st.randoms(use_true_random=True)
sizes = st.integers(1, 5)


def catalog_of(flows):
    return Catalog(tools=TOOLS, flows=flows, agents={"judge": _JUDGE}, teams={"desk": _DESK})


def input_for(random):
    given = {"tag": "top", "amount": random.randint(0, 3), "items": list(range(random.randint(0, 3)))}
    return given | random.choice([{}, {"extra": 2}])


class Generator:
    def __init__(self, random, size, *, repeats=True, tight=True):
        """Without `repeats` there are no cycles and no loops. Without `tight` no budget gets in the way."""
        self.random, self.size, self.repeats, self.tight = random, size, repeats, tight
        self.count = 0

    def family(self):
        """The flow to run, and those that it may call."""
        flows = {"leaf": self.flow("leaf", [], 2)}
        flows["child"] = self.flow("child", ["leaf", *["child"] * (self.repeats and self.chance(0.2))], 2)
        return self.flow("top", ["leaf", "child"], 0), flows

    def chance(self, odds):
        return self.random.random() < odds

    def sometimes(self, odds, **keys):
        return keys if self.chance(odds) else {}

    def flow(self, name, callees, depth):
        self.callees = callees
        budget = {"maxSteps": 300}
        if self.tight:
            budget = {"maxSteps": self.random.choice([3, 10, 40, 150])}
            budget |= self.sometimes(0.15, maxWallClockMs=self.random.choice([20, 100]))
            budget |= self.sometimes(0.1, maxCostMinorUnits=9)
        settings = {
            "id": name,
            "name": name,
            "input": deepcopy(_INPUT),
            "budget": budget,
            "strict": self.chance(0.5),
        }
        return settings | self.sometimes(0.2, maxDepth=1) | self.body(depth, [])

    def body(self, depth, items):
        length = self.random.randint(1, max(2, self.size + 2 - 2 * depth))
        names = [f"s{self.count + n}" for n in range(length)]
        self.count += length
        steps = [self.step(names, n, depth, items) for n in range(length)]
        return {"start": names[0], "steps": steps}

    def step(self, names, n, depth, items):
        pick = self.random.choice
        later = names[n + 1 :]
        targets = names if self.repeats and self.chance(0.15) else later
        nests = ["map", "parallel", *["loop"] * self.repeats] * 2 * (depth < 3)
        kind = "done" if not later and self.chance(0.4) else pick(_LEAVES + nests)
        if (kind == "branch" and not later) or (kind == "subflow" and not self.callees):
            kind = "tool"
        step = {"name": names[n], "kind": kind}
        if later and kind != "branch":
            step["next"] = later[0]
        if kind not in ("branch", "done"):
            step |= self.sometimes(0.15, skipIf=self.condition())
            step |= self.sometimes(0.2, timeoutMs=pick([5, 15, 40]))
        step |= self.sometimes(0.06, requires=[pick(PATHS)])
        step |= self.sometimes(0.5, onFailure=self.failure(targets))
        if kind == "branch":
            return step | self.branch(targets, later[0])
        # The tag differs for every step, item and chain of calls.
        tag = "/".join(["{{$.tag}}", names[n], *(f"{{{{$.{item}}}}}" for item in items)])
        return step | getattr(self, kind)(tag=tag, depth=depth + 1, items=items)

    def failure(self, targets):
        action = self.random.choice(["retry", "retry", "retry", "skip", "skip", "skip", "fail", "escalate"])
        policy = {"action": action}
        if action == "retry":
            policy |= {"maxAttempts": self.random.randint(1, 3), "backoffMs": self.random.choice([0, 4])}
        if action in ("retry", "skip"):
            policy |= self.sometimes(0.4, assignTo="e")
            policy |= self.sometimes(0.4, next=self.random.choice(targets or [None]))
        return policy

    def condition(self, depth=0):
        pick = self.random.choice
        if depth < 2 and self.chance(0.25):
            return {pick(["all", "any"]): [self.condition(depth + 1) for _ in range(2)]}
        if self.chance(0.5):
            return {"path": pick(PATHS), "operator": pick(["exists", "absent"])}
        if self.chance(0.3):
            return {"path": "$.c", "operator": pick(["equals", "not-equals", "contains"]), "value": "yes"}
        other = pick([{"value": 1}, {"valuePath": f"$.{pick(_NUMBERS)}"}])
        return {"path": f"$.{pick(_NUMBERS)}", "operator": pick(["greater-than", "less-than"]), **other}

    def read(self, paths=PATHS):
        return f"{{{{$.{self.random.choice(paths)}}}}}"

    def reads(self):
        return {f"v{n}": self.read() for n in range(6)}

    def branch(self, targets, otherwise):
        cases = [
            self.condition() | self.sometimes(0.2, when=self.read()) | {"next": self.random.choice(targets)}
            for _ in range(self.random.randint(1, 3))
        ]
        return {"cases": cases, "otherwise": otherwise, "agentId": "judge"}

    def tool(self, tag, **_):
        tool = self.random.choice(["data.set", "look", "pay", "pay"])
        given = {"n": 1, "rows": [1, 2], "tag": tag, **self.reads()}
        return {"tool": tool, "input": given, "assignTo": self.random.choice(["a", "a", "b", None])}

    def checkpoint(self, **_):
        keys = {"question": self.read(), "options": ["yes", "no"], "assignTo": "c"}
        return keys | self.sometimes(0.3, default="no") | self.sometimes(0.2, enough="Enough", detailsTo="w")

    def agent(self, **_):
        return {"agentId": "judge", "prompt": self.read(), "assignTo": "t"}

    def team(self, **_):
        return {"teamId": "desk", "prompt": self.read(), "assignTo": "t"}

    def wait(self, **_):
        return self.random.choice(
            [{"forMs": self.random.choice([0, 10, 30])}, {"forSignal": "go", "assignTo": "s"}]
        )

    def subflow(self, tag, **_):
        given = {"tag": tag, "amount": self.read(_NUMBERS)}
        return {"flowId": self.random.choice(self.callees), "input": given, "assignTo": "r"}

    def done(self, **_):
        return self.sometimes(0.8, outcome="fine", output={"n": 1, **self.reads()}, message=self.read())

    def loop(self, depth, items, **_):
        keys = {"until": self.condition(), "max": self.random.randint(1, 3), "assignTo": "l"}
        return keys | self.sometimes(0.3, giveUp=self.condition()) | self.body(depth, items)

    def map(self, depth, items, **_):
        item = f"item{len(items) + 1}"
        keys = {"over": self.random.choice([[1, 2, 3], [], "$.items", "$.items", "$.a.rows"]), "as": item}
        keys |= {
            "max": self.random.choice([2, 3, 3]),
            "concurrency": self.random.randint(1, 3),
            "assignTo": "m",
        }
        return keys | self.sometimes(0.4, failFast=True) | self.body(depth, [*items, item])

    def parallel(self, depth, items, **_):
        branches = [{"name": name, **self.body(depth, items)} for name in "xyz"[: self.random.randint(2, 3)]]
        return {"branches": branches, "assignTo": "p"} | self.sometimes(0.4, failFast=True)
