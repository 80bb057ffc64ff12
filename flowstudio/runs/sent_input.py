"""What a request's starter sent. It is stored once, in the first event of the run that they started."""

import msgspec
from django.db.models import OuterRef, Subquery

from flowstudio.runs.linked import submission_of
from flowstudio.runs.models import Commit, Run


class _UnreadStart(msgspec.Struct):
    input: dict[str, msgspec.Raw]


_split_events = msgspec.json.Decoder(list[msgspec.Raw]).decode
_load_start = msgspec.json.Decoder(_UnreadStart).decode


def first_events() -> Subquery:
    """Annotate a run with it under this name, and `sent_input` needs no query."""
    return Subquery(Commit.objects.filter(run_id=OuterRef("id")).order_by("last_seq").values("events")[:1])


def sent_input(run: Run) -> dict[str, msgspec.Raw] | None:
    """Its values stay text, to be passed on. None once it is erased."""
    if run.retry_of:  # its own first event holds the state so far, which the starter may not see
        run = submission_of(run)[0]
    text = (
        vars(run).get("first_events") or run.commits.order_by("last_seq").values_list("events", flat=True)[0]
    )
    events = _split_events(text)
    return _load_start(events[0]).input if events else None
