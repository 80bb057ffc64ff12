"""Makes paying flows at random. Most of their parts are careful, and now and then one has a slip."""

from itertools import count

from tests.support.definitions import done, tool, where
from tests.support.proofs import (
    AMOUNT,
    FORM,
    PAYMENT,
    approval,
    each,
    flow,
    over,
    pay,
    rule,
    runs,
    steps,
    together,
    unless,
)

AMOUNTS = [0, 100, 500, 501, 600, 5000, 5001, 9000]
RULE_SETS = [
    [rule()],
    [rule()],
    [rule(count=2)],
    [rule(), rule("Board", 5000)],
    [rule(above=None, approvers=None, shown=["$.json.amount"])],
]


class FlowMaker:
    def __init__(self, rng):
        self.rng, self.numbers, self.called = rng, count(), []
        self.rules = rng.choice(RULE_SETS)
        self.care = rng.choice([0.85, 0.95, 0.99])
        self.flow = flow(self.block(0, "$"), strict=rng.random() < 0.8, input=FORM, budget={"maxSteps": 150})

    def name(self, kind):
        return f"{kind} {next(self.numbers)}"

    def slips(self):
        return self.rng.random() > self.care

    def sometimes(self, chance, **keys):
        return keys if self.rng.random() < chance else {}

    def block(self, depth, at):
        """`at` is the path to the group that has the amount and the account."""
        parts = [self.part(depth, at) for _ in range(self.rng.randint(1, 3 if depth == 0 else 2))]
        return [*parts, tool(self.name("note"), {})]

    def part(self, depth, at):
        nested = [self.cycle, self.loop, self.items, self.branches, self.subflow] if depth < 2 else []
        return self.rng.choice([self.payment, self.payment, self.change, *nested])(depth, at)

    def failure(self, *targets):
        policies = [{"action": "skip"}, {"action": "retry", "maxAttempts": 2}]
        policies += [{"action": "skip", "next": target} for target in targets]
        return self.sometimes(0.3, onFailure=self.rng.choice(policies))

    def approvals(self, shown, refused):
        """As many cards as the rules ask for."""
        rng, cards = self.rng, []
        for held in self.rules:
            group = (held["approvers"] or {"groups": ["Sales"]})["groups"][0]
            for _ in range(
                1 if (quorum := rng.choice([1, held.get("count", 1)])) > 1 else held.get("count", 1)
            ):
                keys = {"reads": shown, "quorum": quorum, "timeoutMs": 1000} | self.failure(refused)
                keys |= self.sometimes(0.2, default="Reject") | self.sometimes(0.2, veto="Reject")
                keys |= self.sometimes(0.1, enough="Pass") | {
                    "excludeAnswerersOf": [own[0]["name"] for own in cards]
                }
                if self.slips():
                    keys |= rng.choice(
                        [
                            {"excludeStarter": False},
                            {"assignees": {"groups": [group, "Sales"]}},
                            {"escalate": {"afterMs": 1, "assignees": {"users": ["sam"]}}},
                            {"default": "Approve"},
                            {"veto": "Approve"},
                            {"reads": shown[1:]},
                            {"excludeAnswerersOf": []},
                            {"skipIf": where("$.iban", "equals", "A")},
                        ]
                    )
                cards.append(approval(self.name("ask"), group, refused, **keys))
                if self.slips():
                    cards[-1][1]["cases"][0] |= {"operator": "equals", "value": "Reject"}
        return cards

    def call(self, at, name=None, **keys):
        return pay(name or self.name("pay"), f"{{{{{at}.amount}}}}", f"{{{{{at}.iban}}}}", **keys)

    def payment(self, depth, at):
        paying, after = self.name("pay"), self.name("after")
        limit = self.rng.choice(AMOUNTS) if self.slips() else self.rng.choice([100, 500])
        is_tested = self.rules[0]["when"] and self.rng.random() < 0.7
        return [
            unless(over(limit, f"{at}.amount"), self.name("large"), paying) if is_tested else [],
            self.approvals([f"{at}.amount", f"{at}.iban"], paying if self.slips() else after),
            self.part(depth + 1, at) if self.slips() else [],
            self.call(at, paying, **self.failure(paying if self.slips() else after)),
            self.call(at) if self.slips() else [],
            tool(after, {}),
        ]

    def change(self, depth, at):
        key = self.name("new")
        form = {
            "name": self.name("revise"),
            "kind": "checkpoint",
            "question": "How much?",
            "fields": [AMOUNT],
        }
        amount = f"{{{{$.{key}.amount}}}}"
        new = (amount, "amount") if at == "$" else ({"amount": amount, "iban": f"{{{{{at}.iban}}}}"}, at[2:])
        return [form | {"assignTo": key}, tool(self.name("change"), new[0], assignTo=new[1])]

    def again(self):
        name = self.name("again")
        asked = {"name": name, "kind": "checkpoint", "question": "Again?", "form": "yes-no", "assignTo": name}
        return asked, where(f"$.{name}", "equals", False)

    def cycle(self, depth, at):
        first, (asked, is_over) = self.name("top"), self.again()
        return [tool(first, {}), self.block(depth + 1, at), asked, unless(is_over, self.name("over"), first)]

    def loop(self, depth, at):
        asked, is_over = self.again()
        keys = {"until": is_over, "max": 2} | self.failure() | self.sometimes(0.3, timeoutMs=5000)
        return {"name": self.name("loop"), "kind": "loop", **steps(self.block(depth + 1, at), asked), **keys}

    def items(self, depth, at):
        key, after = self.name("line"), self.name("after")
        keys = {"name": self.name("each"), "as": key, "concurrency": self.rng.randint(1, 2)} | self.failure()
        if self.rng.random() < 0.5:
            return each(self.block(depth + 1, f"$.{key}"), **keys)
        shown = ["$.amount", "$.iban"] if self.slips() else ["$.lines"]
        calls = [self.call("$" if self.slips() else f"$.{key}") for _ in range(1 + self.slips())]
        return [self.approvals(shown, after), each(calls, **keys), tool(after, {})]

    def branches(self, depth, at):
        bodies = [self.block(depth + 1, at), [self.payment(depth + 1, at)]]
        keys = self.failure() | self.sometimes(0.3, failFast=True) | self.sometimes(0.2, timeoutMs=5000)
        return together(*self.rng.sample(bodies, 2), name=self.name("together"), **keys)

    def subflow(self, depth, at):
        id, after, verdict = self.name("called").replace(" ", "-"), self.name("after"), self.name("verdict")
        given = {"amount": f"{{{{{at}.amount}}}}", "iban": f"{{{{{at}.iban}}}}", "lines": "{{$.lines}}"}
        step, role = (
            runs(id, given, assignTo=verdict, **self.failure(after)),
            self.rng.choice(["pays", "asks", "both"]),
        )
        if role == "asks":
            asking = self.approvals(["$.amount", "$.iban"], f"{id} no")
            inside = [asking, done(f"{id} yes", outcome="yes"), done(f"{id} no", outcome="no")]
            test = where(f"$.{verdict}", *(("not-equals", "no") if self.slips() else ("equals", "yes")))
            around = [step, unless(test, self.name("agreed"), after), self.call(at)]
        elif role == "pays":
            inside, around = [self.call("$")], [self.approvals([f"{at}.amount", f"{at}.iban"], after), step]
        else:
            inside, around = self.block(depth + 1, "$"), [step]
        self.called.append(flow(inside, id=id, input=[*PAYMENT, FORM[-1]]))
        return [around, tool(after, {})]

    def payment_values(self):
        return {"amount": self.rng.choice(AMOUNTS), "iban": self.rng.choice("AB")}

    def input(self):
        lines = [self.payment_values() for _ in range(self.rng.randint(0, 3))]
        return self.payment_values() | {"kind": "travel", "lines": lines}
