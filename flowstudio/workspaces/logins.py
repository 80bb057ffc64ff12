"""Checks that the logins of open sockets are still valid, in three queries however many there are."""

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


def users_by_login(logins: Collection[Login]) -> dict[Login, User]:
    """Reads each user anew. A login that has ended is left out."""
    digests = tuple({login.token_digest for login in logins if login.token_digest})
    keys = tuple({login.session_key for login in logins if login.session_key})
    tokens = set(_tokens(digests, now()) if digests else ())
    sessions = set(_sessions(keys, now()) if keys else ())
    people = {person.id: person for person in _people(tuple({login.person_id for login in logins}))}
    return {
        login: person
        for login in logins
        if (person := people.get(login.person_id))
        and (
            login.token_digest in tokens
            or (login.session_key in sessions and login.state == person.login_state)
        )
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
