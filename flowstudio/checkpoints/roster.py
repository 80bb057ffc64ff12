"""Who may still answer a card. It takes a few queries, however many cards are asked about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, QuerySet, Value, When

from flowstudio.checkpoints.models import Absence, Answer, Checkpoint
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import People
from flowstudio.runs import clock
from flowstudio.workspaces.access import Permission, holders
from flowstudio.workspaces.models import Group, User, fold

_NAMES_SHOWN = 10
_Link = tuple[UUID, str, int]


class Member(NamedTuple):
    name: str
    email: str


@dataclass
class Audience:
    """Ids of people."""

    addressed: set[int] = field(default_factory=set)
    released: set[int] = field(default_factory=set)
    barred: set[int] = field(default_factory=set)  # they are excluded, or their say is used up

    @property
    def waited_for(self) -> set[int]:
        return self.addressed - self.released - self.barred


class Roster:
    """A workspace's reviewers, as they are now."""

    def __init__(self, workspace_id: int) -> None:
        self.workspace_id = workspace_id
        self.people = {person: Member(name, email) for person, name, email in _reviewers(workspace_id)}
        self._everyone = set(self.people)

    @cached_property
    def _logins(self) -> dict[str, int]:
        return {fold(login): person for person, member in self.people.items() for login in member if login}

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {fold(name): group for name, group in _groups(self.workspace_id)}

    @cached_property
    def _members(self) -> defaultdict[int, set[int]]:
        members = defaultdict[int, set[int]](set)
        for group, person in _memberships(self.workspace_id):
            if person in self.people:
                members[group].add(person)
        return members

    @cached_property
    def stand_ins(self) -> dict[int, int]:
        """By the person who is away."""
        rows = Absence.objects.filter(person__workspace_id=self.workspace_id, until__gt=clock.now())
        return {away: other for away, other in rows.values_list("person", "stand_in") if other in self.people}

    def find(self, login: str) -> int | None:
        return self._logins.get(fold(login))

    def groups_named(self, names: Iterable[str]) -> list[int]:
        return [self._groups[name] for name in map(fold, names) if name in self._groups]

    def names(self, people: Iterable[int], most: int | None = _NAMES_SHOWN) -> list[str]:
        return sorted((self.people[one].name for one in people), key=str.casefold)[:most]

    def audience(self, checkpoint: Checkpoint) -> Audience:
        return self._gather(_links_of(checkpoint.id))[checkpoint.id]

    def audiences(self, cards: QuerySet[Checkpoint]) -> dict[UUID, Audience]:
        return self._gather(_links(cards))

    def _gather(self, links: Iterable[_Link]) -> dict[UUID, Audience]:
        # Sets are shared between cards, so none is changed in place.
        found = defaultdict[UUID, Audience](Audience)
        for card, link, other in links:
            audience = found[card]
            if link == "card":
                audience.addressed = self._everyone if other else audience.addressed
            elif link in ("people", "groups"):
                added = self._members[other] if link == "groups" else {other} & self._everyone
                if audience.addressed is not self._everyone:
                    audience.addressed = audience.addressed | added if audience.addressed else added
            elif other is not None:
                (audience.released if link == "released" else audience.barred).add(other)
        return found

    def can_settle(self, checkpoint: Checkpoint, audience: Audience) -> bool:
        """Whether enough people are left, counting those whom an escalation is still to ask."""
        people, later = audience.waited_for, checkpoint.card.escalate_to
        if later and checkpoint.escalated_at is None:
            people |= self.named(later) - audience.released - audience.barred
        return len(people) >= checkpoint.votes_needed

    def stranded(self) -> list[UUID]:
        """Open cards that nobody can answer now, or that too few people are left to settle."""
        cards = Checkpoint.objects.filter(workspace_id=self.workspace_id, status="open")
        audiences, stranded = self.audiences(cards), []
        for card, needed in cards.values_list("id", "votes_needed"):
            if (audience := audiences.get(card)) is None:  # it has only just opened
                continue
            left = len(audience.waited_for)
            if not left or (left < needed and not self.can_settle(Checkpoint.objects.get(id=card), audience)):
                stranded.append(card)
        return stranded

    def named(self, named: People | None) -> set[int]:
        if named is None:
            return self._everyone
        people = {person for person in map(self.find, named.users) if person is not None}
        return people.union(*(self._members[group] for group in self.groups_named(named.groups)))


@prepared
def _reviewers(workspace_id: int) -> QuerySet[User, tuple[int, str, str]]:
    return holders(workspace_id, Permission.ANSWER_CARDS).values_list("id", "name", "email")


@prepared
def _groups(workspace_id: int) -> QuerySet[Group, tuple[str, int]]:
    return Group.objects.filter(workspace_id=workspace_id).values_list("name", "id")


@prepared
def _memberships(workspace_id: int) -> QuerySet[Any, tuple[int, int]]:
    rows = User.groups.through.objects.filter(group__workspace_id=workspace_id)
    return rows.values_list("group_id", "user_id")


@prepared
def _links_of(card_id: UUID) -> QuerySet[Checkpoint, _Link]:
    return _links(Checkpoint.objects.filter(id=card_id))


def _links(cards: QuerySet[Checkpoint]) -> QuerySet[Checkpoint, _Link]:
    """One query, so that it is one moment's truth."""
    answers = Answer.objects.order_by()
    tables: list[tuple[str, Any, str]] = [
        ("people", Checkpoint.people.through.objects, "user_id"),
        ("groups", Checkpoint.groups.through.objects, "group_id"),
        ("released", Checkpoint.released.through.objects, "user_id"),
        ("barred", Checkpoint.excluded.through.objects, "user_id"),
        ("barred", answers, "person_id"),
        ("barred", answers, "on_behalf_of_id"),
    ]
    ids = cards.values("id")
    links = (
        rows.filter(checkpoint__in=ids).values_list("checkpoint_id", Value(link), column)
        for link, rows, column in tables
    )
    is_for_everyone = Case(When(for_everyone=True, then=1), default=0)
    return cards.values_list("id", Value("card"), is_for_everyone).union(*links, all=True)
