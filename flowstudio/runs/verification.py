"""Checks each run's events against their hashes and the audit log, and the run itself against its events."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from flowstudio.audit import chain
from flowstudio.audit.erasure import RUN_ERASED
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError, reading
from flowstudio.engine.core.execution import TOP, Scope, as_part, scope_key
from flowstudio.engine.core.storage import load_head, load_part
from flowstudio.flows.catalog import stored
from flowstudio.language import codec
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.runs.erasure import blank_head
from flowstudio.runs.history import BLANK_COMMIT
from flowstudio.runs.models import Commit, Run, millionths
from flowstudio.workspaces.models import Workspace


class Audited(NamedTuple):
    action: str
    actor: str | None
    details: JsonObject


class VerifiedHistory(NamedTuple):
    """What a run's verified history holds. Of an erased run it has only who did what."""

    records: list[Audited]
    card_events: list[JsonObject]  # each with its `at`, in milliseconds


# Each raises AlteredError if its app's rows for the run disagree with that history.
run_checks: list[Callable[[Run, VerifiedHistory], None]] = []


def verify_runs(workspace: Workspace) -> int:
    runs = Run.objects.filter(workspace=workspace)
    # As text, so that even a run whose id is no longer one can be named.
    ids = runs.order_by("started_at").values_list(Cast("id", TextField()), flat=True)
    count = 0
    for run_id in ids.iterator():
        with reading(f"The run {_with_dashes(run_id)}"):
            _verify_run(Run.objects.get(id=run_id))
        count += 1
    starts = AuditRecord.objects.filter(workspace=workspace, action="run.started")
    if starts.count() != count:
        raise _removed(starts, runs)
    return count


def _with_dashes(run_id: str) -> str:
    digits = run_id.replace("-", "")
    return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))


def _verify_run(run: Run) -> None:
    rows = AuditRecord.objects.filter(run_id=str(run.id)).values_list("seq", "action", "actor", "details")
    records = [Audited(action, actor, codec.loads(details)) for _, action, actor, details in sorted(rows)]
    logged = {record.action: record.details for record in records}
    if "run.started" not in logged:
        raise AlteredError(f"The run {run.id} is not in the audit log.")
    summary = _EventSummary()
    for commit in _verified_commits(run, records, erased_before=logged.get(RUN_ERASED, {}).get("seq", 0)):
        for event in codec.loads(commit.events):
            summary.add(event, commit.at)
    _compare_ending(run, logged, summary)
    state = as_part(Scope, load_part(run.parts.get(key=scope_key(TOP)).text)).values
    if not same(state, summary.state):
        raise AlteredError(f"The state of the run {run.id} is not what its events add up to.")
    _compare_comments(run, records, summary)
    for check in run_checks:
        check(run, VerifiedHistory(records, summary.card_events))


def _verified_commits(run: Run, records: list[Audited], *, erased_before: int) -> Iterator[Commit]:
    audited_hashes = {
        record.details["seq"]: record.details["hash"] for record in records if "hash" in record.details
    }
    seq, seal = 0, chain.START
    for commit in run.commits.order_by("last_seq").iterator(chunk_size=50):
        if commit.first_seq != seq + 1:
            raise AlteredError(f"Event {seq + 1} of the run {run.id} is missing.")
        events = f"Events {commit.first_seq} to {commit.last_seq} of the run {run.id}"
        is_blank = {"events": commit.events, "salt": commit.salt} == BLANK_COMMIT
        if is_blank and commit.last_seq >= erased_before:
            raise AlteredError(f"{events} were blanked, but no erasure is recorded.")
        intact = is_blank or commit.digest == chain.digest(commit.salt, commit.events)
        audited = audited_hashes.pop(commit.last_seq, commit.hash)
        if not intact or not commit.hash == commit.hash_after(seal, run) == audited:
            raise AlteredError(f"{events} were changed.")
        seq, seal = commit.last_seq, chain.seal(commit.hash)
        yield commit
    if audited_hashes or (seq, seal) != (run.seq, run.seal):
        raise AlteredError(f"Event {seq + 1} of the run {run.id} is missing: its newest events were removed.")


