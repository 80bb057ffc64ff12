"""Starts a run from its input."""

from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError
from django.db.models import QuerySet

from flowstudio.database.prepared import prepared
from flowstudio.database.transactions import commit_in_group, commits_soon, writing
from flowstudio.engine import Advance, start
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.language import coercion
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.moments import from_ms, to_ms
from flowstudio.language.paths import reader
from flowstudio.language.templates import NO_CURRENCIES, fill_text
from flowstudio.language.values import Json, JsonObject, TooLargeError
from flowstudio.runs import clock
from flowstudio.runs.deduplication import digest, refuse_if_held, unique_values
from flowstudio.runs.entry import Entry
from flowstudio.runs.forms import start_context, starter_facts
from flowstudio.runs.models import Run
from flowstudio.runs.new_runs import emit_start, facts_of, new_id
from flowstudio.runs.numbering import take_number
from flowstudio.runs.runner import OpenRun
from flowstudio.runs.search import fold_input, fold_title
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_TITLE_LENGTH = 300
_LAST_RUN_PRECISION_MS = 5_000  # so that a flood of runs does not queue on its flow's row


class TriggerOrigin(NamedTuple):
    """The trigger that starts a run. The run then has no starter, and `actor` is who set it up."""

    trigger_id: UUID
    title: str
    sent_by: tuple[str, ...] = ()
    is_public: bool = False  # nobody checks who sends it


def start_run(
    flow: Flow,
    data: Json,
    *,
    actor: User,
    version: int | None = None,
    locale: str | None = None,
    idempotency_key: str | None = None,
    pinned: pinning.Pinned | None = None,
    via: TriggerOrigin | None = None,
    entry: Entry | None = None,
    is_trial: bool = False,
) -> Run:
    """In a trial of an agent, its author may approve its calls."""
    sender = str(via.trigger_id) if via else actor.id
    request_key = digest([sender, idempotency_key]) if idempotency_key else None
    if earlier := run_with_key(flow, request_key):
        return earlier
    pinned, entry = pinned or pinning.pin(flow, version), entry or Entry(actor)
    checked = pinned.checked
    values = read_input(pinned, data, entry, locale=locale, is_own=via is None)

    now = clock.now()
    row = Run(id=new_id(now), workspace=actor.workspace, flow=flow, version=pinned.version, pins=pinned.pins)
    row.starter, row.started_at, row.request_key = None if via else actor, now, request_key
    row.request_id = row.id
    starter = started_by(actor, via) | ({"isTrying": True} if is_trial else {})
    # The flow's other starts wait while this one holds its number, so what needs none is done before.
    early = None if checked.reads_number else first_steps(row, checked, values, starter)
    may_claim = commits_soon()

    @writing()
    def store() -> None:
        row.number = take_number(flow.id)
        advanced = early or first_steps(row, checked, values, starter)
        advanced.head.facts["number"] = row.number
        refuse_if_held(row, checked.definition)
        run = OpenRun(row, checked, now)
        if via:
            emit_start(run, values, actor=starter["name"], trigger=str(via.trigger_id))
        else:
            emit_start(run, values, actor=actor)
        entry.attach(row)
        run.apply(advanced)
        _note_last_run(flow, now)
        if may_claim:
            run.offer_calls()
        run.save()

    try:
        commit_in_group(store)
    except (IntegrityError, Problem):
        # A twin of this request may have got there first.
        if earlier := run_with_key(flow, request_key):
            return earlier
        refuse_if_held(row, checked.definition)
        raise
    return row


def read_input(
    pinned: pinning.Pinned,
    data: Json,
    entry: Entry,
    *,
    locale: str | None,
    is_own: bool = True,
    corrected: UUID | None = None,
) -> JsonObject:
    """Unless `is_own`, a trigger sent it, and it may not name its sender's uploads."""
    flow = pinned.checked
    context = start_context(entry.sender.workspace, pinned, entry.sender if is_own else None, corrected)
    values = coercion.convert(
        flow.definition.input, data, locale=locale, confirm=entry.confirm, context=context
    )
    if flow.definition.input is None and is_own:
        entry.take_own_uploads(values)
    return values


def first_steps(row: Run, flow: CheckedFlow, values: JsonObject, starter: JsonObject) -> Advance:
    """Also gives the row its title and its `uniqueBy` values."""
    facts = facts_of(row, starter)
    _identify(row, flow, values, facts)
    zone, holidays = row.workspace.timezone, tuple(row.workspace.holidays)
    advanced = start(flow, values, row.started_at, facts=facts, zone=zone, holidays=holidays)
    advanced.head.rules_stamp = row.workspace.rules_stamp
    return advanced


def started_by(actor: User, via: TriggerOrigin | None = None) -> JsonObject:
    if via is None:
        return starter_facts(actor)
    # `excludeStarter` keeps out the people behind a trigger.
    behind = [actor.name, *via.sent_by]
    name, unverified = f"{via.title} (set up by {actor.name})", {"unverified": True} if via.is_public else {}
    return {"name": name, "email": None, "manager": None, "behind": behind, **unverified}


def _identify(row: Run, flow: CheckedFlow, values: JsonObject, facts: JsonObject) -> None:
    read, definition = reader(values, facts), flow.definition
    try:
        title = fill_text(definition.title or "", read, flow.currencies.get(None, NO_CURRENCIES))
    except TooLargeError as error:
        raise Problem(422, str(error)) from None
    row.title = " ".join(title[:MAX_TITLE_LENGTH].replace("\0", " ").split()) or definition.name
    row.folded_title, row.folded_input = fold_title(row.title), fold_input(values)
    row.unique_values = unique_values(definition, read)
    row.holds_values = row.unique_values is not None


def run_with_key(flow: Flow, request_key: str | None) -> Run | None:
    return next(iter(_with_request_key(flow.id, request_key)), None) if request_key else None


@prepared
def _with_request_key(flow_id: int, request_key: str) -> QuerySet[Run]:
    return Run.objects.filter(flow_id=flow_id, request_key=request_key)


def _note_last_run(flow: Flow, now: int) -> None:
    if flow.last_run_at is None or now - to_ms(flow.last_run_at) > _LAST_RUN_PRECISION_MS:
        Flow.objects.filter(id=flow.id).update(last_run_at=from_ms(now))
