"""A run's events. They are appended, a commit at a time, and never rewritten; erasure blanks them."""

from collections.abc import Callable, Iterator
from itertools import repeat
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.audit import chain
from flowstudio.language import codec
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.models import Commit, Run
from flowstudio.web.prepared import prepared

BLANK_COMMIT = {"events": "[]", "salt": ""}  # what erasure leaves
_COMMITS_A_QUERY = 200


def link_events(run: Run, events: list[JsonObject], at: int) -> Commit:
    """Moves the run's `seq` and seal past the events, and gives the row to store."""
    text, salt = codec.dumps(events), chain.new_salt()
    commit = Commit(run_id=run.id, first_seq=run.seq + 1, last_seq=run.seq + len(events), at=at)
    commit.events, commit.salt, commit.digest = text, salt, chain.digest(salt, text)
    commit.hash = commit.hash_after(run.seal, run)
    run.seq, run.seal = commit.last_seq, chain.seal(commit.hash)
    return commit


@prepared
def _between(run_id: UUID, after: int, until: int) -> QuerySet[Commit, tuple[int, int, int, str]]:
    later = Commit.objects.filter(run_id=run_id, last_seq__gt=after, last_seq__lte=until)
    return later.order_by("last_seq").values_list("first_seq", "last_seq", "at", "events")[:_COMMITS_A_QUERY]


def events_of(
    run: Run, after: int = 0, load: Callable[[str], list[JsonObject]] = codec.loads
) -> Iterator[JsonObject]:
    """Up to `run.seq`, so that they agree with that reading of the run."""
    while after < run.seq:
        commits = _between(run.id, after, run.seq)
        if not commits:
            raise LookupError(f"The run {run.id} has lost its events after {after}.")
        for first, last, at, text in commits:
            when = iso(at)
            events = load(text) or repeat({"type": "erased"}, last - first + 1)
            for seq, event in enumerate(events, first):
                if seq > after:
                    after = seq
                    yield {"seq": seq, "at": when, **event}
