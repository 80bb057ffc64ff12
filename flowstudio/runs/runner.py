"""One transaction on one run: feed the interpreter, and store what it returns."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.dispatch import Signal

from flowstudio.audit.actions import NewRecord, record_all
from flowstudio.connections import rule_book
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.database.transactions import commits_soon, writing
from flowstudio.engine import advance
from flowstudio.engine.core.effects import Call, TransactionalCall
from flowstudio.engine.core.events import Event
from flowstudio.engine.core.execution import Advance, Execution, Head
from flowstudio.engine.core.outcomes import Failed, Outcome, Succeeded
from flowstudio.engine.core.storage import load_head
from flowstudio.engine.rules.book import RuleBook
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.language import codec
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs import clock, transactional_calls
from flowstudio.runs.effect_rows import close_effects, open_effects
from flowstudio.runs.handlers import on_ending, on_event, on_new_calls, on_run_ended
from flowstudio.runs.history import link_events
from flowstudio.runs.log_context import about_run
from flowstudio.runs.models import CORRECTED, SENT_BACK, Commit, OpenEffect, Run, millionths
from flowstudio.runs.parts import StoredParts
from flowstudio.runs.rule_check import CALL_REFUSED
from flowstudio.runs.search import fold_ending
from flowstudio.workspaces.models import User, Workspace

# Sent after each commit, with `run` (the row), `has_new_work` (whether an effect has a new due time) and
# `stops_calls` (whether a call that may be in flight was stopped).
run_committed = Signal()

_UPDATED_COLUMNS = ["head", "status", "finished_at", "needs_attention", "seq", "revision", "seal"]
_UPDATED_COLUMNS += ["outcome", "cost_millionths", "register_stale"]


class OpenRun:
    """A run that this transaction alone may change."""

    head: Head

    def __init__(self, row: Run, flow: CheckedFlow, now: int) -> None:
        self.row = row
        self.flow = flow
        self.now = now
        self.parts = StoredParts(row)
        self.has_new_work = False  # an effect other than a call has a new due time
        self.unclaimed_calls: list[tuple[OpenEffect, Call]] = []  # opened in this transaction
        self.stops_calls = False
        self.needs_attention = False  # for a reason other than its ending's own
        self._transactional_calls_left = transactional_calls.MAX_IN_ONE_TRANSACTION
        self._events: list[Event] = []
        self._audits: list[tuple[str, User | str | None, JsonObject]] = []
        if row.head:
            self.head = load_head(row.head)

    @property
    def execution(self) -> Execution:
        return Execution(self.head, self.parts)

    @cached_property
    def rules_stamp(self) -> str | None:
        """A run's lock reads it too, so it takes no query."""
        holder = self.row if hasattr(self.row, "rules_stamp") else self.row.workspace
        stamp: str | None = vars(holder)["rules_stamp"]
        return stamp

    @property
    def rules(self) -> RuleBook:
        return rule_book.book_at(self.row.workspace_id, self.rules_stamp)

    def read_rules_again(self) -> None:
        self.rules_stamp = rule_book.current_stamp(self.row.workspace_id)

    @property
    def result(self) -> JsonObject:
        """What the audit log keeps of how it ended."""
        head = self.head
        outcome = head.ending and head.ending.outcome
        result = {"status": head.status, "outcome": outcome, "costMinorUnits": head.meter.cost}
        return result | {"sentBackBy": head.sent_back["by"]} if head.sent_back else result

    def emit(self, event: Event) -> None:
        self._events.append(event)

    def audit(self, action: str, *, actor: User | str | None, **details: Json) -> None:
        self._audits.append((action, actor, details))

    def send(self, outcome: Outcome) -> None:
        """Gives the interpreter an outcome, such as a reply, a vote or a signal."""
        self.apply(advance(self.flow, self.execution, outcome, self.now, rules=self.rules))

    def apply(self, advanced: Advance) -> None:
        immediate = deque(self._store(advanced))
        while immediate:
            if isinstance(due := immediate.popleft(), Failed):
                reply: Succeeded | Failed | None = due
            elif self._transactional_calls_left:
                self._transactional_calls_left -= 1
                reply = transactional_calls.perform(self, due)
            else:
                reply, self.has_new_work = None, True
            if reply:
                advanced = advance(self.flow, self.execution, reply, self.now, rules=self.rules)
                immediate.extend(self._store(advanced))

    def _store(self, advanced: Advance) -> list[Failed | TransactionalCall]:
        self.head = advanced.head
        self.parts.update(advanced.parts)
        self._events += advanced.events
        close_effects(self, advanced.closed)
        if self.head.ending and any(event["type"] == "run-ended" for event in advanced.events):
            for listener in on_ending:
                listener(self)
        return open_effects(self, advanced.effects) if advanced.effects else []

    def offer_calls(self) -> None:
        """Lets this process's worker claim new calls in this transaction, which saves it one of its own.

        Only for a transaction that commits right after `save`, since a claim's lease is short.
        """
        for claim in on_new_calls if self.unclaimed_calls else ():
            claim(self)

    def save(self) -> None:
        row = self.row
        ends_now = self.head.ending is not None and row.finished_at is None
        commit = link_events(row, self._events, self.now) if self._events else None
        self._save_row(ends_now)
        self.parts.save()
        for event in self._events:
            if on_this_event := on_event.get(event["type"]):
                on_this_event(row, event, self.now)
        if commit:
            writes.insert(commit)
            if ends_now:
                if (error := self.head.ending and self.head.ending.error) and error.kind == "unapproved":
                    self.audit(CALL_REFUSED, actor=None, reason=error.message)
                self.audit("run.ended", actor=None, **self.result)
        if self._audits:
            self._save_audit_records(commit)
        for listener in on_run_ended if ends_now else ():
            listener(row, next(event for event in reversed(self._events) if event["type"] == "run-ended"))
        transaction.on_commit(self._announce, robust=True)

    def _save_row(self, ends_now: bool) -> None:
        row, ending = self.row, self.head.ending
        row.head = codec.dumps(self.head)
        row.status = self.head.status
        row.outcome = ending.outcome[:200].replace("\0", " ") if ending and ending.outcome else None
        if self.head.sent_back:
            row.outcome = SENT_BACK
        elif row.continuation == "resubmission":
            row.outcome = CORRECTED
        row.cost_millionths = millionths(self.head.meter.cost)
        row.revision += 1
        row.register_stale = True
        columns = _UPDATED_COLUMNS
        if ending and ends_now:
            row.finished_at = self.now
            row.needs_attention = self.needs_attention or bool(
                ending.error and ending.error.kind in ("escalated", "unapproved")
            )
            if words := fold_ending(ending):
                row.folded_input += words
                columns = [*columns, "folded_input"]
        # Rows that refer to a new run may be there already: foreign keys are checked at the commit.
        if row.revision == 1:
            writes.insert(row)
        else:
            writes.update(row, *columns)

    def _save_audit_records(self, commit: Commit | None) -> None:
        row, flow = self.row, stored(self.row.version_id)
        # The hash links the run's chain to its workspace's, so that verification notices a removed run.
        common = {"seq": row.seq, "hash": commit.hash} if commit else {}
        if row.title != flow.version.name:  # so that a search for the title finds each of its records
            common["title"] = row.title
        about = (str(row.id), flow.definition["id"], row.id)
        records = [
            NewRecord(action, actor, details | common, *about) for action, actor, details in self._audits
        ]
        record_all(row.workspace_id, records)

    def _announce(self) -> None:
        self.parts.remember()
        has_new_work = self.has_new_work or bool(self.unclaimed_calls)
        run_committed.send(Run, run=self.row, has_new_work=has_new_work, stops_calls=self.stops_calls)


def lock_row(run_id: UUID) -> Run:
    for row in _row_for_update(run_id):
        return row
    raise Run.DoesNotExist(f"There is no run {run_id}.")


@prepared
def _row_for_update(run_id: UUID) -> QuerySet[Run]:
    stamp = Workspace.objects.filter(id=OuterRef("workspace_id")).values("rules_stamp")
    return Run.objects.select_for_update(no_key=True).filter(id=run_id).annotate(rules_stamp=Subquery(stamp))


@contextmanager
def lock_run(run_id: UUID, *, urgent: bool = False) -> Iterator[OpenRun]:
    """A transaction in which the run is locked, and at whose end it is saved."""
    may_claim = commits_soon()
    with about_run(run_id), writing(urgent=urgent):
        row = lock_row(run_id)
        run = OpenRun(row, pinning.load(row.version_id, row.pins), clock.now())
        yield run
        if may_claim:
            run.offer_calls()
        run.save()


def read_run(run_id: UUID) -> OpenRun:
    """For looking only: the run is not locked, and must not be saved."""
    row = Run.objects.get(id=run_id)
    return OpenRun(row, pinning.load(row.version_id, row.pins), clock.now())
