"""Checks each run's events against their hashes, and against the hashes that the audit log holds."""

from django.db.models import QuerySet

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError
from flowstudio.engine.execution import load_head
from flowstudio.language import codec
from flowstudio.runs.models import Run


def verify_runs() -> int:
    count = 0
    for count, run in enumerate(Run.objects.order_by("id").iterator(chunk_size=200), 1):  # noqa: B007
        _verify_run(run)
    starts = AuditRecord.objects.filter(action="run.started")
    if starts.count() != count:
        raise _removed(starts)
    return count


def _verify_run(run: Run) -> None:
    records = AuditRecord.objects.filter(run_id=str(run.id)).values_list("action", "details")
    audited = [(action, codec.loads(details)) for action, details in records]
    joined = {details["seq"]: details["hash"] for _, details in audited if "hash" in details}
    seq, seal = 0, chain.START
    for commit in run.commits.order_by("last_seq").iterator(chunk_size=50):
        if commit.first_seq != seq + 1:
            raise AlteredError(f"Event {seq + 1} of the run {run.id} is missing.")
        intact = commit.digest == chain.digest(commit.salt, commit.events)
        if not intact or not commit.hash == commit.hash_after(seal, run) == joined.pop(
            commit.last_seq, commit.hash
        ):
            raise AlteredError(
                f"Events {commit.first_seq} to {commit.last_seq} of the run {run.id} were changed."
            )
        seq, seal = commit.last_seq, chain.seal(commit.hash)
    if joined or (seq, seal) != (run.seq, run.seal):
        raise AlteredError(f"Event {seq + 1} of the run {run.id} is missing: its newest events were removed.")
    actions = dict(audited)
    if "run.started" not in actions:
        raise AlteredError(f"The run {run.id} is not in the audit log.")
    ending = load_head(run.head).ending
    ended = actions.get("run.ended")
    if (ending and (run.status, ending.outcome)) != (ended and (ended["status"], ended["outcome"])):
        raise AlteredError(f"The run {run.id} did not end as the audit log says.")


def _removed(starts: QuerySet[AuditRecord]) -> AlteredError:
    ids = starts.order_by("id").values_list("run_id", flat=True).iterator()
    missing = next((run_id for run_id in ids if not Run.objects.filter(id=str(run_id)).exists()), None)
    return AlteredError(f"The run {missing} is missing.")