class _EventSummary:
    """What a run's events add up to."""

    def __init__(self) -> None:
        self.state: JsonObject = {}
        self.card_events: list[JsonObject] = []
        self.comments: list[list[Json]] = []
        self.last: dict[str, JsonObject] = {}  # of each event about the run as a whole
        self.times: dict[str, int] = {}
        self.had_late_reply = False  # its cost is added after the run has ended
        self._sharing = {TOP}  # the frames that write to the top state: a loop's passes do

    def add(self, event: JsonObject, at: int) -> None:
        kind, writes = event["type"], event.get("frame") in self._sharing
        if kind.startswith("run-"):
            self.last[kind], self.times[kind] = event, at
        elif "run-ended" in self.last and "step" in event:
            self.had_late_reply = True
        if kind == "run-started":
            self.state = dict(event["input"])
        elif kind == "frame-started" and event["kind"] == "pass" and event["parent"] in self._sharing:
            self._sharing.add(event["frame"])
        elif kind == "assigned" and writes:
            self.state.update(event["values"])
        elif kind == "step-completed" and writes and event.get("assignTo") is not None:
            self.state[event["assignTo"]] = event["result"]
        elif kind == "run-commented":
            self.comments.append([event["by"], event["comment"], event["isReason"], at])
        elif "checkpointId" in event:
            self.card_events.append(event | {"at": at})


def _compare_ending(run: Run, logged: dict[str, JsonObject], summary: _EventSummary) -> None:
    head, erasure = load_head(run.head), logged.get(RUN_ERASED)
    ending, ended = head.ending, erasure or logged.get("run.ended")
    kept = ending and (run.status, head.status, ending.outcome)
    if kept != (ended and (ended["status"], ended["status"], ended["outcome"])):
        raise AlteredError(f"The run {run.id} did not end as the audit log says.")
    if (head.sent_back and head.sent_back["by"]) != (ended or {}).get("sentBackBy"):
        raise AlteredError(f"Whether the run {run.id} was sent back was changed.")
    cost = ended["costMinorUnits"] if ended and not summary.had_late_reply else head.meter.cost
    if (head.meter.cost, run.cost_millionths) != (cost, millionths(cost)):
        raise AlteredError(f"The cost of the run {run.id} was changed.")
    if run.erased_at != summary.times.get("run-erased"):
        raise AlteredError(f"The run {run.id} was not erased as its events say.")
    if erasure:
        if head != blank_head(head) or run.folded_input or run.title != stored(run.version_id).version.name:
            raise AlteredError(f"The run {run.id} was erased, but has been given data again.")
        return
    started = summary.last["run-started"]
    facts = (run.title, run.started_at, run.finished_at, run.flow_id)
    times = (summary.times["run-started"], summary.times.get("run-ended"))
    if facts != (logged["run.started"]["title"], *times, stored(run.version_id).version.flow_id):
        raise AlteredError(f"The title, the flow or the times of the run {run.id} were changed.")
    if run.number != logged["run.started"].get("number", run.number):
        raise AlteredError(f"The number of the run {run.id} was changed.")
    if not started.get("retryOf") and head.facts["startedBy"]["name"] != started["by"]:
        raise AlteredError(f"Who started the run {run.id} was changed.")
    if ending:
        result = ending.as_json() | {"message": ending.message, "sentBack": head.sent_back}
        if not same(result, {key: summary.last["run-ended"].get(key) for key in result}):
            raise AlteredError(f"The result of the run {run.id} is not what its events say.")


def _compare_comments(run: Run, records: list[Audited], summary: _EventSummary) -> None:
    """Of an erased run, only who wrote is still known."""
    columns = ("person__name", "text") if run.erased_at else ("person__name", "text", "is_reason", "at")
    blanks = [[record.actor, None] for record in records if record.action == "run.commented"]
    if list(map(list, run.comments.values_list(*columns))) != (blanks if run.erased_at else summary.comments):
        raise AlteredError(f"A comment on the run {run.id} was added, changed or removed.")


def _removed(starts: QuerySet[AuditRecord], runs: QuerySet[Run]) -> AlteredError:
    ids = starts.order_by("seq").values_list("run_id", flat=True).iterator()
    missing = next((run_id for run_id in ids if not runs.filter(id=str(run_id)).exists()), None)
    return AlteredError(f"The run {missing} is missing.")
