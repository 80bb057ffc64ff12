"""Notes each way in which a call or an ending is reached, with the approvals that it then has."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from flowstudio.language import limits
from flowstudio.language.proof.approvals import Approval, Approvals, forget
from flowstudio.language.proof.cells import Cells
from flowstudio.language.proof.context import RUN
from flowstudio.language.proof.evaluation import Budget, Evaluation
from flowstudio.language.proof.facts import Comparison, Facts, union
from flowstudio.language.proof.program import Call, Card, Program, TooTangledError
from flowstudio.language.proof.search import Search, budget_for
from flowstudio.language.proof.states import State
from flowstudio.language.proof.terms import Constant, Group, Keys, Term, Text, Unknown, variables
from flowstudio.language.rules import MESSAGES

_CALL_AHEAD = 1 << RUN  # no step sets this variable, so it is live wherever a call that reads it is ahead


class Way(NamedTuple):
    facts: Facts
    input: Term
    approvals: tuple[Approval, ...]
    unused: tuple[Approval, ...]  # those of them that no other call to the same place has had

    def parts(self) -> dict[Keys, Term]:
        """The flow's values in the call's input. Of texts with values in them, only an address counts."""
        return dict(_parts(self.input, ()))


def _parts(term: Term, at: Keys) -> Iterator[tuple[Keys, Term]]:
    if isinstance(term, Group):
        for key, member in term.members:
            yield from _parts(member, (*at, key))
    elif isinstance(term, Unknown) or (isinstance(term, Text) and term.is_address):
        yield at, term


class Survey(NamedTuple):
    ways: dict[Call, list[Way]]
    is_complete: bool  # otherwise it followed only what is sent, and forgot each approval once it was used


def survey(program: Program, cells: Cells) -> Survey:
    """Raises `TooTangledError` if not even an incomplete one can be made."""
    try:
        return _survey(program, cells, is_complete=True)
    except TooTangledError:
        return _survey(program, cells, is_complete=False)


def _survey(program: Program, cells: Cells, *, is_complete: bool) -> Survey:
    search = _WaySearch(program, cells, budget_for(program), is_complete=is_complete)
    search.run(limits.MAX_SURVEY_STATES)
    return Survey({call: _without_formalities(ways) for call, ways in search.ways.items()}, is_complete)


def changes_something(call: Call) -> bool:
    """As opposed to an ending or a message."""
    return call.kind != "ending" and call.tool not in MESSAGES


def destination(call: Call) -> tuple[str, object]:
    """Its name is None where only a run knows it."""
    if not call.deliveries:
        return "other", call.tool
    kind, name = call.deliveries[0][:2]
    return kind, name.value if isinstance(name, Constant) else None


def card_answered(term: Unknown | Comparison) -> Keys | None:
    """The name of the checkpoint, if the term is the choice that was made there."""
    if isinstance(term, Unknown) and term.source.name[0] == "answer" and term.keys in ((), ("choice",)):
        return term.source.name[1:] if term.domain.kind == "choice" else None
    return None


class _WaySearch(Search):
    def __init__(self, program: Program, cells: Cells, budget: Budget, *, is_complete: bool) -> None:
        self.ways: dict[Call, list[Way]] = {}
        self._is_complete = is_complete
        self._has_calls = any(map(changes_something, program.calls))
        super().__init__(program, cells, budget, frozenset(program.cards), follows_all=is_complete)

    def sent(self, call: Call) -> int:
        given = (delivery.input for delivery in call.deliveries if changes_something(call))
        return variables(*given) | (_CALL_AHEAD if call.kind != "ending" or not self._has_calls else 0)

    def remembers(self, term: Unknown | Comparison, live: int) -> bool:
        """Once only endings are left, it no longer matters which of many cards was refused."""
        return self._is_complete and bool(live & _CALL_AHEAD or not card_answered(term))

    def make_call(self, call: Call, state: State, evaluation: Evaluation) -> Approvals:
        before = (approval for approval in state.approvals if not approval.card.place.is_beside(call.place))
        held = sorted(before, key=lambda approval: approval.card.place.name)
        unused = held
        given: Term = Group(())
        if changes_something(call):
            unused = [each for each in held if not each.is_outside and destination(call) not in each.used_for]
            given = evaluation.value(call.deliveries[0].input) if call.deliveries else given
        self.ways.setdefault(call, []).append(Way(state.facts, given, tuple(held), tuple(unused)))
        # An approval that has had its call is of no more interest once the same people have given another.
        renewed = {each.card.audience for each in unused}
        stale = [
            each for each in held if destination(call) in each.used_for and each.card.audience in renewed
        ]
        return self.use_up(state.approvals.difference(stale), unused, [call])

    def use_up(self, held: Approvals, used: Sequence[Approval], calls: Sequence[Call]) -> Approvals:
        places = {destination(call) for call in calls if changes_something(call)}
        if places and not self._is_complete:
            return forget(held, {approval.card for approval in used})
        return held.difference(used) | {each._replace(used_for=each.used_for | places) for each in used}


def _without_formalities(ways: list[Way]) -> list[Way]:
    """A card guards nothing where every other answer leads the same way as its approval."""
    by_cards: dict[frozenset[Card], list[Way]] = {}
    for way in ways:
        by_cards.setdefault(frozenset(approval.card for approval in way.approvals), []).append(way)
    for cards in sorted(by_cards, key=len, reverse=True):
        by_cards[cards] = [way for way in by_cards[cards] if not _absorb(way, cards, by_cards)]
    return [way for own in by_cards.values() for way in own]


def _absorb(way: Way, cards: Collection[Card], by_cards: dict[frozenset[Card], list[Way]]) -> bool:
    for card in cards:
        others = by_cards.get(frozenset(cards) - {card}, [])
        for place, other in enumerate(others):
            merged = union(way.facts, other.facts) if way.input == other.input else None
            if merged is not None and [*map(card_answered, way.facts.keys() - merged.keys())] == [
                card.place.name
            ]:
                others[place] = other._replace(facts=merged)
                return True
    return False
