"""Whom a card is addressed to. Roles and groups count as they are now, not as they were when it opened."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.engine.effects import People
from flowstudio.files.models import File
from flowstudio.runs.entry import person_named
from flowstudio.workspaces.access import Permission, holders, may
from flowstudio.workspaces.models import Group, User

_People, _Groups, _Excluded = (
    Checkpoint.people.through,
    Checkpoint.groups.through,
    Checkpoint.excluded.through,
)


def cards_of(person: User) -> QuerySet[Checkpoint]:
    cards = Checkpoint.objects.filter(workspace_id=person.workspace_id)
    if not may(person, Permission.ANSWER_CARDS):
        return cards.none()
    card = OuterRef("id")
    addressed = (
        Q(for_everyone=True)
        | Exists(_People.objects.filter(checkpoint=card, user=person))
        | Exists(_Groups.objects.filter(checkpoint=card, group__people=person))
    )
    excluded = Exists(_Excluded.objects.filter(checkpoint=card, user=person))
    return cards.filter(
        (addressed & ~excluded) | Exists(Answer.objects.filter(checkpoint=card, person=person))
    )


def may_open_on_a_card(person: User, file: File) -> bool:
    return cards_of(person).filter(files=file).exists()


def resolve(workspace_id: int, named: People) -> tuple[list[User], list[Group]]:
    """Names that nobody has are passed over."""
    people = filter(None, (person_named(workspace_id, login) for login in named.users))
    groups = Group.objects.filter(workspace_id=workspace_id, name__in=named.groups) if named.groups else ()
    return list(people), list(groups)


def may_still_answer(checkpoint: Checkpoint, *, with_escalation: bool) -> QuerySet[User]:
    """`with_escalation` adds those who will be asked later."""
    people = holders(checkpoint.workspace_id, Permission.ANSWER_CARDS)
    if not checkpoint.for_everyone:
        addressed = Q(id__in=checkpoint.people.values("id")) | Q(groups__in=checkpoint.groups.values("id"))
        if with_escalation and checkpoint.card.escalate_to:
            later, groups = resolve(checkpoint.workspace_id, checkpoint.card.escalate_to)
            addressed |= Q(id__in=[person.id for person in later]) | Q(groups__in=groups)
        people = people.filter(addressed).distinct()
    return people.exclude(id__in=checkpoint.excluded.values("id")).exclude(
        id__in=checkpoint.answers.values("person")
    )
