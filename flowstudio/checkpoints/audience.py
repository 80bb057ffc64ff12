"""Which cards a person has. Roles, groups and absences count as they are now, not as when a card opened.

Everyone addressed has one say. A stand-in may use the say of someone who is away, and that uses up both
theirs. `roster.py` reads the same rows from the card's side.
"""

from typing import NamedTuple

from django.db.models import BigIntegerField, Case, Exists, OuterRef, Q, QuerySet, Value, When

from flowstudio.checkpoints.models import Absence, Answer, Checkpoint
from flowstudio.files.models import File
from flowstudio.runs import clock
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_CARD = OuterRef("id")
_USED = 0  # a stand-in still sees the card once the say that they would use is gone


class Say(NamedTuple):
    on_behalf_of: User | None


class Reviewer:
    def __init__(self, person: User) -> None:
        self.person, self._reviews = person, may(person, Permission.ANSWER_CARDS)
        absences = Absence.objects.filter(stand_in=person, until__gt=clock.now()).select_related("person")
        self._absences = [
            one for one in absences.order_by("person") if may(one.person, Permission.ANSWER_CARDS)
        ]

    def cards(self) -> QuerySet[Checkpoint]:
        """Those addressed to them, those of people they stand in for, and those they answered."""
        cards = Checkpoint.objects.filter(workspace_id=self.person.workspace_id)
        if not self._reviews:
            return cards.none()
        covered = [(one.person, _covered(one)) for one in self._absences]
        whose = Case(
            When(_listed("excluded", self.person), then=None),
            When(_addressed(self.person), then=Value(self.person.id)),
            *(When(covers & ~_has_spoken(away), then=Value(away.id)) for away, covers in covered),
            *(When(covers, then=Value(_USED)) for _, covers in covered),
            output_field=BigIntegerField(),
        )
        return cards.annotate(say_of=whose).filter(Q(say_of__isnull=False) | _has_spoken(self.person))

    def say_on(self, checkpoint: Checkpoint) -> Say | None:
        """None if they cannot answer it now. The card must come from `cards`."""
        whose = vars(checkpoint)["say_of"]
        has_spoken = any(self.person.id in answer.voices for answer in checkpoint.answers.all())
        if whose in (None, _USED) or has_spoken or checkpoint.status != "open":
            return None
        return Say(next((one.person for one in self._absences if one.person_id == whose), None))


def may_open_on_a_card(person: User, file: File) -> bool:
    return Reviewer(person).cards().filter(files=file).exists()


def _listed(relation: str, person: User) -> Q:
    return Q(Exists(getattr(Checkpoint, relation).through.objects.filter(checkpoint=_CARD, user=person)))


def _addressed(person: User) -> Q:
    by_group = Exists(Checkpoint.groups.through.objects.filter(checkpoint=_CARD, group__people=person))
    return (Q(for_everyone=True) | _listed("people", person) | by_group) & ~_listed("released", person)


def _covered(absence: Absence) -> Q:
    current = Q(closed_at=None) | Q(closed_at__gt=absence.since)
    return current & _addressed(absence.person) & ~_listed("excluded", absence.person)


def _has_spoken(person: User) -> Q:
    return Q(Exists(Answer.objects.filter(Q(person=person) | Q(on_behalf_of=person), checkpoint=_CARD)))
