"""Walks back from a state to an input and answers that lead a test there.

A test cannot script a race, or a stop from outside, so an example that needs one ends somewhere else.
"""

from collections.abc import Iterator
from datetime import UTC, timedelta

from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.outline import within
from flowstudio.language.moments import parse_date
from flowstudio.language.proof.cells import ABSENT, FALSE, LIST, OBJECT, TRUE, Cells
from flowstudio.language.proof.domains import ANYTHING, Domain
from flowstudio.language.proof.evaluation import roots_of
from flowstudio.language.proof.facts import Comparison, Facts
from flowstudio.language.proof.program import EnterItem, Event, LeaveList, Program
from flowstudio.language.proof.states import State
from flowstudio.language.proof.terms import ITEM, Constant, Source, Term, Unknown
from flowstudio.language.steps import CheckpointStep, Step, ToolStep, WaitStep
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, Number, is_number

_TEXTS = {
    "email": "name@example.com",
    "url": "https://example.com/",
    "phone": "+49 30 123456",
    "iban": "DE02120300000000202051",
    "person": "starter",
    "date": "2030-01-15",
}


class Example:
    def __init__(
        self, state: State, facts: Facts, program: Program, cells: Cells, catalog: Catalog, items: int
    ) -> None:
        """`items` is the length of each list that the route goes through."""
        self._cells = cells
        self._items = items
        self._wanted: dict[Unknown | Comparison, int] = dict(facts)
        self._chosen: dict[Unknown, Json] = {}
        self._entered: set[Term] = set()  # the items that the route goes into
        self._passed: list[EnterItem] = []  # the for-each steps that it goes past
        self._sum: Number | None = None
        self.values: dict[Unknown, Json] = {}  # those that the route depends on
        steps = list(self._walk_back(state))[::-1]
        self.events = [event for event, _ in steps]
        form = self._settle(program.form.unknown(0, cells))
        self.input: JsonObject = form if type(form) is dict else {}
        self.outcomes: dict[str, list[JsonObject]] = {}
        needed = set()
        for event, (value, is_wanted) in steps:
            node, outcomes = event.place.node, _outcomes(event, value)
            self.outcomes.setdefault(node.name, []).extend(outcomes)
            tool = catalog.tools.get(node.step.tool) if isinstance(node.step, ToolStep) else None
            if outcomes and (is_wanted or event.kind == "failure" or not (tool and tool.pure)):
                needed.add(node.name)
        self.outcomes = {name: outcomes for name, outcomes in self.outcomes.items() if name in needed}
        for node in (
            node for entry in self._passed for body in entry.place.node.bodies for node in within(body)
        ):
            if outcome := _plain_outcome(node.step, catalog):
                self.outcomes.setdefault(node.name, [outcome] * items)

    def _walk_back(self, state: State) -> Iterator[tuple[Event, tuple[Json, bool]]]:
        while True:
            for term, values in state.facts.items():
                self._wanted[term] = self._wanted.get(term, values) & values or values
            point = state.point
            if point and isinstance(point.operation, EnterItem):
                self._entered.add(state.values[point.operation.variable])
            if point and isinstance(point.operation, LeaveList):
                self._passed.append(point.operation.entry)
            if point and point.event:
                result = point.event.result
                own = next((made for made in state.made if made.domain is result), None)
                is_wanted = own is not None and any(own in roots_of(term) for term in self._wanted)
                value = result and self._settle(own or Source((), result).unknown(0, self._cells))
                yield point.event, (value, is_wanted)
            for name, earlier in (state.renamed or {}).items():
                if isinstance(earlier, Unknown):
                    self._wanted[earlier] = self._wanted.pop(name) & earlier.possible
            if state.made:
                self._forget(state.made)
            if not state.parents:
                return
            fitting = [parent for parent in state.parents if self._allows(parent.facts)] or state.parents
            state = min(fitting, key=lambda parent: parent.failures)

    def _allows(self, facts: Facts) -> bool:
        return all(self._wanted.get(term, values) & values for term, values in facts.items())

    def _forget(self, made: tuple[Unknown, ...]) -> None:
        """Further back, in a cycle, these stand for the values of an earlier round."""
        self._wanted = {
            term: values for term, values in self._wanted.items() if set(made).isdisjoint(roots_of(term))
        }
        self._chosen = {term: value for term, value in self._chosen.items() if term.root not in made}

    def _settle(self, root: Unknown) -> Json:
        terms = [term for term in self._wanted if root in roots_of(term)]
        for term in terms:
            if isinstance(term, Comparison):
                self._satisfy(term)
        # A calculated total cannot be entered, but it comes out right with one of each at that price.
        totals = (
            self._scalar(term) for term in terms if isinstance(term, Unknown) and term.domain.is_calculated
        )
        self._sum = next(filter(is_number, totals), None)
        return self._value(root)

    def _satisfy(self, comparison: Comparison) -> None:
        operator, left, right = comparison
        holds = bool(self._wanted[comparison] & TRUE)
        if not isinstance(left, Unknown) or left in self._chosen or not isinstance(right, Unknown | Constant):
            return
        other = (
            right.value
            if isinstance(right, Constant)
            else self._chosen.setdefault(right, self._scalar(right))
        )
        way = 1 if (operator == "greater-than") == holds else -1
        value: Json = None
        if operator in ("contains", "equals") and holds:
            value = other if operator == "equals" else [other] if left.domain.kind == "list" else spell(other)
        elif is_number(other) and operator != "contains":
            value = other + way
            if not self._cells.of(value) & self._wanted.get(left, left.possible) and isinstance(
                right, Unknown
            ):
                value = self._scalar(left)
                self._chosen[right] = value - way if is_number(value) else other
        elif day := parse_date(other, UTC):
            value = (day + timedelta(days=2 * way)).date().isoformat() if 1 < day.year < 9999 else None
        if value is not None and self._cells.of(value) & self._wanted.get(left, left.possible):
            self._chosen[left] = value

    def _is_wanted(self, term: Unknown) -> bool:
        is_own = term in self._wanted or term in self._chosen or term in self._entered
        return is_own or any(map(self._is_wanted, term.parts.values()))

    def _value(self, term: Unknown) -> Json:
        domain, values = term.domain, self._wanted.get(term, term.possible)
        parts = {key: part for key, part in term.parts.items() if self._is_wanted(part)}
        item = next((part for part in parts.values() if part.keys[-1] == ITEM), None)
        if term not in self._chosen and (values != ABSENT or parts):
            if item or values & ~ABSENT == LIST:
                length = (
                    self._value(parts["length"])
                    if "length" in parts
                    else self._length(domain, item is not None)
                )
                entry = self._value(item or parts.get("0") or term.item(self))
                return [entry] * min(int(length) if is_number(length) else 1, 1_000)
            if parts or values & ~ABSENT == OBJECT:
                keys = [*domain.members, *(key for key in parts if isinstance(key, str))]
                members = {key: self._value(term.member(key)) for key in keys}
                return {key: value for key, value in members.items() if value is not None}
        value = self._scalar(term)
        if term in self._wanted or term in self._chosen:
            self.values.setdefault(term, value)
        return value

    def _length(self, domain: Domain, is_entered: bool) -> int:
        least = domain.declared.min if domain.declared else None
        is_needed = self._sum is not None or bool(domain.options)
        return max(int(least) if is_number(least) else 0, self._items if is_entered else is_needed)

    def _scalar(self, term: Unknown) -> Json:
        if term in self._chosen:
            return self._chosen[term]
        domain, cells = term.domain, self._cells
        values = self._wanted.get(term, term.possible)
        if domain is ANYTHING and term not in self._wanted:
            return None if term.parent else {}
        if values & cells.numbers and (domain.kind == "number" or not values & TRUE or values >= 0):
            guess = self._sum if domain.currency else 1
            if self._sum is not None and term not in self._wanted and cells.of(guess) & values:
                return guess
            number = cells.a_number(values, domain.places) or 0
            number = number if domain.low is None else max(number, domain.low)
            return number if domain.high is None else min(number, domain.high)
        kind = (domain.declared and domain.declared.format) or domain.kind
        for value in (*domain.options, _TEXTS.get(kind, "Example"), *cells.named_texts(values)):
            if cells.of(value) & values:
                return value
        return True if values & TRUE else False if values & FALSE else None


