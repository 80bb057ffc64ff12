"""A run's events. They are appended, a commit at a time, and never rewritten; erasure blanks them."""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from typing import Any
from uuid import UUID

from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length
from django.db.models.lookups import LessThan

from flowstudio.audit import chain
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.events import Event
from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.models import Commit, Run
from flowstudio.web.limits import MEGABYTE

BLANK_COMMIT = {"events": "[]", "salt": ""}  # what erasure leaves
MAX_BYTES_AT_ONCE = 8 * MEGABYTE
_COMMITS_A_QUERY = 200
_SMALL_COMMIT = 50_000  # larger ones are read one at a time


def link_events(run: Run, events: list[Event], at: int) -> Commit:
    """Moves the run's `seq` and seal past the events, and gives the row to store."""
    text, salt = codec.dumps(events), chain.new_salt()
    commit = Commit(run_id=run.id, first_seq=run.seq + 1, last_seq=run.seq + len(events), at=at)
    commit.events, commit.salt, commit.digest = text, salt, chain.digest(salt, text)
    commit.hash = commit.hash_after(run.seal, run)
    run.seq, run.seal = commit.last_seq, chain.seal(commit.hash)
    return commit


class _Size(Length):
    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="OCTET_LENGTH", **context)  # it reads no text


@prepared
def _between(run_id: UUID, after: int, until: int) -> QuerySet[Commit, tuple[int, int, int, str | None]]:
    later = Commit.objects.filter(run_id=run_id, last_seq__gt=after, last_seq__lte=until)
    if_small = Case(When(LessThan(_Size("events"), _SMALL_COMMIT), then="events"))
    return later.order_by("last_seq").values_list("first_seq", "last_seq", "at", if_small)[:_COMMITS_A_QUERY]


def next_events(run: Run, after: int, most: int) -> list[JsonObject]:
    """To pass on: their values stay text. Fewer than `most` where they are large, but never none."""
    events, size = [], 0
    for event in islice(events_of(run, after, codec.loads_unread), most):
        events.append(event)
        size += sum(len(value) for value in event.values() if type(value) is not int)
        if size >= MAX_BYTES_AT_ONCE:
            break
    return events


def events_of(
    run: Run, after: int = 0, load: Callable[[str], list[JsonObject]] = codec.loads
) -> Iterator[JsonObject]:
    """Up to `run.seq`, so that they agree with that reading of the run."""
    while after < run.seq:
        commits = _between(run.id, after, run.seq)
        if not commits:
            raise LookupError(f"The run {run.id} has lost its events after {after}.")
        for first, last, at, small in commits:
            text = small or run.commits.values_list("events", flat=True).get(last_seq=last)
            when = iso(at)
            events = load(text) or repeat({"type": "erased"}, last - first + 1)
            for seq, event in enumerate(events, first):
                if seq > after:
                    after = seq
                    yield {"seq": seq, "at": when, **event}
