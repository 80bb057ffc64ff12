"""Starts runs: from their input, or from where another one failed."""

import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError
from django.db.models import QuerySet

from flowstudio.engine import retry
from flowstudio.engine.advance import start
from flowstudio.engine.effects import step_of
from flowstudio.engine.execution import state_of
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_retry
from flowstudio.installation.address import address
from flowstudio.language import door
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.moments import from_ms, iso, to_ms
from flowstudio.language.paths import reader, value_at
from flowstudio.language.templates import NO_CURRENCIES, fill_text, spell
from flowstudio.language.values import Json, JsonObject, TooLargeError, is_absent
from flowstudio.runs import clock
from flowstudio.runs.entry import Entry
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.parts import copy_parts
from flowstudio.runs.runner import OpenRun, opened
from flowstudio.web.prepared import prepared
from flowstudio.web.problems import Problem
from flowstudio.web.transactions import write_together
from flowstudio.workspaces.models import User

MAX_TITLE_LENGTH = 300
_LAST_RUN_PRECISION_MS = 5_000  # so that a flood of runs does not queue on its flow's row


class Via(NamedTuple):
    """The trigger that starts a run. The run then has no starter, and `actor` is the trigger's keeper."""

    trigger_id: UUID
    title: str
    sent_by: tuple[str, ...] = ()


def start_run(
    flow: Flow,
    data: Json,
    *,
    actor: User,
    version: int | None = None,
    locale: str | None = None,
    idempotency_key: str | None = None,
    pinned: pinning.Pinned | None = None,
    via: Via | None = None,
    entry: Entry | None = None,
) -> Run:
    sender = str(via.trigger_id) if via else actor.id
    request_key = _digest([sender, idempotency_key]) if idempotency_key else None
    if earlier := _same_request(flow, request_key):
        return earlier
    pinned, entry = pinned or pinning.pin(flow, version), entry or Entry(actor)
    checked = pinned.checked
    values = door.convert(checked.definition.input, data, locale=locale, confirm=entry.confirm)
    if checked.definition.input is None and via is None:
        entry.take_own_uploads(values)

    now = clock.now()
    row = Run(id=_new_id(now), workspace=actor.workspace, flow=flow, version=pinned.version, pins=pinned.pins)
    row.starter, row.started_at, row.request_key = None if via else actor, now, request_key
    facts = _facts(row, _started_by(actor, via))
    _identify(row, checked, values, facts)
    moved = start(checked, values, now, facts=facts, zone=actor.workspace.timezone)

    def store() -> None:
        _refuse_if_held(row)
        run = OpenRun(row, checked, now)
        if via:
            _tell_start(run, values, actor=facts["startedBy"]["name"], trigger=str(via.trigger_id))
        else:
            _tell_start(run, values, actor=actor)
        entry.attach(row)
        run.apply(moved)
        _note_last_run(flow, now)
        run.save()

    try:
        write_together(store)
    except (IntegrityError, Problem):
        # A twin of this request may have got there first.
        if earlier := _same_request(flow, request_key):
            return earlier
        _refuse_if_held(row)
        raise
    return row


def retry_run(run_id: UUID, decisions: Mapping[str, retry.Decision], *, actor: User) -> Run:
    """The new run keeps its origin's versions and starter, so its rules on who may answer still hold."""
    with opened(run_id) as origin:
        _refuse_unless_retryable(origin, decisions)
        old = origin.row
        require_retry(actor, old.flow, old.version.number, old.starter)
        row = Run(id=_new_id(origin.now), started_at=origin.now, retry_of=old.id)
        for column in (
            "workspace_id",
            "flow_id",
            "version_id",
            "pins",
            "starter_id",
            "title",
            "folded_title",
        ):
            setattr(row, column, getattr(old, column))
        row.unique_values, row.holds_values = old.unique_values, old.unique_values is not None
        old.retried_as, old.needs_attention, old.holds_values = row.id, False, False
        old.save(update_fields=["retried_as", "holds_values"])
        _refuse_if_held(row)
        copy_parts(old, row)
        RunFile.objects.bulk_create(RunFile(run=row, file_id=one.file_id) for one in old.files.all())

        run = OpenRun(row, origin.flow, origin.now)
        decided = {
            call: {"result": decision.result} if isinstance(decision, retry.ItHappened) else {"send": True}
            for call, decision in decisions.items()
        }
        _tell_start(run, state_of(origin.parts), actor=actor, retryOf=str(old.id), decisions=decided)
        facts = _facts(row, origin.head.facts["startedBy"])
        run.apply(retry.retry(origin.flow, origin.execution, decisions, origin.now, facts=facts))
        run.save()
        origin.tell("run-retried", by=actor.name, runId=str(row.id))
        origin.audit("run.retried", actor=actor, retriedAs=str(row.id), decisions=decided)
    return row


