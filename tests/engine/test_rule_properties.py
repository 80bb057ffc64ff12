"""Generated flows, inputs, answers and failures, against the proof and the check before each call.

A larger trial: FLOWSTUDIO_TEST_FLOWS=3000 pytest -s tests/engine/test_rule_properties.py -k generated
"""

import os
import random
from collections import Counter
from itertools import combinations

import pytest

from flowstudio.engine import Card, Elapsed, Execution, Failed, Succeeded, ToolCall, Voted, advance, start
from flowstudio.engine.core.retry import retry
from flowstudio.engine.rules import coverage, ledger, shown
from flowstudio.engine.rules.book import RuleBook
from flowstudio.engine.rules.check import check_call
from flowstudio.engine.rules.records import Standing
from flowstudio.language import check
from flowstudio.language.checker import admit
from flowstudio.language.proof import approvals, prover
from tests.support.proofs import ruled
from tests.support.random_payments import AMOUNTS, FlowMaker

FLOWS = int(os.environ.get("FLOWSTUDIO_TEST_FLOWS", 120))
RUNS_OF_EACH = 6
REQUESTER = "rita"
FACTS = {"id": "r", "startedBy": {"name": REQUESTER}}
GROUPS = {
    REQUESTER: ("Finance", "Board", "Sales"),
    "fay": ("Finance",),
    "fred": ("Finance", "Board"),
    "finn": ("Finance", "Sales"),
    "bo": ("Board",),
    "sam": ("Sales",),
}


class NaiveReading:
    """What people saw and answered, and what was sent. It shares no code with the check."""

    def __init__(self, rules):
        self.rules, self.cards, self.paid = rules, [], []

    def approved(self, card, people):
        facts = [fact["value"] for fact in card.reads]
        plain = [value for value in facts if type(value) is not list]
        lines = [line for value in facts if type(value) is list for line in value]
        parts = {None: plain} | {number: [*plain, *line.values()] for number, line in enumerate(lines)}
        self.cards.append((set(people) - {REQUESTER}, parts))

    def ways_to_cover(self, sent, cards):
        """Each is a set of cards, whole or one line of them."""
        rules = [rule for rule in self.rules if not rule["when"] or sent["amount"] > rule["when"]["value"]]
        uses = [(number, part) for number, (_, parts) in enumerate(self.cards[:cards]) for part in parts]
        uses = [(number, part) for number, part in uses if sent["amount"] in self.cards[number][1][part]]

        def is_kept(rule, chosen):
            values = [sent[path.rpartition(".")[2]] for path in rule["shown"]]
            showing = (
                self.cards[n][0] for n, part in chosen if all(v in self.cards[n][1][part] for v in values)
            )
            people = set().union(*showing)
            wanted = rule["approvers"] and rule["approvers"]["groups"][0]
            return sum(not wanted or wanted in GROUPS[person] for person in people) >= rule.get("count", 1)

        choices = (chosen for size in range(3) for chosen in combinations(uses, size))
        return [chosen for chosen in choices if all(is_kept(rule, chosen) for rule in rules)]

    def allows(self, sent):
        def can_cover(calls, used):
            return not calls or any(
                can_cover(calls[1:], [*used, *chosen])
                for chosen in calls[0]
                if not any(a == b and (x == y or None in (x, y)) for a, x in chosen for b, y in used)
            )

        calls = [self.ways_to_cover(*call) for call in (*self.paid, (sent, len(self.cards)))]
        return can_cover(sorted((ways for ways in calls if () not in ways), key=len), [])


