"""Any author may pause, delete or take over a trigger. Only whoever set it up changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from pydantic.alias_generators import to_camel

from flowstudio.audit.actions import record
from flowstudio.connections import vault
from flowstudio.database.transactions import writing
from flowstudio.flows import pinning
from flowstudio.flows.models import Flow
from flowstudio.flows.starters import require_start
from flowstudio.language import coercion
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs import clock
from flowstudio.runs.entry import Entry
from flowstudio.runs.forms import start_context
from flowstudio.triggers import addresses
from flowstudio.triggers.cron import next_tick
from flowstudio.triggers.models import TITLES, ScheduleFile, Trigger
from flowstudio.triggers.shapes import SETTINGS_OF, NewTrigger, TriggerChange, TriggerSettings
from flowstudio.web.problems import NOT_FOUND, Problem
from flowstudio.workspaces.models import User

MAX_TRIGGERS_PER_FLOW = 100


def create_trigger(flow: Flow, new: NewTrigger, *, actor: User) -> Trigger:
    require_start(actor, flow)
    trigger = Trigger(flow=flow, kind=new.kind, set_up_by=actor, created_at=clock.now())
    with writing():
        vault.lock_key(actor.workspace_id)
        if flow.triggers.count() >= MAX_TRIGGERS_PER_FLOW:
            raise Problem(409, f"A flow can have up to {MAX_TRIGGERS_PER_FLOW} triggers.")
        if new.kind == "form" and flow.triggers.filter(kind="form").exists():
            raise Problem(409, "This flow already has a public form.")
        if new.kind != "schedule":
            addresses.assign_address(trigger)
        _apply(trigger, new, _given(new) | SETTINGS_OF[new.kind])
        _schedule_next(trigger)
        trigger.save(force_insert=True)
        audit(trigger, "trigger.created", actor=actor, **_audit_details(trigger))
    return trigger


def change_trigger(trigger_id: UUID, change: TriggerChange, *, actor: User) -> Trigger:
    with _locked(trigger_id, actor) as trigger:
        before = (trigger.cron, trigger.timezone, trigger.paused)
        if given := _given(change):
            if trigger.set_up_by_id != actor.id:
                name = trigger.set_up_by.name
                raise Problem(409, f"This trigger starts runs for {name}. Take it over to change it.")
            _apply(trigger, change, given)
        toggled = change.paused not in (None, trigger.paused)
        if toggled:
            trigger.paused = not trigger.paused
            if not trigger.paused:
                require_start(actor, trigger.flow)
                require_start_rights(trigger)
        # Otherwise a tick that is due just now would be lost.
        if before != (trigger.cron, trigger.timezone, trigger.paused):
            _schedule_next(trigger)
        trigger.save()
        if given:
            changed = sorted(map(to_camel, given - {"locale"}))
            audit(trigger, "trigger.changed", actor=actor, changed=changed, **_audit_details(trigger))
        if toggled:
            audit(trigger, "trigger.paused" if trigger.paused else "trigger.resumed", actor=actor)
    return trigger


def renew_trigger(trigger_id: UUID, *, actor: User) -> Trigger:
    """Gives it a new address, which only the actor knows, and so makes it theirs."""
    with _locked(trigger_id, actor) as trigger:
        require_start(actor, trigger.flow)
        before, trigger.set_up_by = trigger.set_up_by, actor
        if trigger.kind != "schedule":
            addresses.assign_address(trigger)
        trigger.save()
        audit(trigger, "trigger.renewed", actor=actor, takenFrom=None if before == actor else before.name)
    return trigger


def delete_trigger(trigger_id: UUID, *, actor: User) -> None:
    with _locked(trigger_id, actor) as trigger:
        audit(trigger, "trigger.deleted", actor=actor)
        trigger.delete()


def require_start_rights(trigger: Trigger) -> None:
    try:
        require_start(trigger.set_up_by, trigger.flow)
    except Problem as problem:
        why = problem.detail if trigger.set_up_by.is_active else "They have been removed."
        raise Problem(403, f"Whoever set this trigger up may no longer start the flow. {why}") from None


def audit(trigger: Trigger, action: str, *, actor: User | None, **details: Json) -> None:
    flow, details = trigger.flow, {"kind": trigger.kind, **details}
    record(flow.workspace_id, action, str(trigger.id), actor=actor, flow_id=flow.key, details=details)


@contextmanager
def _locked(trigger_id: UUID, actor: User) -> Iterator[Trigger]:
    with writing():
        vault.lock_key(actor.workspace_id)
        trigger = Trigger.objects.select_for_update().filter(id=trigger_id).first()
        if trigger is None:
            raise Problem(404, NOT_FOUND)
        yield trigger


def _given(settings: TriggerSettings) -> set[str]:
    return settings.model_fields_set & TriggerSettings.model_fields.keys()


def _apply(trigger: Trigger, settings: TriggerSettings, given: set[str]) -> None:
    for name in sorted(given - SETTINGS_OF[trigger.kind]):
        if getattr(settings, name) is not None:
            raise Problem(422, f"A {TITLES[trigger.kind].lower()} has no “{to_camel(name)}”.")
    given = given & SETTINGS_OF[trigger.kind]
    if "signing_secret" in given:
        trigger.sealed_signing_secret = addresses.seal(settings.signing_secret)
    for name in given & {"key_header", "key_field"}:
        setattr(trigger, name, getattr(settings, name))
    if trigger.key_header and trigger.key_field:
        raise Problem(422, "Repeats are told by a header or by a field, not by both.")
    if "wait_seconds" in given:
        trigger.wait_seconds = settings.wait_seconds or 0
    if "cron" in given:
        if settings.cron is None:
            raise Problem(422, "A schedule needs “cron”, such as 30 9 * * 1-5.")
        trigger.cron = settings.cron
    if "timezone" in given:
        trigger.timezone = settings.timezone or trigger.set_up_by.workspace.timezone
    if "input" in given:
        _store_input(trigger, settings.input or {}, settings.locale)


def _store_input(trigger: Trigger, data: JsonObject, locale: str | None) -> None:
    flow, entry = trigger.flow, Entry(trigger.set_up_by)
    pinned = pinning.pin_version(flow, flow.published_id or flow.newest_id)
    fields = pinned.checked.definition.input
    context = start_context(trigger.set_up_by.workspace, pinned)
    values = coercion.convert(fields, data, locale=locale, confirm=entry.confirm, context=context)
    # Defaults are left to each firing, so that a later version's apply.
    trigger.input = {key: value for key, value in values.items() if data.get(key) is not None}
    ScheduleFile.objects.filter(trigger_id=trigger.id).delete()
    ScheduleFile.objects.bulk_create(ScheduleFile(trigger_id=trigger.id, file_id=id) for id in entry.files)


def _schedule_next(trigger: Trigger) -> None:
    """From now on: what fell due during a pause is not made up for."""
    runs = trigger.kind == "schedule" and not trigger.paused
    trigger.next_at = next_tick(trigger.cron, trigger.timezone, clock.now()) if runs else None


def _audit_details(trigger: Trigger) -> JsonObject:
    if trigger.kind == "schedule":
        return {"cron": trigger.cron, "timezone": trigger.timezone}
    return {"signed": bool(trigger.sealed_signing_secret)} if trigger.kind == "webhook" else {}
