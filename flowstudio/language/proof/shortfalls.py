"""What a new way to a call lacks of the approvals that an old way had."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flowstudio.language.checker.wording import in_words, listed_in_full
from flowstudio.language.proof import audiences
from flowstudio.language.proof.approvals import Approval, people_in
from flowstudio.language.proof.audiences import Audience, GroupsOf
from flowstudio.language.proof.safeguards import approval_by
from flowstudio.language.proof.survey import Way
from flowstudio.language.proof.terms import NOTHING, Keys, Term, Text, Unknown, leaves, part_of


class Shortfall(NamedTuple):
    """Completes a sentence about the call. With an `end`, its situations are named before that."""

    start: str
    end: str | None = None


def shortfalls(old: Way, new: Way, groups_of: GroupsOf) -> Iterator[Shortfall]:
    def among(way: Way, audience: Audience) -> list[Approval]:
        return [
            each for each in way.approvals if not audiences.outsiders(audience, each.card.audience, groups_of)
        ]

    found: list[Shortfall] = []
    for approval in old.approvals:
        audience = approval.card.audience
        if now := among(new, audience):
            found += _weaker(approval, old, among(old, audience), new, now)
            continue
        same = next(
            (each for each in new.approvals if each.card.place.name == approval.card.place.name), None
        )
        if same:
            others = audiences.in_words(audiences.outsiders(audience, same.card.audience, groups_of))
            found.append(
                Shortfall(f"can now be approved by {others}, where it needed {approval_by(audience, 1)}")
            )
        else:
            found.append(Shortfall(f"can now be reached without {approval_by(audience, 1)}", ""))
    if not found and (people := people_in(new.approvals)) < (needed := people_in(old.approvals)):
        found.append(
            Shortfall(f"can now be approved by {_people(people)}, where it needed {needed} different ones")
        )
    yield from dict.fromkeys(found)


def _weaker(
    approval: Approval, old: Way, before: Sequence[Approval], new: Way, now: Sequence[Approval]
) -> Iterator[Shortfall]:
    """`before` and `now` are the approvals of each way that come from this approval's audience.

    Each quality that the approval had narrows both. The first after which fewer are left is the shortfall.
    """
    audience = approval.card.audience

    def is_less() -> bool:
        answers = [sum(each.card.people for each in approvals) for approvals in (now, before)]
        return people_in(now) < people_in(before) or answers[0] < answers[1]

    if is_less():
        if (people := people_in(now)) < people_in(before):
            needed = approval_by(audience, people_in(before))
            yield Shortfall(f"can now be approved by {_people(people)}", f", where it needed {needed}")
        else:
            yield Shortfall(f"now gets {approval_by(audience, 1)} fewer times than before", "")
        return
    if approval.card.step.exclude_starter:
        before, now = ([each for each in side if each.card.step.exclude_starter] for side in (before, now))
        if is_less():
            yield Shortfall("can now be approved by the requester, who was left out before")
            return
    if approval in old.unused:
        before, now = (
            [each for each in before if each in old.unused],
            [each for each in now if each in new.unused],
        )
        if is_less():
            yield Shortfall(
                f"can now be made on {approval_by(audience, 1)} of another call, without one of its own"
            )
            return
    shown = {keys: part for keys, part in old.parts().items() if _shows(approval, part)}
    before = [each for each in before if all(_shows(each, part) for part in shown.values())]
    hidden = [
        [keys for keys, part in shown.items() if not _still_shows(each, keys, part, old, new)] for each in now
    ]
    now = [each for each, own in zip(now, hidden, strict=True) if not own]
    if is_less():
        labels = [_label(keys, shown[keys]) for keys in min(filter(None, hidden), key=len)]
        who = audiences.in_words(audience)
        yield Shortfall(
            f"can now send a value for {listed_in_full(labels)} that is not the one shown to {who}"
        )
        return
    # A card that shows a list and its total would otherwise cover paying the total for each item.
    for keys, part in shown.items():
        sent = part_of(new.input, keys)
        is_shared = all(each.item and not _is_of_item(each, sent) for each in now)
        if is_shared and _is_of_item(approval, part) and isinstance(sent, Unknown):
            own = _label(keys, part)
            yield Shortfall(f"can now send {sent.label} for every item, in place of the item’s own {own}")


def _is_of_item(approval: Approval, term: Term) -> bool:
    return approval.item is not None and isinstance(term, Unknown) and approval.item in term.groups_around()


def _people(count: int) -> str:
    return "one person" if count == 1 else f"{count} people"


def _label(keys: Keys, part: Term) -> str:
    return part.label if isinstance(part, Unknown) else in_words(keys[-1])


def _shows(approval: Approval, term: Term) -> bool:
    if isinstance(term, Text):
        return all(approval.shows(leaf) for _, leaf in leaves(term))
    return approval.shows(term)


def _still_shows(approval: Approval, keys: Keys, before: Term, old: Way, new: Way) -> bool:
    now = part_of(new.input, keys)
    is_amount = isinstance(before, Unknown) and before.domain.kind == "number"
    if now != NOTHING:
        return approval.shows(now) if is_amount else _shows(approval, now)
    # It is no longer sent, unless it now travels under another name.
    added = [part for place, part in new.parts().items() if part_of(old.input, place) == NOTHING]
    return not added or (not is_amount and all(_shows(approval, part) for part in added))
