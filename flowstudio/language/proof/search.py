"""Pushes states through a program until no point gets a new one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from operator import or_

from flowstudio.language import limits
from flowstudio.language.proof.approvals import Approval, Approvals, approve, forget
from flowstudio.language.proof.cells import ABSENT, LIST, OBJECT, Cells
from flowstudio.language.proof.evaluation import Budget, Evaluation
from flowstudio.language.proof.facts import Comparison, Facts, values_of
from flowstudio.language.proof.liveness import Liveness
from flowstudio.language.proof.program import (
    Approve,
    Ask,
    Assign,
    Assume,
    Call,
    Card,
    Choose,
    Convert,
    EnterItem,
    LeaveList,
    Point,
    Program,
    Return,
    TooTangledError,
)
from flowstudio.language.proof.states import UNLIKELY, Arrivals, State
from flowstudio.language.proof.terms import (
    Read,
    Source,
    Term,
    Unknown,
    part_of,
    room_after,
    unknowns_in,
    variables,
)

_TERM_ROOM = 2_000
_TIDY_EVERY = 32  # points, so that a long straight route does not carry all that it ever learnt


def budget_for(program: Program) -> Budget:
    return Budget(limits.MAX_PROOF_WORK + limits.MAX_PROOF_WORK_PER_POINT * len(program.points))


class Search(ABC):
    """A subclass says what happens at a call."""

    def __init__(
        self, program: Program, cells: Cells, budget: Budget, cards: Collection[Card], *, follows_all: bool
    ) -> None:
        self.program = program
        self.cells = cells
        self.cards = cards  # the approvals of any other are not kept
        self._budget = budget
        self._is_exact = follows_all
        self._live = Liveness(program, cards, self.sent, follows_all=follows_all)
        self._inputs = {keys[0]: variable for variable, (_, keys) in program.initial.items() if keys}
        self._spares: dict[tuple[Point, int], Source] = {}

    @abstractmethod
    def sent(self, call: Call) -> int:
        """The variables that `make_call` reads."""

    @abstractmethod
    def make_call(self, call: Call, state: State, evaluation: Evaluation) -> Approvals:
        """Gives the approvals that are left."""

    @abstractmethod
    def use_up(self, held: Approvals, used: Sequence[Approval], calls: Sequence[Call]) -> Approvals:
        """Gives the approvals that are left once any of the calls may have used these."""

    def remembers(self, term: Unknown | Comparison, live: int) -> bool:
        """Whether to keep what is known of a term that nothing reads again."""
        return False

    def run(self, most_states: int) -> None:
        points = self.program.points
        arrivals: dict[int, Arrivals] = {}
        waiting = {0: [State({}, {}, frozenset())]}
        queue = [0]
        while queue:
            point = points[heappop(queue)]
            states = waiting.pop(point.number)
            self._budget.spend(len(states))
            is_join = point.arrivals > 1 and (point.is_cyclic or len(states) > 1)
            if is_join or len(states) > _TIDY_EVERY or point.number % _TIDY_EVERY == 0:
                met = arrivals.setdefault(point.number, Arrivals()) if point.is_cyclic else Arrivals()
                states = self._meet(met, states, point, most_states)
            if point.operation or point.event or point.is_unlikely:
                states = [after for state in states for after in self._apply(point, state)]
            for other in point.next if states else ():
                if other.number in waiting:
                    waiting[other.number] += states
                else:
                    waiting[other.number] = [*states]
                    heappush(queue, other.number)

    def _meet(self, met: Arrivals, states: list[State], point: Point, most_states: int) -> list[State]:
        states = [self._tidied(state, self._live.before[point.number]) for state in states]
        if len(states) > 1 and point.arrivals > 1 and not (self._is_exact or point.is_cyclic):
            states = self._under_one_name(states, point)
        added = []
        for state in states:
            added.append(met.add(state))
            self._budget.spend(met.comparisons)
            if met.count > most_states:
                raise TooTangledError
        return [state for state in added if state and not state.is_replaced]

    def _under_one_name(self, states: list[State], point: Point) -> list[State]:
        """Where the routes leave different single values in a variable, one new unknown stands for them all.

        It keeps what is known of each and who was shown it, but not which other variables hold the same.
        """
        names = {}
        for variable in {variable for state in states for variable in state.values}:
            terms = [self._evaluation(state).value(Read(variable)) for state in states]
            kinds = (
                values_of(term, state.facts, self.cells) for term, state in zip(terms, states, strict=True)
            )
            if len(set(terms)) > 1 and not any(kind & (LIST | OBJECT) for kind in kinds):
                names[variable] = self._spare(point, -2 - variable).unknown(0, self.cells), terms
        if not names:
            return states
        found = []
        for place, state in enumerate(states):
            renamed = {name: terms[place] for name, terms in names.values()}
            values = {**state.values, **{variable: name for variable, (name, _) in names.items()}}
            facts = dict(state.facts)
            facts.update((name, values_of(term, state.facts, self.cells)) for name, term in renamed.items())
            held = frozenset(
                approval._replace(
                    shown=approval.shown | {name for name in renamed if approval.shows(renamed[name])}
                )
                for approval in state.approvals
            )
            named = State(values, facts, held, (state,), failures=state.failures, renamed=renamed)
            found.append(self._tidied(named, self._live.before[point.number]))
        return found

    def _evaluation(self, state: State) -> Evaluation:
        return Evaluation(self.program, self.cells, self._budget, state)

    def _tidied(self, state: State, live: int) -> State:
        """Without what no later point can refer to."""
        values = {variable: term for variable, term in state.values.items() if live >> variable & 1}
        form = self.program.form
        # The fields of the start form are parts of one unknown, but each has a life of its own.
        held = {
            unknown.keys[0] if unknown.source is form else unknown.root
            for term in values.values()
            for unknown in unknowns_in(term)
        }

        def is_alive(term: Term | Comparison) -> bool:
            if isinstance(term, Comparison):
                return is_alive(term.left) and is_alive(term.right)
            if not isinstance(term, Unknown):
                return all(map(is_alive, unknowns_in(term)))
            if term.source is not form:
                return term.root in held or term.source.name == ("run",)
            variable = self._inputs[term.keys[0]]
            return term.keys[0] in held or (variable not in values and bool(live >> variable & 1))

        facts = {
            term: known for term, known in state.facts.items() if self.remembers(term, live) or is_alive(term)
        }
        approvals = state.approvals
        shown = {term for own in {approval.shown for approval in approvals} for term in own}
        if dead := {term for term in shown if not is_alive(term)}:
            approvals = frozenset(approval._replace(shown=approval.shown - dead) for approval in approvals)
        return State(values, facts, approvals, (state,), failures=state.failures)

    def _apply(self, point: Point, state: State) -> Iterator[State]:
        operation, values, held = point.operation, state.values, state.approvals
        failures = state.failures + (point.event is not None and point.event.kind == "failure")
        failures += UNLIKELY * point.is_unlikely
        if operation is None or (isinstance(operation, Assume) and operation not in self._live.followed):
            yield State(values, state.facts, held, (state,), point, (), failures)
            return
        evaluation = self._evaluation(state)
        match operation:
            case Assume(test):
                for facts in evaluation.cases(test, state.facts):
                    # A value that is made up for the test is gone with it.
                    if evaluation.made:
                        facts = state.facts
                    yield State(values, facts, held, (state,), point, (), failures)
                return
            case Assign() | Convert() | Choose():
                if changes := self._changes(operation, point, evaluation):
                    values = {**values, **changes}
            case Ask(card):
                held = forget(held, (card,))
            case Approve(card) if card in self.cards:
                shown = (term for term in card.shows if variables(term) & self._live.related)
                held = approve(held, card, map(evaluation.value, shown))
            case Call():
                held = self.make_call(operation, state, evaluation)
            case EnterItem():
                items = evaluation.value(operation.over)
                listed = items if isinstance(items, Unknown) else evaluation.fresh(self._spare(point, 0))
                values = {**values, operation.variable: (item := listed.item(operation))}
                held = frozenset(
                    approval._replace(shown=approval.shown | {item}, item=item)
                    if approval.covers_items_of(items)
                    else approval._replace(is_outside=True)
                    for approval in held
                )
            case LeaveList(entry) if entry.calls:
                items = evaluation.value(entry.over)
                held = self.use_up(
                    held, [approval for approval in held if approval.covers_items_of(items)], entry.calls
                )
            case Return(callers):
                held = frozenset(
                    approval._replace(is_closed=True) if approval.card.place.callers == callers else approval
                    for approval in held
                )
        yield State(values, evaluation.facts, held, (state,), point, evaluation.made, failures)

    def _changes(
        self, operation: Assign | Convert | Choose, point: Point, evaluation: Evaluation
    ) -> dict[int, Term]:
        live, changes = self._live.after[point.number], dict[int, Term]()
        if isinstance(operation, Assign):
            for number, (variable, expression) in enumerate(operation.values):
                is_choice = number == 0 and operation.among is not None
                if is_choice or live >> variable & 1:
                    changes[variable] = evaluation.value(expression)
                if is_choice:
                    evaluation.facts = self._chosen(operation, changes[variable], evaluation.facts)
        elif not live >> operation.variable & 1:
            return changes
        elif isinstance(operation, Convert):
            given = evaluation.value(operation.given)
            changes[operation.variable] = evaluation.converted(given, evaluation.fresh(operation.fresh))
        else:
            first = evaluation.value(operation.first)
            if (possible := evaluation.values(first)) & ABSENT:
                first = evaluation.value(operation.second if possible == ABSENT else self._spare(point, -1))
            changes[operation.variable] = first
        for variable, term in changes.items():
            if room_after(term, _TERM_ROOM) < 0:
                changes[variable] = evaluation.fresh(self._spare(point, variable))
        return changes

    def _chosen(self, operation: Assign, answer: Term, facts: Facts) -> Facts:
        assert operation.among is not None
        keys, options = operation.among
        choice = part_of(answer, keys)
        assert isinstance(choice, Unknown)
        named = reduce(or_, map(self.cells.of, options))
        # Only a text or a yes or no is alone in its cell, and `approves` names nothing else.
        allowed = choice.possible & (~named if operation.is_excluding else named)
        return facts if allowed == choice.possible else {**facts, choice: allowed}

    def _spare(self, point: Point, number: int) -> Source:
        """For a value of which nothing more is known."""
        return self._spares.setdefault((point, number), Source(("other", str(point.number))))
