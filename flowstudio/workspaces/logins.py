"""Whether the logins behind open sockets still hold, in three queries however many they are."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils.timezone import now

from flowstudio.database.prepared import prepared
from flowstudio.workspaces.models import Token, User
from flowstudio.workspaces.tokens import valid_tokens


class Login(NamedTuple):
    person_id: int
    token_digest: str | None = None
    session_key: str | None = None
    state: str | None = None  # the person's `login_state`, on which a session depends


def people_behind(logins: Collection[Login]) -> dict[Login, User]:
    """As they are now. A login that has ended is left out."""
    digests = tuple({one.token_digest for one in logins if one.token_digest})
    keys = tuple({one.session_key for one in logins if one.session_key})
    tokens = set(_tokens(digests, now()) if digests else ())
    sessions = set(_sessions(keys, now()) if keys else ())
    people = {person.id: person for person in _people(tuple({one.person_id for one in logins}))}
    return {
        one: person
        for one in logins
        if (person := people.get(one.person_id))
        and (one.token_digest in tokens or (one.session_key in sessions and one.state == person.login_state))
    }


@prepared
def _tokens(digests: tuple[str, ...], moment: datetime) -> QuerySet[Token, str]:
    return valid_tokens(moment).filter(digest__in=digests).values_list("digest", flat=True)


@prepared
def _sessions(keys: tuple[str, ...], moment: datetime) -> QuerySet[Session, str]:
    sessions = Session.objects.filter(session_key__in=keys, expire_date__gt=moment)
    return sessions.values_list("session_key", flat=True)


@prepared
def _people(ids: tuple[int, ...]) -> QuerySet[User]:
    return User.objects.filter(id__in=ids, is_active=True)
