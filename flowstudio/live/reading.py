"""Reads for sockets. Those that ask the same at the same moment share one read for each point of view."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from flowstudio.database.threads import in_thread
from flowstudio.web.problems import Problem
from flowstudio.workspaces.logins import Login, users_by_login
from flowstudio.workspaces.models import User

_T = TypeVar("_T")


class LoggedOutError(Exception):
    pass


class Feed(NamedTuple, Generic[_T]):
    viewpoint: Callable[[User], Hashable]  # all that `read` may know of the person
    read: Callable[..., _T]


_Question = tuple[Feed[Any], tuple[Hashable, ...]]
_gathering: dict[_Question, list[tuple[Login, asyncio.Future[Any]]]] = {}
_reads: set[asyncio.Task[None]] = set()


async def read_as(login: Login, feed: Feed[_T], *arguments: Hashable) -> _T:
    """Asks anew each time who is calling, so a logout or a lost role holds for open sockets too."""
    question, answer = (feed, arguments), asyncio.Future[_T]()
    if not (asking := _gathering.setdefault(question, [])):
        _reads.add(read := asyncio.create_task(_answer(question)))
        read.add_done_callback(_reads.discard)
    asking.append((login, answer))
    return await answer


async def _answer(question: _Question) -> None:
    """Starts once the sockets that one push woke have all asked. Whoever asks later gets a later read."""
    asking = _gathering.pop(question)
    logins = {login for login, _ in asking}
    try:
        answers = await in_thread(_read, question, logins)
    except Exception as error:
        answers = dict.fromkeys(logins, error)
    for login, answer in asking:
        if answer.cancelled():
            continue
        found = answers[login] if login in answers else LoggedOutError()
        if isinstance(found, Exception):
            answer.set_exception(found)
        else:
            answer.set_result(found)


def _read(question: _Question, logins: set[Login]) -> dict[Login, Any]:
    feed, arguments = question
    viewpoints = {login: feed.viewpoint(person) for login, person in users_by_login(logins).items()}
    answers = {}
    for viewpoint in set(viewpoints.values()):
        try:
            answers[viewpoint] = feed.read(viewpoint, *arguments)
        except Problem as problem:
            answers[viewpoint] = problem
    return {login: answers[viewpoint] for login, viewpoint in viewpoints.items()}
