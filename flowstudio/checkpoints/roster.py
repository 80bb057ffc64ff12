"""Whom a card waits for, by roles, groups and managers as they are now. `reviewer.py` asks the reverse.

It takes a few queries, however many cards are asked about.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import BigIntegerField, Case, F, QuerySet, Value, When
from django.db.models.functions import Cast

from flowstudio.checkpoints.models import Answer, Checkpoint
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
    """The people of one card, by id."""

    addressed: set[int] = field(default_factory=set)
    released: set[int] = field(default_factory=set)  # they handed their vote to someone else
    barred: set[int] = field(default_factory=set)  # they are excluded, or have voted
    votes_needed: int = 1

    @property
    def waited_for(self) -> set[int]:
        return self.addressed - self.released - self.barred


class Roster:
    """A workspace's reviewers."""

    def __init__(self, workspace_id: int) -> None:
        self.workspace_id = workspace_id
        self.people: dict[int, Member] = {}
        self._away: dict[int, int] = {}  # each with their stand-in
        now = clock.now()
        for person, name, email, stand_in, until in _reviewers(workspace_id):
            self.people[person] = Member(name, email)
            if stand_in is not None and until > now:
                self._away[person] = stand_in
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

    def find(self, login: str) -> int | None:
        return self._logins.get(fold(login))

    def groups_named(self, names: Iterable[str]) -> list[int]:
        return [self._groups[name] for name in map(fold, names) if name in self._groups]

    def names(self, people: Iterable[int], most: int | None = _NAMES_SHOWN) -> list[str]:
        return sorted((self.people[person].name for person in people), key=str.casefold)[:most]

    def resolve(self, named: People | None, starter_id: int | None = None) -> set[int]:
        """The reviewers among those named."""
        if named is None:
            return self._everyone
        people = {person for person in map(self.find, named.users) if person is not None}
        if named.manager and starter_id is not None:
            people |= self._everyone.intersection(_manager_of(starter_id))
        return people.union(*(self._members[group] for group in self.groups_named(named.groups)))

    def audience(self, checkpoint: Checkpoint) -> Audience:
        return self.audiences([checkpoint.id])[checkpoint.id]

    def audiences(self, card_ids: Iterable[UUID]) -> dict[UUID, Audience]:
        return self._gather(_links_of(tuple(card_ids)))

    def _gather(self, links: Iterable[_Link]) -> dict[UUID, Audience]:
        # `addressed` sets are shared between cards, so none is changed in place.
        found = defaultdict[UUID, Audience](Audience)
        for card, link, other in links:
            audience = found[card]
            if link == "needed":
                audience.votes_needed = other
            elif link == "everyone":
                audience.addressed = self._everyone if other else audience.addressed
            elif link in ("people", "groups"):
                added = self._members[other] if link == "groups" else {other} & self._everyone
                if audience.addressed is not self._everyone:
                    audience.addressed = audience.addressed | added if audience.addressed else added
            elif other is not None:
                (audience.released if link == "released" else audience.barred).add(other)
        return found

    def possible_voters(self, checkpoint: Checkpoint, audience: Audience) -> set[int]:
        """Those whom it waits for, and those whom its escalation is still to ask."""
        people, later = audience.waited_for, checkpoint.card.escalate_to
        if later and checkpoint.escalated_at is None:
            people |= self.resolve(later, checkpoint.run.starter_id) - audience.released - audience.barred
        return people

    def stand_ins(self, people: set[int], audience: Audience) -> set[int]:
        """Those who could vote for the absent among `people`, and have no vote of their own to use."""
        named = {stand_in for absent, stand_in in self._away.items() if absent in people}
        return (named & self._everyone) - audience.barred - people

    def stranded(self) -> list[UUID]:
        """The open cards that too few people are at hand to settle."""

        def at_hand(people: set[int], audience: Audience) -> int:
            return len((people | self.stand_ins(people, audience)) - self._away.keys())

        cards = Checkpoint.objects.filter(workspace_id=self.workspace_id, status="open")
        stranded = []
        for card_id, audience in self._gather(_links(cards)).items():
            count = at_hand(audience.waited_for, audience)
            if 0 < count < audience.votes_needed:
                count = at_hand(self.possible_voters(Checkpoint.objects.get(id=card_id), audience), audience)
            if count < audience.votes_needed:
                stranded.append(card_id)
        return stranded


@prepared
def _reviewers(workspace_id: int) -> QuerySet[User, tuple[int, str, str, int | None, int]]:
    reviewers = holders(workspace_id, Permission.ANSWER_CARDS)
    return reviewers.values_list("id", "name", "email", "absence__stand_in", "absence__until")


@prepared
def _manager_of(person_id: int) -> QuerySet[User, int | None]:
    return User.objects.filter(id=person_id).values_list("manager_id", flat=True)


@prepared
def _groups(workspace_id: int) -> QuerySet[Group, tuple[str, int]]:
    return Group.objects.filter(workspace_id=workspace_id).values_list("name", "id")


@prepared
def _memberships(workspace_id: int) -> QuerySet[Any, tuple[int, int]]:
    rows = User.groups.through.objects.filter(group__workspace_id=workspace_id)
    return rows.values_list("group_id", "user_id")


@prepared
def _links_of(card_ids: tuple[UUID, ...]) -> QuerySet[Checkpoint, _Link]:
    return _links(Checkpoint.objects.filter(id__in=card_ids))


def _links(cards: QuerySet[Checkpoint]) -> QuerySet[Checkpoint, _Link]:
    """In one query, so that all of it is read at one moment."""
    answers = Answer.objects.order_by()
    tables: list[tuple[str, Any, str]] = [
        ("people", Checkpoint.people.through.objects, "user_id"),
        ("groups", Checkpoint.groups.through.objects, "group_id"),
        ("released", Checkpoint.released.through.objects, "user_id"),
        ("barred", Checkpoint.excluded.through.objects, "user_id"),
        ("barred", answers, "person_id"),
        ("barred", answers, "on_behalf_of_id"),
    ]
    links = [
        rows.filter(checkpoint__in=cards.values("id")).values_list("checkpoint_id", Value(link), column)
        for link, rows, column in tables
    ]
    return cards.values_list("id", Value("needed"), Cast(F("votes_needed"), BigIntegerField())).union(
        cards.values_list("id", Value("everyone"), Case(When(for_everyone=True, then=1), default=0)),
        cards.values_list("id", Value("people"), "manager_of__manager_id"),
        *links,
        all=True,
    )
