"""Write transactions. On SQLite threads queue for a lock, since its own makes them sleep and retry."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.db import OperationalError, connection, transaction

from flowstudio.database import sql

# No job is answered before its whole group is committed, so a group takes no more after either limit.
_MAX_GROUP_SIZE = 16
_MAX_GROUP_SECONDS = 0.05
_WRITER = "writer"

_T = TypeVar("_T")


class _Job(NamedTuple):
    work: Callable[[], Any]
    committed: Future[Any]


_write_lock = threading.Lock()
_next_lock = threading.Lock()  # so that a thread that has just written cannot overtake one that waits
_queue_lock = threading.Lock()  # so that at most one ordinary writer waits ahead of an urgent one
_writer = ThreadPoolExecutor(1, _WRITER)
_waiting = deque[_Job]()
_waiting_urgently = deque[_Job]()


@contextmanager
def writing(*, urgent: bool = False) -> Iterator[None]:
    """A transaction. An `urgent` one, which a person is waiting for, goes past the queue."""
    with _turn(urgent) if _must_queue() else nullcontext(), transaction.atomic():
        yield


@contextmanager
def _turn(urgent: bool) -> Iterator[None]:
    with nullcontext() if urgent else _queue_lock:
        with _next_lock:
            _write_lock.acquire()
        try:
            yield
        finally:
            _write_lock.release()


def commit_in_group(work: Callable[[], _T], *, urgent: bool = False) -> _T:
    """Runs `work`, which does all its writing in one `writing` block, and returns once that is committed.

    On SQLite, work that comes at the same time shares a thread, a transaction and a sync of the disk.
    Each block is then a savepoint, so one that fails is undone alone.
    """
    return join_group(work, urgent=urgent).result() if _must_queue() else work()


def join_group(work: Callable[[], _T], *, urgent: bool = False) -> Future[_T]:
    """As `commit_in_group`, for SQLite alone and without waiting. The work cannot be cancelled."""
    job = _Job(work, Future())
    job.committed.set_running_or_notify_cancel()
    (_waiting_urgently if urgent else _waiting).append(job)
    _writer.submit(_commit_group)
    return job.committed


def commits_soon() -> bool:
    """Whether a `writing` block that opens now is committed as it ends, or else with its group."""
    return not connection.in_atomic_block or threading.current_thread().name.startswith(_WRITER)


def _must_queue() -> bool:
    return not connection.in_atomic_block and connection.vendor == "sqlite"


def _next_job() -> _Job | None:
    queue = _waiting_urgently or _waiting
    return queue.popleft() if queue else None


def _commit_group() -> None:
    if (first := _next_job()) is None:  # an earlier group took it
        return
    jobs, replies = [first], []
    try:
        sql.execute("PRAGMA temp_store=MEMORY", ())  # or each savepoint would write a file
        with writing(urgent=True):  # an answer may be next in line
            until = time.monotonic() + _MAX_GROUP_SECONDS
            for job in jobs:
                replies.append(_attempt(job))
                if len(jobs) < _MAX_GROUP_SIZE and time.monotonic() < until and (following := _next_job()):
                    jobs.append(following)
    except Exception as error:
        replies = [partial(job.committed.set_exception, error) for job in jobs]
        connection.close_if_unusable_or_obsolete()
    for reply in replies:
        reply()


def _attempt(job: _Job) -> Callable[[], None]:
    """Does the job's work, and returns what gives the job its result after the commit."""
    try:
        return partial(job.committed.set_result, job.work())
    except Exception as error:
        if connection.needs_rollback or isinstance(error, OperationalError):
            # As on a full disk, SQLite may have rolled the whole transaction back.
            raise
        return partial(job.committed.set_exception, error)
