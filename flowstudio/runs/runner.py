"""One transaction on one run: feed the interpreter, and store what it returns."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from flowstudio.audit.actions import NewRecord, record_all
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.database.transactions import writing
from flowstudio.engine import advance
from flowstudio.engine.core.effects import TransactionalCall
from flowstudio.engine.core.events import Event
from flowstudio.engine.core.execution import Advance, Execution, Head
from flowstudio.engine.core.outcomes import Failed, Outcome, Succeeded
from flowstudio.engine.core.storage import load_head
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs import clock, transactional_calls
from flowstudio.runs.effect_rows import close_effects, open_effects
from flowstudio.runs.handlers import on_event, on_new_calls, on_run_ended
from flowstudio.runs.history import link_events
from flowstudio.runs.log_context import about_run
from flowstudio.runs.models import Run, millionths
from flowstudio.runs.parts import StoredParts
from flowstudio.runs.search import fold_ending
from flowstudio.workspaces.models import User

# Sent after each commit, with `run` (the row), `owes_work` (whether an effect has a new due time) and
# `stops_calls` (whether a call that may be in flight was stopped).
run_committed = Signal()

_MOVING = ["head", "status", "finished_at", "needs_attention", "seq", "revision", "seal"]
_MOVING += ["outcome", "cost_millionths"]


class OpenRun:
    """A run that this transaction alone may change."""

    head: Head

    def __init__(self, row: Run, flow: CheckedFlow, now: int) -> None:
        self.row, self.flow, self.now = row, flow, now
        self.parts = StoredParts(row)
        self.owes_work = False  # apart from `unclaimed_calls`
        self.unclaimed_calls = 0  # of those that this transaction opened
        self.stops_calls = False
        self._transactional_calls_left = transactional_calls.MAX_IN_ONE_TRANSACTION
        self._events: list[Event] = []
        self._audits: list[tuple[str, User | str | None, JsonObject]] = []
        if row.head:
            self.head = load_head(row.head)

    @property
    def execution(self) -> Execution:
        return Execution(self.head, self.parts)

    @property
    def result(self) -> JsonObject:
        """What the audit log keeps of how it ended."""
        head = self.head
        outcome = head.ending and head.ending.outcome
        return {"status": head.status, "outcome": outcome, "costMinorUnits": head.meter.cost}

    def emit(self, event: Event) -> None:
        self._events.append(event)

    def audit(self, action: str, *, actor: User | str | None, **details: Json) -> None:
        self._audits.append((action, actor, details))

    def send(self, outcome: Outcome) -> None:
        self.apply(advance(self.flow, self.execution, outcome, self.now))

    def apply(self, moved: Advance) -> None:
        immediate = deque(self._store(moved))
        while immediate:
            if isinstance(due := immediate.popleft(), Failed):
                reply: Succeeded | Failed | None = due
            elif self._transactional_calls_left:
                self._transactional_calls_left -= 1
                reply = transactional_calls.perform(self, due)
            else:
                reply, self.owes_work = None, True
            if reply:
                immediate.extend(self._store(advance(self.flow, self.execution, reply, self.now)))

    def _store(self, moved: Advance) -> list[Failed | TransactionalCall]:
        self.head = moved.head
        self.parts.update(moved.parts)
        self._events += moved.events
        close_effects(self, moved.closed)
        return open_effects(self, moved.effects) if moved.effects else []

    def offer_calls(self) -> None:
        """Lets this process's worker claim new calls in this transaction, which saves it one of its own.

        Only for a transaction that commits right after `save`, since a claim's lease is short.
        """
        for claim in on_new_calls if self.unclaimed_calls else ():
            claim(self)

    def save(self) -> None:
        row, ending = self.row, self.head.ending
        is_new, ends_now = row.revision == 0, ending is not None and row.finished_at is None
        row.head, row.status = codec.dumps(self.head), self.head.status
        row.outcome = ending.outcome[:200].replace("\0", " ") if ending and ending.outcome else None
        row.cost_millionths = millionths(self.head.meter.cost)
        row.revision += 1
        changed = _MOVING
        if ending and ends_now:
            row.finished_at = self.now
            row.needs_attention = bool(ending.error and ending.error.kind == "escalated")
            if words := fold_ending(ending):
                row.folded_input, changed = row.folded_input + words, [*_MOVING, "folded_input"]
        commit = link_events(row, self._events, self.now) if self._events else None
        # Rows that refer to a new run may be there already: foreign keys are checked at the commit.
        if is_new:
            writes.insert(row)
        else:
            writes.update(row, *changed)
        self.parts.save()
        for event in self._events:
            if listener := on_event.get(event["type"]):
                listener(row, event, self.now)
        if commit:
            writes.insert(commit)
            if ends_now:
                self.audit("run.ended", actor=None, **self.result)
        if self._audits:
            # The hash joins the run's chain to its workspace's, so that a removed run shows.
            joined = {"seq": row.seq, "hash": commit.hash} if commit else {}
            flow = stored(row.version_id)
            if row.title != flow.version.name:  # so that a search for the title finds each of its records
                joined["title"] = row.title
            where = (str(row.id), flow.definition["id"], row.id)
            entries = [
                NewRecord(action, actor, details | joined, *where) for action, actor, details in self._audits
            ]
            record_all(row.workspace_id, entries)
        for hear in on_run_ended if ends_now else ():
            hear(row, next(event for event in reversed(self._events) if event["type"] == "run-ended"))
        transaction.on_commit(self._announce, robust=True)

    def _announce(self) -> None:
        self.parts.remember()
        owes_work = self.owes_work or self.unclaimed_calls > 0
        run_committed.send(Run, run=self.row, owes_work=owes_work, stops_calls=self.stops_calls)


def locked(run_id: UUID) -> Run:
    for row in _locking(run_id):
        return row
    raise Run.DoesNotExist(f"There is no run {run_id}.")


@prepared
def _locking(run_id: UUID) -> QuerySet[Run]:
    return Run.objects.select_for_update(no_key=True).filter(id=run_id)


@contextmanager
def lock_run(run_id: UUID, *, urgent: bool = False) -> Iterator[OpenRun]:
    is_outermost = not connection.in_atomic_block
    with about_run(run_id), writing(urgent=urgent):
        row = locked(run_id)
        run = OpenRun(row, pinning.load(row.version_id, row.pins), clock.now())
        yield run
        if is_outermost:
            run.offer_calls()
        run.save()
