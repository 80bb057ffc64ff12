"""Which run a log line is about."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from logging import LogRecord
from uuid import UUID

_current: ContextVar[UUID | None] = ContextVar("run", default=None)


@contextmanager
def about_run(run_id: UUID) -> Iterator[None]:
    token = _current.set(run_id)
    try:
        yield
    except Exception as error:
        vars(error).setdefault("about_run", run_id)  # it is logged further up, outside this context
        raise
    finally:
        _current.reset(token)


def run_of(record: LogRecord) -> UUID | None:
    error = record.exc_info[1] if record.exc_info else None
    return getattr(error, "about_run", None) or _current.get()
