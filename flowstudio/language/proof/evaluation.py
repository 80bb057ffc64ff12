"""Gives expressions and tests their meaning in one state."""

from collections.abc import Iterator

from flowstudio.language.proof.cells import ABSENT, BOOLEANS, Cells
from flowstudio.language.proof.domains import Domain, may_replace, survives
from flowstudio.language.proof.facts import Comparison, Facts, Outcome, Test, covers, narrow, union, values_of
from flowstudio.language.proof.program import Program, TooTangledError
from flowstudio.language.proof.states import State
from flowstudio.language.proof.terms import NOTHING, Group, Read, Source, Term, Text, Unknown, part_of, roots


class Budget:
    """The work that is left, in states handled or compared."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TooTangledError


class Evaluation:
    """One operation's view of a state. It notes the new unknowns that the operation brings in."""

    __slots__ = ("_budget", "_cells", "_program", "_state", "facts", "made")

    def __init__(self, program: Program, cells: Cells, budget: Budget, state: State) -> None:
        self._program = program
        self._cells = cells
        self._budget = budget
        self._state = state
        self.facts = state.facts
        self.made: tuple[Unknown, ...] = ()

    def value(self, expression: Term) -> Term:
        if isinstance(expression, Read):
            term = self._state.values.get(expression.variable) or self._initial(expression.variable)
            return part_of(term, expression.keys)
        if isinstance(expression, Group):
            return Group(
                tuple((key, self.value(member)) for key, member in expression.members), expression.is_list
            )
        if isinstance(expression, Text):
            return Text(tuple(map(self.value, expression.pieces)), expression.is_address)
        return self.fresh(expression) if isinstance(expression, Source) else expression

    def _initial(self, variable: int) -> Term:
        if variable not in self._program.initial:
            return NOTHING
        source, keys = self._program.initial[variable]
        return part_of(source.unknown(0, self._cells), keys)

    def fresh(self, source: Source) -> Unknown:
        """An unknown that nothing in the state refers to."""
        number = 0
        if source.made:
            in_use = {*roots_in(self._state), *self.made}
            while source.unknown(number, self._cells) in in_use:
                number += 1
            stale = set(source.made) - in_use
            self.facts = {
                term: values for term, values in self.facts.items() if stale.isdisjoint(roots_of(term))
            }
        self.made += (unknown := source.unknown(number, self._cells),)
        return unknown

    def values(self, term: Term) -> int:
        return values_of(term, self.facts, self._cells)

    def converted(self, given: Term, fresh: Unknown) -> Term:
        """What a form makes of a value: the same term where it is sure to change nothing."""
        taken, values = fresh.domain, self.values(given)
        if may_replace(taken):
            return fresh
        if isinstance(given, Unknown) and survives(given.domain, taken):
            return given
        if taken.kind == "object" and not (taken.optional and values & ABSENT) and not _has_default(taken):
            members = (
                (key, self.converted(part_of(given, (key,)), fresh.member(key))) for key in taken.members
            )
            return Group(tuple(members))
        kept = 0 if _has_default(taken) else ABSENT
        if taken.kind in ("number", "boolean"):
            kept |= self._cells.numbers if taken.kind == "number" else BOOLEANS
        elif taken.kind == "choice":
            kept |= fresh.possible & ~ABSENT
        elif taken.kind == "text" and taken.declared and taken.declared.format in (None, "long") and kept:
            kept |= self._cells.texts
        return fresh if values & ~kept else given

    def cases(self, test: Test, facts: Facts) -> list[Facts]:
        """The ways in which the test can pass."""
        if isinstance(test, Outcome):
            operator, left, right = test.comparison
            comparison = Comparison(operator, self.value(left), self.value(right))
            narrowed = narrow(facts, comparison, test.verdicts, self._cells)
            return [] if narrowed is None else [narrowed]
        found = [facts] if test.needs_all else []
        for part in test.parts:
            before, found = (found, []) if test.needs_all else ([facts], found)
            for case in (case for earlier in before for case in self.cases(part, earlier)):
                self._budget.spend(1 + len(found))
                _add_case(found, case)
        return found


def _has_default(domain: Domain) -> bool:
    return domain.declared is not None and domain.declared.default is not None


def _add_case(cases: list[Facts], new: Facts) -> None:
    for place, case in enumerate(cases):
        merged = case if covers(case, new) else new if covers(new, case) else union(case, new)
        if merged is not None:
            cases[place] = merged
            return
    cases.append(new)


def roots_of(subject: Unknown | Comparison) -> list[Unknown]:
    return [subject.root] if isinstance(subject, Unknown) else roots(subject.left) + roots(subject.right)


def roots_in(state: State) -> Iterator[Unknown]:
    for term in state.values.values():
        yield from roots(term)
    for approval in state.approvals:
        for term in approval.shown:
            yield from roots(term)
