"""All that a trial saw. Times are seconds on the wall clock, which the servers share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

Event = dict[str, Any]


@dataclass
class Order:
    """One run that a client asks for."""

    id: str
    kind: str
    pause: float = 0  # before it is sent, and again before its card is answered
    run_id: str | None = None  # once it is accepted
    listening_at: str | None = None  # the server of its open socket
    card_shown: bool = False  # on the inbox socket
    answered: bool = False  # the answer was accepted
    heard: list[Event] = field(default_factory=list)  # on sockets, in the order of arrival
    # Read over HTTP once the faults are over.
    run: dict[str, Any] | None = None
    history: list[Event] = field(default_factory=list)

    @property
    def heard_end(self) -> bool:
        return bool(self.heard) and self.heard[-1]["type"] == "run-ended"


@dataclass
class Call:
    """One request that the outside received."""

    order: str
    name: str
    repeatable: bool
    key: str | None
    port: int = 0  # the caller's
    replied: bool = False


@dataclass
class Fault:
    kind: str
    began: float = 0
    healed: float = 0
    resume_from: float | None = None  # when interrupted work could first have gone on
    bites: Counter[str] = field(default_factory=Counter)
    # Once its round's runs have ended: how many orders there have been, and the row of the budget.
    orders_so_far: int = 0
    budget: dict[str, Any] | None = None


@dataclass
class Ledger:
    orders: list[Order] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    setbacks: Counter[str] = field(default_factory=Counter)  # what made clients try again
    surprises: list[str] = field(default_factory=list)  # replies and exits that no fault excuses
    stored_runs: list[str] = field(default_factory=list)
    audit: tuple[int, str] = (1, "It was not run.")  # the exit status and output of `audit verify`


def seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()


def moves(history: list[Event]) -> Iterator[tuple[Event, Event]]:
    """Each event with the next one of its frame: what the run waited for, and how that ended."""
    last: dict[int | None, Event] = {}
    for event in history:
        if before := last.get(event.get("frame")):
            yield before, event
        last[event.get("frame")] = event
