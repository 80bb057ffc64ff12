"""Erases an ended run's data. Who did what and when stays, and so does every hash."""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import ProtectedError
from msgspec.structs import replace

from flowstudio.audit.actions import record
from flowstudio.audit.erasure import FILE_ERASED, RUN_ERASED, blank_records, erasers, remains_finders
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.search import RecordFilter, find
from flowstudio.database.transactions import writing
from flowstudio.engine.core.execution import TOP, Ending, Head, Scope, StepFrame, frame_key, scope_key
from flowstudio.engine.core.storage import load_head
from flowstudio.files.models import File
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.flows.saved_tests import tests_kept_from
from flowstudio.language.moments import to_ms
from flowstudio.runs import clock
from flowstudio.runs.history import BLANK_COMMIT
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.runner import OpenRun, lock_row
from flowstudio.runs.search import fold_title
from flowstudio.web.bodies import Reply
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_ERASED = "The reason was erased with the run's data."
_UPLOAD_MS = 3_600_000  # far more than lies between a file's time and its record's


class ErasurePlan(Reply):
    other_runs: list[UUID]  # of the same request
    tests: list[str]
    remains: list[str]


def plan_erasure(run: Run) -> ErasurePlan:
    """What `erase_with_retries` will reach besides the run, and which copies of its data it will not."""
    ids = [attempt.id for attempt in linked_runs(run) if attempt.erased_at is None]
    files = RunFile.objects.filter(run__in=ids).values("file")
    shared = File.objects.filter(
        id__in=RunFile.objects.filter(file__in=files).exclude(run__in=ids).values("file")
    )
    remains = [
        f"The file “{name}”, which other runs use too. It is erased with the last of them."
        for name in shared.order_by("name").values_list("name", flat=True)
    ]
    return ErasurePlan(
        other_runs=[run_id for run_id in ids if run_id != run.id],
        tests=list(tests_kept_from(run.workspace_id, ids).values_list("name", flat=True)),
        remains=remains + [copy for finder in remains_finders for copy in finder(ids)],
    )


def erase_with_retries(run_id: UUID, *, actor: User, reason: str) -> ErasurePlan:
    """The runs of a request hold the same data, so all of them are erased, or none."""
    with writing():
        # Oldest first, and before the log's lock is taken, as every other writer does.
        attempts = [lock_row(attempt.id) for attempt in linked_runs(Run.objects.get(id=run_id))]
        while attempts[-1].continued_as:  # it was continued just now
            attempts.append(lock_row(attempts[-1].continued_as))
        plan = plan_erasure(next(attempt for attempt in attempts if attempt.id == run_id))
        for attempt in attempts:
            if attempt.id != run_id and not _is_over(load_head(attempt.head)):
                detail = "Another attempt of this run is still under way, and has a copy of its data."
                raise Problem(409, f"{detail} Erase them once it has ended.", run_id=str(attempt.id))
        _erase([run_id, *plan.other_runs], actor=actor, reason=reason)
    return plan


def _is_over(head: Head) -> bool:
    return head.ending is not None and not head.calls


def erase_run(run_id: UUID, *, actor: User | None, reason: str) -> None:
    with writing():
        _erase([run_id], actor=actor, reason=reason)


def _erase(run_ids: list[UUID], *, actor: User | None, reason: str) -> None:
    """Writers lock runs, then other rows, then the audit log. So all deleting precedes any record."""
    runs = [_lock_erasable(run_id) for run_id in run_ids]
    for run in runs:
        run.row.comments.update(text=None, is_unmailed=False)
    for run_id in run_ids:
        for eraser in erasers:
            eraser(run_id)
    deleted_files = [_delete_files(run.row) for run in runs]
    deleted_tests = [tests_kept_from(run.row.workspace_id, [run.row.id]).delete()[0] for run in runs]
    for run, files, tests in zip(runs, deleted_files, deleted_tests, strict=True):
        _blank(run)
        run.emit({"type": "run-erased", "by": actor.name if actor else None})
        run.audit(RUN_ERASED, actor=actor, reason=reason, **run.result, **({"tests": tests} if tests else {}))
        run.save()
        blank_records(run.row.workspace_id, AuditRecord.objects.filter(run_id=str(run.row.id)))
        if files:
            forget_files(run.row.workspace_id, files, actor=actor, run_id=run.row.id)


