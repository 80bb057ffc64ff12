"""The approvals that a state holds: what each one showed, and how many people they add up to."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from flowstudio.language.proof.audiences import are_strangers
from flowstudio.language.proof.program import Card, Place
from flowstudio.language.proof.terms import NOTHING, Group, Term, Unknown


class Approval(NamedTuple):
    card: Card
    shown: frozenset[Term]
    others: frozenset[Card] = frozenset()  # the approvals whose people could not answer this card
    is_closed: bool = False  # its flow has returned, so no later card can leave its people out
    item: Unknown | None = None  # inside a for-each, the item for which it now stands
    is_outside: bool = False  # of a for-each whose list it did not show, so it covers no call in there
    used_for: frozenset[object] = frozenset()  # only a survey keeps an approval that has been used

    def shows(self, term: Term) -> bool:
        if isinstance(term, Unknown):
            return not self.shown.isdisjoint(term.groups_around())
        if term in self.shown:
            return term != NOTHING
        # A longer list could send the same value twice.
        if isinstance(term, Group) and (not term.is_list or len(term.members) == 1):
            return all(self.shows(member) for _, member in term.members)
        return False

    def reaches(self, call: Place) -> bool:
        return not self.is_outside and not self.card.place.is_beside(call)

    def covers_items_of(self, items: Term) -> bool:
        """Inside one list, only a list that belongs to the item: two lists would multiply the calls."""
        if self.is_outside:
            return False
        if self.item is None:
            return self.shows(items)
        return isinstance(items, Unknown) and self.item in items.groups_around()


Approvals: TypeAlias = frozenset[Approval]


def approve(held: Approvals, card: Card, shown: Iterable[Term]) -> Approvals:
    others = frozenset(other.card for other in held if _is_left_out(other, card))
    return held | {Approval(card, frozenset(_with_members(shown)), others)}


def _with_members(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        if isinstance(term, Group) and not term.is_list:
            yield from _with_members(member for _, member in term.members)
        else:
            yield term


def _is_left_out(earlier: Approval, card: Card) -> bool:
    first, second = earlier.card.step, card.step
    if earlier.is_closed or earlier.card.place.callers != card.place.callers:
        return False
    # Cards in two branches can be answered in either order.
    is_mutual = second.name in (first.exclude_answerers_of or ())
    return first.name in (second.exclude_answerers_of or ()) and (
        is_mutual or not earlier.card.place.is_beside(card.place)
    )


def forget(held: Approvals, cards: Collection[Card]) -> Approvals:
    if not any(approval.card in cards for approval in held):
        return held
    kept = (approval for approval in held if approval.card not in cards)
    return frozenset(approval._replace(others=approval.others.difference(cards)) for approval in kept)


def people_in(approvals: Sequence[Approval]) -> int:
    """How many different people these are sure to come from."""
    if len(approvals) < 2:
        return sum(approval.card.people for approval in approvals)
    ordered = sorted(approvals, key=lambda approval: (-approval.card.people, approval.card.place.name))
    most = 0
    for first in ordered:
        chosen = [first]
        for approval in ordered:
            if all(_are_apart(approval, other) for other in chosen):
                chosen.append(approval)
        most = max(most, sum(approval.card.people for approval in chosen))
    return most


def _are_apart(first: Approval, second: Approval) -> bool:
    if first.card in second.others or second.card in first.others:
        return True
    return are_strangers(first.card.audience, second.card.audience)
