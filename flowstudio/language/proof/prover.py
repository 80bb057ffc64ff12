"""Holds each call to the rules of what it goes to, and gives the error `unapproved` if it breaks one."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flowstudio.language import limits
from flowstudio.language.checker.call_graph import CallGraph
from flowstudio.language.faults import Fault, fault
from flowstudio.language.paths import parse_path
from flowstudio.language.proof import reasons
from flowstudio.language.proof.approvals import Approval, Approvals, forget, people_in
from flowstudio.language.proof.audiences import of_rule, outsiders
from flowstudio.language.proof.cells import TRUE, Cells
from flowstudio.language.proof.compiler import compile_flow
from flowstudio.language.proof.evaluation import Budget, Evaluation
from flowstudio.language.proof.facts import (
    ALWAYS,
    Combined,
    Comparison,
    Outcome,
    Test,
    may_hold,
    variables_of,
)
from flowstudio.language.proof.program import Call, Card, Delivery, Program, TooTangledError
from flowstudio.language.proof.reasons import Violation
from flowstudio.language.proof.search import Search, budget_for
from flowstudio.language.proof.states import State
from flowstudio.language.proof.terms import NOTHING, Constant, Term, constant, part_of, variables
from flowstudio.language.rules import Rule, Rules, Target, comparisons_in, targets_of
from flowstudio.language.steps import ToolStep
from flowstudio.language.tables import KEEP
from flowstudio.language.values import is_number

_FEW_STATES = 32  # at one point, past which it is quicker to take the rules one at a time
_MAX_VIOLATIONS = 100  # each has a route as long as the flow

_TOO_TANGLED = (
    "This flow has too many different routes to prove that it keeps {}. "
    "Put each approval, and the decision whether it is needed, just before the call that it is for."
)


class HeldRule(NamedTuple):
    target: Target
    rule: Rule
    cards: frozenset[Card]  # those whose approval counts


class Duty(NamedTuple):
    """What one rule asks of one call."""

    rule: int  # its place among the held rules
    applies: Test
    shown: Sequence[Term]
    input: Term


def unapproved(graph: CallGraph) -> list[Fault]:
    """A flow that only other flows may start is proved as a part of each of them instead."""
    catalog = graph.catalog
    if (
        not catalog.rules
        or not _may_be_ruled(graph)
        or graph.root.shape.settings.get("id") in catalog.called_only
    ):
        return []
    try:
        proof = Proof(compile_flow(graph), catalog.rules, graph)
    except TooTangledError:
        return [fault("unapproved", "/steps", _TOO_TANGLED.format("the approval rules"))]
    violations, unproved = proof.run()
    faults = [
        reasons.explain(violation, proof.program, proof.cells, catalog)
        for violation in violations[:_MAX_VIOLATIONS]
    ]
    return faults + [
        fault("unapproved", "/steps", _TOO_TANGLED.format(f"the rule “{rule.name}”")) for rule in unproved
    ]


def _may_be_ruled(graph: CallGraph) -> bool:
    for step in (node.step for flow in graph.members for node in flow.shape.outline.nodes):
        if isinstance(step, ToolStep) and (tool := graph.catalog.tools.get(step.tool)):
            if step.tool == KEEP or (isinstance(step.input, str) and not tool.pure):
                return True
            if any(
                target in graph.catalog.rules or "{{" in target.name
                for target in targets_of(tool, step.input)
            ):
                return True
    return False


class Proof:
    def __init__(self, program: Program, rules: Rules, graph: CallGraph) -> None:
        self.program = program
        self.rules: list[HeldRule] = []
        self.duties: dict[Call, list[Duty]] = {call: [] for call in program.calls}
        numbers = set(program.numbers)
        calls = [call for call in program.calls if call.kind == "call"]
        for target, own in rules.items():
            deliveries = [
                (call, each) for call in calls for each in call.deliveries if _may_go_to(each, target)
            ]
            for rule in own if deliveries else ():
                for call, delivery in deliveries:
                    self.duties[call].append(_duty(len(self.rules), rule, target, delivery))
                self.rules.append(HeldRule(target, rule, _cards_for(rule, program, graph)))
                numbers.update(
                    part.value
                    for part in (comparisons_in(rule.when) if rule.when else ())
                    if is_number(part.value)
                )
        self.cells = Cells(numbers)
        self._budget = budget_for(program)
        self._unproved: list[Rule] = []

    def run(self) -> tuple[list[Violation], list[Rule]]:
        """Gives the violations, and the rules for which the flow is too tangled.

        Most flows are proved without the conditions that have nothing to do with the call, and those are what
        multiplies routes. They are followed only to clear what looks like a breach, or to make its example.
        """
        found = self._violations(range(len(self.rules)), follows_all=False)
        if found:
            unproved, self._unproved, self._budget = self._unproved, [], budget_for(self.program)
            exact = self._violations(sorted({rule for _, rule in found}), follows_all=True)
            found = {
                key: violation for key, violation in found.items() if violation.rule in self._unproved
            } | exact
            self._unproved = unproved
        return list(found.values()), self._unproved

    def _violations(self, judged: Collection[int], *, follows_all: bool) -> dict[tuple[Call, int], Violation]:
        if not judged:
            return {}
        with suppress(TooTangledError):
            self._budget.spend(len(self.program.points))
            search = _RuleSearch(self, self._budget, judged, follows_all=follows_all)
            search.run(_FEW_STATES if len(judged) > 1 else limits.MAX_PROOF_STATES)
            return search.violations
        if len(judged) == 1:
            self._unproved += [self.rules[number].rule for number in judged]
            return {}
        each = (self._violations([number], follows_all=follows_all) for number in judged)
        return {key: violation for found in each for key, violation in found.items()}


def _may_go_to(delivery: Delivery, target: Target) -> bool:
    is_other = isinstance(delivery.name, Constant) and delivery.name.value != target.name
    return delivery.kind == target.kind and not is_other


def _part(given: Term, text: str) -> Term:
    path = parse_path(text)
    return part_of(given, path.keys) if path else NOTHING


def _duty(number: int, rule: Rule, target: Target, delivery: Delivery) -> Duty:
    read = partial(_part, delivery.input)
    tests = [delivery.test, may_hold(rule.when, read) if rule.when else ALWAYS]
    if not isinstance(delivery.name, Constant):
        tests.append(Outcome(Comparison("equals", delivery.name, constant(target.name)), TRUE))
    needed = [test for test in tests if test is not ALWAYS]
    applies = needed[0] if len(needed) == 1 else Combined(tuple(needed), True)
    return Duty(number, applies, [*map(read, rule.shown)], delivery.input)


def _cards_for(rule: Rule, program: Program, graph: CallGraph) -> frozenset[Card]:
    approvers, audiences = of_rule(rule.approvers), {card.audience for card in program.cards}
    fitting = {
        audience for audience in audiences if not outsiders(approvers, audience, graph.catalog.groups_of)
    }
    return frozenset(card for card in program.cards if card.step.exclude_starter and card.audience in fitting)


class _RuleSearch(Search):
    """It judges some of the rules. A call under any of the others still uses approvals up."""

    def __init__(self, proof: Proof, budget: Budget, judged: Collection[int], *, follows_all: bool) -> None:
        self.violations: dict[tuple[Call, int], Violation] = {}
        self._rules = proof.rules
        self._judged = set(judged)
        cards = frozenset[Card]().union(*(proof.rules[number].cards for number in judged))
        rivals = {number for number, held in enumerate(proof.rules) if not cards.isdisjoint(held.cards)}
        self._duties = {
            call: [duty for duty in duties if duty.rule in self._judged or duty.rule in rivals]
            for call, duties in proof.duties.items()
        }
        super().__init__(proof.program, proof.cells, budget, cards, follows_all=follows_all)

    def sent(self, call: Call) -> int:
        found = 0
        for duty in self._duties[call]:
            found |= variables_of(duty.applies) | variables(*duty.shown)
        return found

    def make_call(self, call: Call, state: State, evaluation: Evaluation) -> Approvals:
        used = {approval.card for fitting in self._judge(call, state, evaluation) for approval in fitting}
        return forget(state.approvals, used)

    def _judge(self, call: Call, state: State, evaluation: Evaluation) -> Iterator[list[Approval]]:
        in_reach = [approval for approval in state.approvals if approval.reaches(call.place)]
        for duty in self._duties[call]:
            if not (cases := evaluation.cases(duty.applies, state.facts)):
                continue
            target, rule, cards = self._rules[duty.rule]
            shown = [*map(evaluation.value, duty.shown)]
            fitting = [
                approval
                for approval in in_reach
                if approval.card in cards and all(map(approval.shows, shown))
            ]
            yield fitting
            if duty.rule in self._judged and not (
                fitting and (rule.count == 1 or people_in(fitting) >= rule.count)
            ):
                known = self.violations.get((call, duty.rule))
                if known is None or state.failures < known.state.failures:
                    self.violations[call, duty.rule] = Violation(
                        call, target, rule, cards, state, cases[0], shown, evaluation.value(duty.input)
                    )

    def use_up(self, held: Approvals, used: Sequence[Approval], calls: Sequence[Call]) -> Approvals:
        rules = [self._rules[duty.rule] for call in calls for duty in self._duties[call]]
        return forget(
            held, {approval.card for approval in used if any(approval.card in rule.cards for rule in rules)}
        )
