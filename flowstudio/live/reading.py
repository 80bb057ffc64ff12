"""Reads for sockets. Those that ask the same at the same moment share one read for each point of view."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from flowstudio.web.problems import Problem
from flowstudio.web.threads import in_thread
from flowstudio.workspaces.logins import Login, people_behind
from flowstudio.workspaces.models import User

_T = TypeVar("_T")


class LoggedOutError(Exception):
    pass


class Feed(NamedTuple, Generic[_T]):
    viewpoint: Callable[[User], Hashable]  # all that `read` may know of the person
    read: Callable[..., _T]


_Question = tuple[Feed[Any], tuple[Hashable, ...]]
_gathering: dict[_Question, tuple[set[Login], asyncio.Task[dict[Login, Any]]]] = {}


async def read_as(login: Login, feed: Feed[_T], *arguments: Hashable) -> _T:
    """Asks anew each time who is calling, so a logout or a lost role holds for open sockets too."""
    question = (feed, arguments)
    if question not in _gathering:
        _gathering[question] = (set(), asyncio.create_task(_read_soon(question)))
    logins, reading = _gathering[question]
    logins.add(login)
    answers = await asyncio.shield(reading)
    if login not in answers:
        raise LoggedOutError
    answer: _T | Problem = answers[login]
    if isinstance(answer, Problem):
        raise Problem(answer.status, answer.detail)
    return answer


async def _read_soon(question: _Question) -> dict[Login, Any]:
    """Starts once the sockets that one push woke have all asked. Whoever asks later gets a later read."""
    logins, _ = _gathering.pop(question)
    return await in_thread(_read, question, logins)


def _read(question: _Question, logins: set[Login]) -> dict[Login, Any]:
    feed, arguments = question
    viewpoints = {login: feed.viewpoint(person) for login, person in people_behind(logins).items()}
    answers = {}
    for viewpoint in set(viewpoints.values()):
        try:
            answers[viewpoint] = feed.read(viewpoint, *arguments)
        except Problem as problem:
            answers[viewpoint] = problem
    return {login: answers[viewpoint] for login, viewpoint in viewpoints.items()}
