"""A run as one person may see it. Someone who only started it learns nothing of its state."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import step_of
from flowstudio.engine.core.execution import Ending, Execution, Head
from flowstudio.engine.core.retry import calls_in_doubt
from flowstudio.engine.core.storage import load_head
from flowstudio.flows import pinning
from flowstudio.flows.catalog import stored
from flowstudio.language.moments import iso
from flowstudio.language.values import JsonObject
from flowstudio.runs.handlers import wait_handlers
from flowstudio.runs.lookup import RunVisibility, find_with_state, ids_seen_inside, visibility_of
from flowstudio.runs.models import OpenEffect, Run
from flowstudio.runs.parts import StoredParts
from flowstudio.runs.sent_input import sent_input
from flowstudio.runs.shapes import CallInDoubt, RunDetail, RunSummary
from flowstudio.workspaces.models import User

MAX_WAITS_SHOWN = 20
# A failure's own message can quote the state.
_FAILED = "This run could not be finished. The flow's owner can see why."


class _UnreadScope(msgspec.Struct):
    """The state is only passed on, so its values stay text: read, they can take 20 times the room."""

    values: dict[str, msgspec.Raw]


_load_unread = msgspec.json.Decoder(_UnreadScope).decode


def summaries(person: User, runs: Sequence[Run]) -> list[RunSummary]:
    waits, inside = _waits(runs), ids_seen_inside(person, runs)
    _add_people(person.workspace_id, [wait for run in runs for wait in waits[run.id]])
    return [RunSummary(**_summary(run, load_head(run.head), waits[run.id], run.id in inside)) for run in runs]


def show_run(person: User, run_id: UUID) -> RunDetail:
    return show_if_visible(visibility_of(person), run_id)[1]


def show_if_visible(visibility: RunVisibility, run_id: UUID) -> tuple[Run, RunDetail]:
    run, state = find_with_state(visibility, run_id)
    return run, _detail(run, state, sent_input(run))


def show_from_outside(run: Run) -> RunDetail:
    return _detail(run, None, None)


def _detail(run: Run, state: str | None, sent: JsonObject | None) -> RunDetail:
    head, inside = load_head(run.head), state is not None
    waits = [] if run.finished_at else _waits_of(run.id)
    _add_people(run.workspace_id, waits)
    return RunDetail(
        **_summary(run, head, waits, inside),
        state=_load_unread(state).values if state else None,
        input=sent,
        output=head.ending.output if head.ending else None,
        budget=stored(run.version_id).definition["budget"],
        pins=run.pins,
        holds_values=run.holds_values,
        in_doubt=_in_doubt(run, head) if inside and run.status == "failed" and not run.continued_as else [],
    )


def _summary(run: Run, head: Head, waits: list[JsonObject], inside: bool) -> dict[str, Any]:
    flow, ending = stored(run.version_id).definition, head.ending or Ending()
    return {
        "id": run.id,
        "request_id": run.request_id,
        "number": run.number,
        "flow_id": flow["id"],
        "flow_name": flow["name"],
        "flow_version": flow["version"],
        "title": run.title,
        "status": run.status,
        "current_step": head.step,
        "spend": {"steps": head.meter.steps, "cost_minor_units": head.meter.cost},
        "outcome": ending.outcome,
        "message": ending.message,
        "error": ending.error and ending.error.as_json() | ({} if inside else {"message": _FAILED}),
        "sent_back": head.sent_back,
        "waiting_for": waits if inside else [wait | {"signal": None} for wait in waits],
        "needs_attention": run.needs_attention,
        "restored": run.is_restored,
        "started_by": head.facts["startedBy"]["name"],
        "started_at": iso(run.started_at),
        "finished_at": None if run.finished_at is None else iso(run.finished_at),
        "erased_at": None if run.erased_at is None else iso(run.erased_at),
        "retry_of": run.retry_of,
        "retried_as": run.retried_as,
        "continued_as": run.continued_as,
        "continuation": run.continuation,
        "seq": run.seq,
    }


def _add_people(workspace_id: int, waits: list[JsonObject]) -> None:
    """They are not stored, because roles, groups and managers change while a run waits."""
    for kind, handler in wait_handlers.items():
        if own := [wait for wait in waits if wait["kind"] == kind]:
            described = handler.describe(workspace_id, [wait.pop("reference") for wait in own])
            for wait, people in zip(own, described, strict=True):
                wait.update(people)


def _waits(runs: Sequence[Run]) -> defaultdict[UUID, list[JsonObject]]:
    waits = defaultdict[UUID, list[JsonObject]](list)
    if unfinished := [run.id for run in runs if run.finished_at is None]:
        rows = OpenEffect.objects.filter(run_id__in=unfinished, shown__isnull=False)
        ranked = rows.annotate(rank=Window(RowNumber(), partition_by=F("run_id"), order_by="id"))
        for run_id, shown in (
            ranked.filter(rank__lte=MAX_WAITS_SHOWN).order_by("id").values_list("run_id", "shown")
        ):
            waits[run_id].append(shown)
    return waits


@prepared
def _waits_of(run_id: UUID) -> QuerySet[OpenEffect, JsonObject]:
    rows = OpenEffect.objects.filter(run_id=run_id, shown__isnull=False).order_by("id")
    return rows.values_list("shown", flat=True)[:MAX_WAITS_SHOWN]


def _in_doubt(run: Run, head: Head) -> list[CallInDoubt]:
    flow = pinning.load(run.version_id, run.pins)
    return [
        CallInDoubt(
            id=call.id,
            step=(step := step_of(flow, call)).name,
            label=step.title,
            input=call.input,
            held=call.held,
        )
        for call in calls_in_doubt(flow, Execution(head, StoredParts(run)))
    ]