def _refuse_unless_retryable(run: OpenRun, decisions: Mapping[str, retry.Decision]) -> None:
    if run.row.status != "failed":
        raise Problem(409, f"Only a failed run can be retried, and this one is {run.row.status}.")
    if run.row.erased_at:
        raise Problem(409, "This run's data has been erased, so it cannot be retried.")
    if run.row.retried_as:
        raise Problem(409, "This run has been retried already.", run_id=str(run.row.retried_as))
    if run.head.calls:
        raise Problem(409, "A call of this run is still under way. Try again once it has replied.")
    in_doubt = {call.id: call for call in retry.calls_in_doubt(run.flow, run.execution)}
    if unknown := decisions.keys() - in_doubt.keys():
        raise Problem(422, f"“{min(unknown)}” is not one of this run's calls in doubt.")
    if undecided := in_doubt.keys() - decisions.keys():
        step = step_of(run.flow, in_doubt[min(undecided)]).title
        detail = f"Nobody knows whether “{step}” went through. Enter its result, or choose to send it again."
        raise Problem(422, detail)


def _new_id(now: int) -> UUID:
    """Version 7, so that new rows land together in every index."""
    return UUID(int=now << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62))


def _started_by(actor: User, via: Via | None) -> JsonObject:
    if via is None:
        manager = actor.manager.name if actor.manager else None
        return {"name": actor.name, "email": actor.email or None, "manager": manager}
    # `excludeStarter` keeps out the people behind a trigger.
    behind = [actor.name, *via.sent_by]
    return {"name": f"{via.title} (set up by {actor.name})", "email": None, "manager": None, "behind": behind}


def _facts(row: Run, started_by: JsonObject) -> JsonObject:
    url = f"{address()}/runs/{row.id}/"
    return {"id": str(row.id), "url": url, "startedAt": iso(row.started_at), "startedBy": started_by}


def _identify(row: Run, flow: CheckedFlow, values: JsonObject, facts: JsonObject) -> None:
    read, definition = reader(values, facts), flow.definition
    try:
        title = fill_text(definition.title or "", read, flow.currencies.get(None, NO_CURRENCIES))
    except TooLargeError as error:
        raise Problem(422, str(error)) from None
    row.title = " ".join(title[:MAX_TITLE_LENGTH].replace("\0", " ").split()) or definition.name
    row.folded_title = row.title.casefold()
    unique = [value_at(path, read) for path in definition.unique_by or ()]
    if not all(map(is_absent, unique)):
        # The paths are left out, so that renaming a field lets no invoice through twice.
        row.unique_values, row.holds_values = (
            _digest([None if is_absent(one) else one for one in unique]),
            True,
        )


def _digest(values: list[Json]) -> str:
    """Equal values have equal digests, whatever their spelling (250.00) or their keys' order."""

    def ordered(value: Json) -> Json:
        if type(value) is dict:
            return {key: ordered(value[key]) for key in sorted(value)}
        return list(map(ordered, value)) if type(value) is list else value

    return sha256(spell(ordered(values)).encode()).hexdigest()


def _same_request(flow: Flow, request_key: str | None) -> Run | None:
    return next(iter(_with_request_key(flow.id, request_key)), None) if request_key else None


@prepared
def _with_request_key(flow_id: int, request_key: str) -> QuerySet[Run]:
    return Run.objects.filter(flow_id=flow_id, request_key=request_key)


def _refuse_if_held(row: Run) -> None:
    if not row.holds_values:
        return
    holder = Run.objects.filter(
        flow_id=row.flow_id, unique_values=row.unique_values, holds_values=True
    ).first()
    if holder:
        detail = (
            "This flow has already been run for these values. An author can release them once that run ends."
        )
        raise Problem(409, detail, run_id=str(holder.id)) from None


def _tell_start(run: OpenRun, values: JsonObject, *, actor: User | str, **details: Json) -> None:
    flow, by = run.flow.definition, actor if isinstance(actor, str) else actor.name
    run.tell("run-started", input=values, by=by, flowId=flow.id, flowVersion=flow.version, **details)
    trigger = {"trigger": details["trigger"]} if "trigger" in details else {}
    run.audit("run.started", actor=actor, version=flow.version, title=run.row.title, **trigger)


def _note_last_run(flow: Flow, now: int) -> None:
    if flow.last_run_at is None or now - to_ms(flow.last_run_at) > _LAST_RUN_PRECISION_MS:
        Flow.objects.filter(id=flow.id).update(last_run_at=from_ms(now))