def _lock_erasable(run_id: UUID) -> OpenRun:
    row = lock_row(run_id)
    run = OpenRun(row, pinning.load(row.version_id, row.pins), clock.now())
    if row.erased_at is not None:
        raise Problem(409, "This run's data has already been erased.")
    if not _is_over(run.head):
        raise Problem(409, "This run is still under way. Its data can be erased once it has ended.")
    return run


def blank_head(head: Head) -> Head:
    """Built from what may stay, so that nothing added to a head later is kept by oversight."""
    ending = head.ending or Ending()
    return Head(
        format=head.format,
        facts={"startedBy": {"name": head.facts["startedBy"]["name"]}},
        key_seed="",
        zone=head.zone,
        meter=head.meter,
        step=head.step,
        ending=Ending(outcome=ending.outcome, error=ending.error and replace(ending.error, message=_ERASED)),
        cancelled=head.cancelled,
        sent_back=head.sent_back and {"by": head.sent_back["by"], "comment": None},
    )


def _blank(run: OpenRun) -> None:
    """The digest of the `uniqueBy` values stays, so that an erased invoice is still not paid twice."""
    row = run.row
    row.commits.update(**BLANK_COMMIT)
    row.effects.all().delete()
    row.parts.all().delete()
    top = StepFrame(id=TOP, kind="flow", status="stopped", step=run.flow.definition.start)
    run.parts.update({scope_key(TOP): Scope(values={}), frame_key(TOP): top})
    run.head = blank_head(run.head)
    row.title = stored(row.version_id).version.name
    row.folded_title, row.folded_input = fold_title(row.title), ""
    row.erased_at, row.needs_attention = run.now, False
    row.save(update_fields=["title", "folded_title", "folded_input", "erased_at"])


def _delete_files(run: Run) -> dict[str, int]:
    ids = list(run.files.values_list("file_id", flat=True))
    run.files.all().delete()
    return delete_unused_files(ids)


def delete_unused_files(ids: list[UUID]) -> dict[str, int]:
    """Deletes those that nothing refers to, and returns when each was uploaded."""
    deleted = {}
    # Locked, so that two runs which share a file and are erased together do not each leave it to the other.
    # Their keys stay free: a run that starts with one checks that key after it has locked the audit log.
    for file in File.objects.filter(id__in=ids).order_by("id").select_for_update(no_key=True):
        file_id, name = str(file.id), str(file.content)
        try:
            file.delete()
        except ProtectedError:
            continue
        transaction.on_commit(partial(file.content.storage.delete, name), robust=True)
        deleted[file_id] = to_ms(file.uploaded_at)
    return deleted


def forget_files(
    workspace_id: int, files: dict[str, int], *, actor: User | None, run_id: UUID | None = None
) -> None:
    """Records each erasure, and blanks the record of each upload, which holds the file's name."""
    details = {} if run_id else {"withRow": True}
    for file_id in files:
        erasure = record(workspace_id, FILE_ERASED, file_id, actor=actor, run_id=run_id, details=details)
    since, until = min(files.values()) - _UPLOAD_MS, max(files.values()) + _UPLOAD_MS
    uploads = RecordFilter(action="file.uploaded", since=since, until=until)
    found = find(workspace_id, uploads, up_to=erasure.seq, newest_first=False)
    seqs = [upload.seq for upload in found if upload.target in files]
    blank_records(workspace_id, AuditRecord.objects.filter(workspace_id=workspace_id, seq__in=seqs))