class RandomRun:
    """Open cards, calls and timers are dealt with in any order, and a failed run may be carried on."""

    def __init__(self, maker, flow, book):
        self.rng, self.flow, self.book = maker.rng, flow, book
        self.parts, self.open, self.votes = {}, {}, {}
        self.reading = NaiveReading(maker.rules)
        self.seen = Counter()
        self.store(start(flow, maker.input(), 0, facts=FACTS))
        for _ in range(60):
            if self.head.ending and self.head.ending.error and not self.open and self.rng.random() < 0.5:
                self.store(retry(flow, self.execution, {}, 0, facts=FACTS))
            if (self.head.ending and not self.open) or self.seen["sent"] > 5:
                break
            self.deal_with(self.rng.choice(list(self.open.values())))

    @property
    def execution(self):
        return Execution(self.head, self.parts)

    def store(self, moved):
        self.head = moved.head
        moved.write_to(self.parts)
        for closed, how in moved.closed.items():
            if how != "stopped" or not isinstance(self.open.get(closed), ToolCall):  # it still gets its reply
                self.open.pop(closed, None)
        self.open |= {effect.id: effect for effect in moved.effects}

    def reply(self, reply):
        self.store(advance(self.flow, self.execution, reply, 0))

    def deal_with(self, effect):
        if isinstance(effect, ToolCall):
            self.send(effect)
        elif effect.due_at and self.rng.random() < 0.1:
            self.reply(Elapsed(effect.id))
        elif isinstance(effect, Card):
            self.answer(effect)

    def answer(self, card):
        rng, asked = self.rng, [card.assignees, *filter(None, [card.escalate_to])]
        people = [
            person
            for person, groups in GROUPS.items()
            if any(not named or person in named.users or set(groups) & set(named.groups) for named in asked)
        ]
        votes = self.votes.setdefault(card.id, {})
        if not (people := [person for person in people if person not in (*card.excluded, *votes)]):
            self.reply(Failed(card.id, "nobody", "Nobody can answer."))
            return
        person = rng.choice(people)
        if card.fields:
            value = {"amount": rng.choice(AMOUNTS)}
        else:
            value = rng.choice(
                [*card.options, *["Approve"] * 6 * (card.form == "choice"), *[None] * bool(card.enough)]
            )
        votes[person] = value
        self.reply(Voted(card.id, person, value, standing=Standing(groups=GROUPS[person], is_reviewer=True)))
        if card.id not in self.open and value == "Approve":
            self.reading.approved(card, [name for name in votes if votes[name] == "Approve"])

    def send(self, call):
        checked = check_call(self.flow, self.execution, call, self.book)
        if isinstance(checked, Failed):
            self.seen[checked.kind] += 1
            self.reply(checked)
            return
        if checked:
            self.store(checked)
            self.seen["approved"] += 1
        self.seen["sent"] += 1
        self.seen["forbidden"] += not self.reading.allows(call.input["json"])
        failure = self.rng.choice([None] * 6 + ["step-failed", "timeout"])
        if failure != "step-failed":
            self.reading.paid.append((call.input["json"], len(self.reading.cards)))
        self.reply(Failed(call.id, failure, "No.") if failure else Succeeded(call.id, {}))


def trials(flows):
    """For each run: its seed, whether its flow was proved, and what was seen."""
    for seed in range(flows):
        maker = FlowMaker(random.Random(seed))
        known = ruled(maker.rules, *maker.called)
        codes = {fault.code for fault in check(maker.flow, known).faults if fault.severity == "error"}
        assert codes <= {"unapproved", "conflict"}, seed
        if "conflict" not in codes:
            flow, book = admit(maker.flow, known), RuleBook(known.rules)
            for _ in range(RUNS_OF_EACH):
                yield seed, not codes, RandomRun(maker, flow, book).seen


def test_generated_flows_keep_both_promises():
    totals = Counter()
    for seed, is_proved, seen in trials(FLOWS):
        assert not (is_proved and seen["unapproved"]), (
            f"The proof passed flow {seed}, and the check stopped it."
        )
        assert not seen["forbidden"], f"Flow {seed} sent a call that its history forbids."
        totals += {"runs of proved flows" if is_proved else "runs of refused flows": 1}
        totals += {
            "approved calls of proved flows": seen["approved"] * is_proved,
            "stopped calls": seen["unapproved"],
        }
    print(dict(totals))
    assert len(totals) == 4
    assert min(totals.values()) > FLOWS / 4


@pytest.mark.parametrize(
    ("holder", "name", "broken"),
    [
        (approvals.Approval, "shows", lambda *_: True),
        (prover, "forget", lambda held, _cards: held),
        (prover, "outsiders", lambda *_: ()),
    ],
    ids=["anything was shown", "an approval lasts for ever", "anyone counts"],
)
def test_a_proof_that_is_broken_on_purpose_is_found_out(monkeypatch, holder, name, broken):
    monkeypatch.setattr(holder, name, broken)
    assert any(is_proved and seen["unapproved"] for _, is_proved, seen in trials(400))


@pytest.mark.parametrize(
    ("holder", "name", "broken"),
    [
        (shown, "_is_shown", lambda *_: True),
        (ledger, "spend", lambda *_: None),
        (coverage, "counts_for", lambda *_: True),
    ],
    ids=["anything was shown", "an approval lasts for ever", "anyone counts"],
)
def test_a_check_that_is_broken_on_purpose_is_found_out(monkeypatch, holder, name, broken):
    monkeypatch.setattr(holder, name, broken)
    assert any(seen["forbidden"] for _, _, seen in trials(400))
