"""Starts a run from where another one failed."""

from collections.abc import Mapping
from uuid import UUID

from flowstudio.engine.core import retry
from flowstudio.engine.core.effects import step_of
from flowstudio.engine.core.execution import state_of
from flowstudio.flows.starters import require_retry
from flowstudio.runs.deduplication import refuse_if_held
from flowstudio.runs.handlers import on_retry
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.new_runs import continue_request, emit_start, facts_of, new_id
from flowstudio.runs.parts import copy_parts
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_COPIED_COLUMNS = (
    "workspace_id",
    "flow_id",
    "version_id",
    "pins",
    "starter_id",
    "title",
    "folded_title",
    "folded_input",
    "doubted",
)


def retry_run(run_id: UUID, decisions: Mapping[str, retry.Decision], *, actor: User) -> Run:
    """The new run keeps its origin's versions and starter, so its rules on who may answer still hold."""
    with lock_run(run_id) as origin:
        _refuse_unless_retryable(origin, decisions)
        old = origin.row
        require_retry(actor, old.flow, old.version.number, old.starter)
        row = Run(id=new_id(origin.now), started_at=origin.now, retry_of=old.id)
        for column in _COPIED_COLUMNS:
            setattr(row, column, getattr(old, column))
        row.unique_values, row.holds_values = old.unique_values, old.unique_values is not None
        continue_request(old, row, "retry")
        refuse_if_held(row, origin.flow.definition)
        copy_parts(old, row)
        RunFile.objects.bulk_create(RunFile(run=row, file_id=link.file_id) for link in old.files.all())

        run = OpenRun(row, origin.flow, origin.now)
        decided = {
            call: {"result": decision.result} if isinstance(decision, retry.ItHappened) else {"send": True}
            for call, decision in decisions.items()
        }
        emit_start(run, state_of(origin.parts), actor=actor, retryOf=str(old.id), decisions=decided)
        manager = old.starter.manager if old.starter else None
        facts = facts_of(row, origin.head.facts["startedBy"] | {"manager": manager and manager.name})
        for listener in on_retry:
            listener(run, actor)
        run.apply(
            retry.retry(origin.flow, origin.execution, decisions, origin.now, facts=facts, rules=origin.rules)
        )
        run.save()
        origin.emit({"type": "run-retried", "by": actor.name, "runId": str(row.id)})
        origin.audit("run.retried", actor=actor, retriedAs=str(row.id), decisions=decided)
    return row


def _refuse_unless_retryable(run: OpenRun, decisions: Mapping[str, retry.Decision]) -> None:
    if run.row.status != "failed":
        raise Problem(409, f"Only a failed run can be retried, and this one is {run.row.status}.")
    if run.row.erased_at:
        raise Problem(409, "This run's data has been erased, so it cannot be retried.")
    if run.row.continued_as:
        raise Problem(409, "This run has been retried already.", run_id=str(run.row.continued_as))
    if run.head.calls:
        raise Problem(409, "A call of this run is still under way. Try again once it has replied.")
    in_doubt = {call.id: call for call in retry.calls_in_doubt(run.flow, run.execution)}
    if unknown := decisions.keys() - in_doubt.keys():
        raise Problem(422, f"“{min(unknown)}” is not one of this run's calls in doubt.")
    if undecided := in_doubt.keys() - decisions.keys():
        step = step_of(run.flow, in_doubt[min(undecided)]).screen_title
        detail = f"Nobody knows whether “{step}” went through. Enter its result, or choose to send it again."
        raise Problem(422, detail)
