"""Which cards a person has, by roles, groups, managers and absences as they are now.

This is an index for the inbox. The rules of voting are in `engine/core/votes.py`, which checks each vote.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import BigIntegerField, Case, Exists, OuterRef, Q, QuerySet, When

from flowstudio.checkpoints.models import Absence, Addressee, Answer, Checkpoint, with_runs
from flowstudio.database.prepared import prepared
from flowstudio.files.models import File
from flowstudio.runs import clock
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_CARD = OuterRef("id")
_USED = 0  # in place of a person's id: a stand-in still sees a card once the absent person has voted
_T = TypeVar("_T")
_Absences = tuple[tuple[int, int], ...]
Standing = tuple[int, int, bool, _Absences]  # the arguments of `cards_of`


class VotingRight(NamedTuple):
    on_behalf_of: User | None


class Reviewer:
    def __init__(self, person: User) -> None:
        self.person = person
        self._who = (person.workspace_id, person.id, may(person, Permission.ANSWER_CARDS))

    @cached_property
    def _absences(self) -> list[Absence]:
        """Those in which this person stands in."""
        if not may(self.person, Permission.ANSWER_CARDS):
            return []
        absences = _absences_covered_by(self.person.id, clock.now())
        return [absence for absence in absences if may(absence.person, Permission.ANSWER_CARDS)]

    @property
    def _covered(self) -> _Absences:
        return tuple((absence.person_id, absence.since) for absence in self._absences)

    @property
    def standing(self) -> Standing:
        return (*self._who, self._covered)

    def cards(self) -> QuerySet[Checkpoint]:
        """Those addressed to them, those of people they stand in for, and those they answered."""
        return cards_of(*self.standing)

    def card(self, card_id: UUID) -> Checkpoint:
        own = _card(*self._who, (), card_id)  # most cards are, and then absences need no query
        return card_or_404(own or _card(*self._who, self._covered, card_id))

    def voting_right(self, checkpoint: Checkpoint) -> VotingRight | None:
        """None if they cannot answer it now. The card must come from `cards` or `card`."""
        whose = vars(checkpoint)["vote_of"]
        has_voted = any(self.person.id in answer.voters for answer in checkpoint.given_answers)
        if whose in (None, _USED) or has_voted or checkpoint.status != "open":
            return None
        if whose == self.person.id:
            return VotingRight(None)
        return VotingRight(next(absence.person for absence in self._absences if absence.person_id == whose))


def may_open_on_a_card(person: User, file: File) -> bool:
    return Reviewer(person).cards().filter(files=file).exists()


def card_or_404(found: Iterable[_T]) -> _T:
    for card in found:
        return card
    raise Problem(404, "There is no such card, or it is not addressed to you.")


@prepared
def _absences_covered_by(person: int, now: int) -> QuerySet[Absence]:
    return (
        Absence.objects.filter(stand_in_id=person, until__gt=now).select_related("person").order_by("person")
    )


@prepared
def _card(
    workspace_id: int, person: int, reviews: bool, absences: _Absences, card_id: UUID
) -> QuerySet[Checkpoint]:
    return with_runs(cards_of(workspace_id, person, reviews, absences), searchable=True).filter(id=card_id)


def cards_of(
    workspace_id: int, person: int, reviews: bool, absences: _Absences, run: UUID | None = None
) -> QuerySet[Checkpoint]:
    """`absences` has whom they stand in for, and since when. `vote_of` says whose vote they would use."""
    # Given the card's own workspace too, SQLite would look for a run's cards among all the workspace's.
    among = Q(run_id=run, run__workspace_id=workspace_id) if run else Q(workspace_id=workspace_id)
    cards = Checkpoint.objects.filter(among if reviews else among & Q(any_role=True))
    covered = [(away, _covered(away, since)) for away, since in absences]
    whose = Case(
        When(_listed("excluded", person), then=None),
        When(_addressed(person, reviews=reviews), then=person),
        *(When(covers & ~_has_voted(away), then=away) for away, covers in covered),
        *(When(covers, then=_USED) for _, covers in covered),
        output_field=BigIntegerField(),
    )
    return cards.annotate(vote_of=whose).filter(Q(vote_of__isnull=False) | _has_voted(person))


def _listed(relation: str, person: int) -> Q:
    return Q(Exists(getattr(Checkpoint, relation).through.objects.filter(checkpoint=_CARD, user=person)))


def _addressed(person: int, *, reviews: bool = True) -> Q:
    addressees = Addressee.objects.filter(
        Q(person=person) | Q(group__people=person) | Q(manager_of__manager=person),
        Q(within=None) | Q(within__people=person),
        Q() if reviews else Q(any_role=True),
        checkpoint=_CARD,
    )
    asked = Q(has_terms=True) & Q(Exists(addressees))
    if reviews:
        by_group = Exists(Checkpoint.groups.through.objects.filter(checkpoint=_CARD, group__people=person))
        asked |= Q(for_everyone=True) | _listed("people", person) | by_group | Q(manager_of__manager=person)
    return asked & ~_listed("released", person)


def _covered(away: int, since: int) -> Q:
    current = Q(closed_at=None) | Q(closed_at__gt=since)
    return current & _addressed(away) & ~_listed("excluded", away)


def _has_voted(person: int) -> Q:
    return Q(Exists(Answer.objects.filter(Q(person=person) | Q(on_behalf_of=person), checkpoint=_CARD)))
