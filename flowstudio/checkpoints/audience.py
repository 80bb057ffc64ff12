"""Which cards a person has. Roles, groups and absences count as they are now, not as when a card opened.

Everyone addressed has one say. A stand-in may use the say of someone who is away, and that uses up both
theirs. `roster.py` reads the same rows from the card's side.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import BigIntegerField, Case, Exists, OuterRef, Q, QuerySet, When

from flowstudio.checkpoints.models import Absence, Answer, Checkpoint, with_runs
from flowstudio.database.prepared import prepared
from flowstudio.files.models import File
from flowstudio.runs import clock
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_CARD = OuterRef("id")
_USED = 0  # a stand-in still sees the card once the say that they would use is gone


# Their workspace, their id, whether they review, and whom they stand in for since when.
_Standing = tuple[int, int, bool, tuple[tuple[int, int], ...]]
_T = TypeVar("_T")


class VotingRight(NamedTuple):
    on_behalf_of: User | None


class Reviewer:
    def __init__(self, person: User) -> None:
        absences = _absences_covered_by(person.id, clock.now())
        self.person = person
        self._absences = [one for one in absences if may(one.person, Permission.ANSWER_CARDS)]
        covered = tuple((one.person_id, one.since) for one in self._absences)
        self._standing = (person.workspace_id, person.id, may(person, Permission.ANSWER_CARDS), covered)

    def cards(self) -> QuerySet[Checkpoint]:
        """Those addressed to them, those of people they stand in for, and those they answered."""
        return _cards(self._standing)

    def card(self, card_id: UUID) -> Checkpoint:
        return the_card(_card(self._standing, card_id))

    def say_on(self, checkpoint: Checkpoint) -> VotingRight | None:
        """None if they cannot answer it now. The card must come from `cards` or `card`."""
        whose = vars(checkpoint)["say_of"]
        has_spoken = any(self.person.id in answer.voices for answer in checkpoint.given_answers)
        if whose in (None, _USED) or has_spoken or checkpoint.status != "open":
            return None
        return VotingRight(next((one.person for one in self._absences if one.person_id == whose), None))


def may_open_on_a_card(person: User, file: File) -> bool:
    return Reviewer(person).cards().filter(files=file).exists()


def the_card(found: Iterable[_T]) -> _T:
    for one in found:
        return one
    raise Problem(404, "There is no such card, or it is not addressed to you.")


@prepared
def _absences_covered_by(person: int, now: int) -> QuerySet[Absence]:
    return (
        Absence.objects.filter(stand_in_id=person, until__gt=now).select_related("person").order_by("person")
    )


@prepared
def _card(standing: _Standing, card_id: UUID) -> QuerySet[Checkpoint]:
    return with_runs(_cards(standing)).filter(id=card_id)


def _cards(standing: _Standing) -> QuerySet[Checkpoint]:
    workspace_id, person, reviews, absences = standing
    cards = Checkpoint.objects.filter(workspace_id=workspace_id)
    if not reviews:
        return cards.none()
    covered = [(away, _covered(away, since)) for away, since in absences]
    whose = Case(
        When(_listed("excluded", person), then=None),
        When(_addressed(person), then=person),
        *(When(covers & ~_has_spoken(away), then=away) for away, covers in covered),
        *(When(covers, then=_USED) for _, covers in covered),
        output_field=BigIntegerField(),
    )
    return cards.annotate(say_of=whose).filter(Q(say_of__isnull=False) | _has_spoken(person))


def _listed(relation: str, person: int) -> Q:
    return Q(Exists(getattr(Checkpoint, relation).through.objects.filter(checkpoint=_CARD, user=person)))


def _addressed(person: int) -> Q:
    by_group = Exists(Checkpoint.groups.through.objects.filter(checkpoint=_CARD, group__people=person))
    return (Q(for_everyone=True) | _listed("people", person) | by_group) & ~_listed("released", person)


def _covered(away: int, since: int) -> Q:
    current = Q(closed_at=None) | Q(closed_at__gt=since)
    return current & _addressed(away) & ~_listed("excluded", away)


def _has_spoken(person: int) -> Q:
    return Q(Exists(Answer.objects.filter(Q(person=person) | Q(on_behalf_of=person), checkpoint=_CARD)))
