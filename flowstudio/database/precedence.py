"""Lets an answer to a card have the interpreter to itself for a moment.

A thread gives the interpreter up at each query, and waits for it again behind every busy one. Under a flood
of work, those waits made an answer take ten times as long.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_HEAD_START_SECONDS = 0.1  # so that an answer that is stuck holds nothing else up

_ahead: dict[threading.Event, float] = {}


@contextmanager
def going_first() -> Iterator[None]:
    _ahead[done := threading.Event()] = time.monotonic() + _HEAD_START_SECONDS
    try:
        yield
    finally:
        del _ahead[done]
        done.set()


def is_anyone_ahead() -> bool:
    return bool(_ahead)


def give_way() -> None:
    """For bulk work, while it holds no lock. It blocks the event loop too, as the answer's own work would."""
    for done, until in _ahead.copy().items():
        done.wait(until - time.monotonic())
