"""A state, and the states that have reached one point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flowstudio.language.proof.approvals import Approvals
from flowstudio.language.proof.facts import Facts, covers, union
from flowstudio.language.proof.program import Point
from flowstudio.language.proof.terms import Term, Unknown

UNLIKELY = 1_000_000  # the failures that a turn counts for if no test can take it


@dataclass(eq=False, slots=True)
class State:
    values: Mapping[int, Term]  # by variable
    facts: Facts
    approvals: Approvals
    # The rest is its history, from which an example is made.
    parents: tuple[State, ...] = ()  # two, if they were merged
    point: Point | None = None  # the one that made it from its parent
    made: tuple[Unknown, ...] = ()  # the unknowns that got a new meaning there
    failures: int = 0  # on its route; an example with fewer is easier to follow. See `UNLIKELY`
    renamed: Mapping[Unknown, Term] | None = None  # each new name, with the term that it stands for
    is_replaced: bool = False


class Arrivals:
    """Keeps only the states that no other covers."""

    def __init__(self) -> None:
        self._by_values: dict[frozenset[tuple[int, Term]], list[State]] = {}
        self.count = 0
        self.comparisons = 0

    def add(self, state: State) -> State | None:
        """Gives what is now to be followed in its place, or None if it brings nothing new."""
        rivals = self._by_values.setdefault(frozenset(state.values.items()), [])
        self.comparisons = len(rivals)
        for rival in rivals:
            is_tie = state.failures < rival.failures and _covers(state, rival)
            if not is_tie and _covers(rival, state):
                return None
        while taken := self._take_rival(rivals, state):
            self.comparisons += len(rivals)
            if not _covers(state, taken):
                merged = union(taken.facts, state.facts)
                assert merged is not None
                failures = min(taken.failures, state.failures)
                state = State(state.values, merged, state.approvals, (taken, state), failures=failures)
        rivals.append(state)
        self.count += 1
        return state

    def _take_rival(self, rivals: list[State], state: State) -> State | None:
        for rival in rivals:
            is_alike = rival.approvals == state.approvals and (rival.failures < UNLIKELY) == (
                state.failures < UNLIKELY
            )
            if _covers(state, rival) or (is_alike and union(rival.facts, state.facts) is not None):
                rivals.remove(rival)
                rival.is_replaced = True
                self.count -= 1
                return rival
        return None


def _covers(wide: State, narrow: State) -> bool:
    """A route that a test can walk is never given up for one that it cannot."""
    if wide.failures >= UNLIKELY > narrow.failures:
        return False
    return wide.approvals <= narrow.approvals and covers(wide.facts, narrow.facts)
