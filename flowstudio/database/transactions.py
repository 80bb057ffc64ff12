"""Write transactions. On SQLite threads queue for a lock, since its own makes them sleep and retry."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from django.db import connection, transaction

_MAX_GROUP_SIZE = 8  # an urgent write waits for them all


class _Job(NamedTuple):
    work: Callable[[], None]
    committed: Future[None]


_write_lock = threading.Lock()
_queue_lock = threading.Lock()  # so that at most one ordinary writer waits ahead of an urgent one
_writer = ThreadPoolExecutor(1, "writer")
_waiting = deque[_Job]()


@contextmanager
def writing(*, urgent: bool = False) -> Iterator[None]:
    """A transaction. An `urgent` one, which a person is waiting for, goes past the queue."""
    with ExitStack() as held:
        if _must_queue():
            for lock in [_write_lock] if urgent else [_queue_lock, _write_lock]:
                held.enter_context(lock)
        with transaction.atomic():
            yield


def commit_in_group(work: Callable[[], None]) -> None:
    """Returns once `work` is committed. On SQLite, those that come at once share a sync of the disk."""
    if not _must_queue():
        with transaction.atomic():
            return work()
    _waiting.append(job := _Job(work, Future()))
    _writer.submit(_write_waiting)
    return job.committed.result()


def _must_queue() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


def _write_waiting() -> None:
    if not _waiting:
        return
    jobs = [_waiting.popleft()]
    errors: list[Exception | None] = [None]
    try:
        with writing():
            jobs[0].work()  # it needs no savepoint: if it fails, there is no other work to keep
            while _waiting and len(jobs) < _MAX_GROUP_SIZE:
                jobs.append(_waiting.popleft())
                errors.append(_attempt(jobs[-1].work))
    except Exception as error:
        errors = [error] * len(jobs)
        connection.close_if_unusable_or_obsolete()
    for job, failure in zip(jobs, errors, strict=True):
        if failure:
            job.committed.set_exception(failure)
        else:
            job.committed.set_result(None)


def _attempt(work: Callable[[], None]) -> Exception | None:
    try:
        with transaction.atomic():
            work()
    except Exception as error:
        if connection.needs_rollback:  # the whole transaction is lost, as on a full disk
            raise
        return error
    return None
