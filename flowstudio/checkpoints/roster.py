"""Whom a card waits for, by roles, groups and managers as they are now. `reviewer.py` asks the reverse.

It takes a few queries, however many cards are asked about.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import BigIntegerField, Case, F, QuerySet, Value, When
from django.db.models.functions import Cast

from flowstudio.checkpoints.models import Addressee, Answer, Checkpoint, GuestLink, with_ids
from flowstudio.database.chunks import chunked
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import People
from flowstudio.runs import clock
from flowstudio.workspaces.access import Permission, holders
from flowstudio.workspaces.models import Group, User, fold

_NAMES_SHOWN = 10
_CARDS_A_QUERY = 500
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
    guests: dict[str, bool] = field(default_factory=dict)  # each address, and whether a link of it works

    @property
    def waited_for(self) -> set[int]:
        return self.addressed - self.released - self.barred


class Roster:
    """A workspace's reviewers. Its other people are read only for a card that may ask them."""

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
        return _by_login(self.people)

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {fold(name): group for name, group in _groups(self.workspace_id)}

    @cached_property
    def _members(self) -> defaultdict[int, set[int]]:
        members = defaultdict[int, set[int]](set)
        for group, person in _memberships(self.workspace_id):
            members[group].add(person)
        return members

    @cached_property
    def _all_people(self) -> dict[int, Member]:
        rows = _active_people(self.workspace_id)
        return {person: Member(name, email) for person, name, email in rows} | self.people

    @cached_property
    def _all_logins(self) -> dict[str, int]:
        return _by_login(self._all_people)

    def able(self, any_role: bool) -> Set[int]:
        """Everyone who could answer a card with or without `anyRole`."""
        return self._all_people.keys() if any_role else self._everyone

    def member(self, person: int) -> Member:
        return self.people.get(person) or self._all_people[person]

    def find(self, login: str, *, any_role: bool = False) -> int | None:
        return (self._all_logins if any_role else self._logins).get(fold(login))

    def members_of(self, groups: Iterable[str]) -> set[int]:
        """In any role, and removed people too."""
        return set[int]().union(*(self._members[group] for group in self.groups_named(groups)))

    def groups_named(self, names: Iterable[str]) -> list[int]:
        return [self._groups[name] for name in map(fold, names) if name in self._groups]

    def names(self, people: Iterable[int], most: int | None = _NAMES_SHOWN) -> list[str]:
        return sorted((self.member(person).name for person in people), key=str.casefold)[:most]

    def resolve(self, named: People | None, starter_id: int | None = None) -> set[int]:
        """Those of the named who can answer."""
        if named is None:
            return self._everyone
        people = {self.find(login, any_role=named.any_role) for login in named.from_value}
        if named.manager and starter_id is not None:
            people.update(_manager_of(starter_id))
        if named.within:
            people &= self.members_of(named.within)
        people.update(self.find(login, any_role=named.any_role) for login in named.users)
        people.update(self.members_of(named.groups))
        return {person for person in people if person is not None and person in self.able(named.any_role)}

    def audience(self, checkpoint: Checkpoint) -> Audience:
        return self.audiences([checkpoint.id])[checkpoint.id]

    def audiences(self, card_ids: Iterable[UUID]) -> dict[UUID, Audience]:
        return self._gather(_links_of(tuple(card_ids)))

    def _gather(self, links: Iterable[_Link]) -> dict[UUID, Audience]:
        # `addressed` sets are shared between cards, so none is changed in place.
        found = defaultdict[UUID, Audience](Audience)
        with_terms = []
        for card, link, other in links:
            audience = found[card]
            if link == "needed":
                audience.votes_needed = other
            elif link == "terms":
                with_terms.append(card)
            elif link == "everyone":
                audience.addressed = self._everyone if other else audience.addressed
            elif link in ("people", "groups"):
                added = (self._members[other] if link == "groups" else {other}) & self._everyone
                if audience.addressed is not self._everyone:
                    audience.addressed = audience.addressed | added if audience.addressed else added
            elif other is not None:
                (audience.released if link == "released" else audience.barred).add(other)
        for card_ids in chunked(with_terms, _CARDS_A_QUERY):
            self._add_terms(found, tuple(card_ids))
        return found

    def _add_terms(self, audiences: dict[UUID, Audience], card_ids: tuple[UUID, ...]) -> None:
        added = defaultdict[UUID, set[int]](set)
        for card, person, group, manager, within, any_role in _addressees_of(card_ids):
            named = self._members[group] if group else {person or manager}
            named = named & self._members[within] if within else named
            added[card].update(other for other in named if other in self.able(any_role))
        for card, people in added.items():
            audiences[card].addressed = audiences[card].addressed | people
        now = clock.now()
        for card, address, expires_at in _guests_of(card_ids):
            guests = audiences[card].guests
            guests[address] = guests.get(address) or expires_at > now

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
            count = at_hand(audience.waited_for, audience) + sum(audience.guests.values())
            if 0 < count < audience.votes_needed:
                count = at_hand(self.possible_voters(Checkpoint.objects.get(id=card_id), audience), audience)
            if count < audience.votes_needed:
                stranded.append(card_id)
        return stranded


def _by_login(people: dict[int, Member]) -> dict[str, int]:
    return {fold(login): person for person, member in people.items() for login in member if login}


@prepared
def _active_people(workspace_id: int) -> QuerySet[User, tuple[int, str, str]]:
    return User.objects.filter(workspace_id=workspace_id, is_active=True).values_list("id", "name", "email")


@prepared
def _addressees_of(card_ids: tuple[UUID, ...]) -> QuerySet[Addressee, tuple[UUID, int, int, int, int, bool]]:
    columns = ("checkpoint_id", "person_id", "group_id", "manager_of__manager_id", "within_id", "any_role")
    return Addressee.objects.filter(checkpoint__in=with_ids(card_ids)).values_list(*columns)


@prepared
def _guests_of(card_ids: tuple[UUID, ...]) -> QuerySet[GuestLink, tuple[UUID, str, int]]:
    links = GuestLink.objects.filter(checkpoint__in=with_ids(card_ids)).order_by("id")
    return links.values_list("checkpoint_id", "address", "expires_at")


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
        cards.filter(has_terms=True).values_list("id", Value("terms"), Value(1)),
        *links,
        all=True,
    )