def _plain_outcome(step: Step | None, catalog: Catalog) -> JsonObject | None:
    if isinstance(step, CheckpointStep) and step.approving and step.fields is None:
        return {"value": step.approving[0]}
    tool = catalog.tools.get(step.tool) if isinstance(step, ToolStep) else None
    return {"value": {}} if tool and not tool.pure else None


def _outcomes(event: Event, value: Json) -> list[JsonObject]:
    step = event.place.node.step
    if step is None or event.kind in ("visit", "skip") or event.place.node.bodies or step.kind == "subflow":
        return []
    if isinstance(step, WaitStep) and step.for_signal is None:
        return []
    if (
        event.kind == "approval"
        and isinstance(step, CheckpointStep)
        and not (step.exclude_starter or step.quorum)
    ):
        return [{"votes": [{"by": "starter", "value": value}]}]  # the one person whose approval never counts
    if event.kind != "failure":
        return [{"timeout": True} if event.kind == "default" else {"value": value}]
    policy = step.on_failure
    tries = policy.max_attempts if policy and policy.action == "retry" else 1
    is_silence = (
        isinstance(step, CheckpointStep | WaitStep) and step.timeout_ms and not getattr(step, "default", None)
    )
    if step.kind in ("branch", "done"):
        return []
    return [{"timeout": True} if is_silence else {"error": "It failed in this example."}] * tries
