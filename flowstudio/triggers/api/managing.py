import re
from datetime import UTC
from itertools import islice
from uuid import UUID

from django.conf import settings
from pydantic import Field
from rest_framework.request import Request

from flowstudio.flows import pinning
from flowstudio.flows.access import may_on, require_on
from flowstudio.flows.lookup import find_flow
from flowstudio.language.faults import FaultsError
from flowstudio.language.moments import iso, parse_date, to_ms
from flowstudio.runs import clock
from flowstudio.runs.lookup import visible_runs
from flowstudio.triggers import actions, addresses, cron, shapes
from flowstudio.triggers.form_people import warnings_about
from flowstudio.triggers.models import Trigger
from flowstudio.triggers.obstacles import obstacle_to_start
from flowstudio.web.bodies import Query
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User
from flowstudio.workspaces.preferences import Zone

MAX_UPCOMING = 1_000


class UpcomingQuery(Query):
    after: str | None = None
    count: int = Field(default=5, ge=1, le=MAX_UPCOMING)


class SchedulePreviewQuery(UpcomingQuery):
    cron: shapes.Cron
    timezone: Zone


@endpoint("GET", "flows/<str:id>/triggers/")
def list_triggers(request: Request, actor: User, id: str, query: PageQuery) -> Page[shapes.TriggerDetail]:
    triggers = find_flow(actor, id, Permission.READ_FLOWS).triggers.select_related("set_up_by")
    return paginate(request, query, triggers, ["created_at", "id"], lambda row: _show(request, actor, row))


@endpoint("POST", "flows/<str:id>/triggers/", 201)
def create_trigger(request: Request, actor: User, id: str, body: shapes.NewTrigger) -> shapes.TriggerDetail:
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    return _show(request, actor, actions.create_trigger(flow, body, actor=actor))


@endpoint("GET", "triggers/<uuid:id>/")
def get_trigger(request: Request, actor: User, id: UUID) -> shapes.TriggerDetail:
    return _show(request, actor, _find(actor, id, Permission.READ_FLOWS))


@endpoint("PATCH", "triggers/<uuid:id>/")
def change_trigger(
    request: Request, actor: User, id: UUID, body: shapes.TriggerChange
) -> shapes.TriggerDetail:
    trigger = _find(actor, id, Permission.EDIT_FLOWS)
    return _show(request, actor, actions.change_trigger(trigger.id, body, actor=actor))


@endpoint("DELETE", "triggers/<uuid:id>/", 204)
def delete_trigger(actor: User, id: UUID) -> None:
    actions.delete_trigger(_find(actor, id, Permission.EDIT_FLOWS).id, actor=actor)


@endpoint("POST", "triggers/<uuid:id>/renew/")
def renew_trigger(request: Request, actor: User, id: UUID) -> shapes.TriggerDetail:
    trigger = _find(actor, id, Permission.EDIT_FLOWS)
    return _show(request, actor, actions.renew_trigger(trigger.id, actor=actor))


@endpoint("GET", "triggers/<uuid:id>/upcoming/")
def list_upcoming_times(actor: User, id: UUID, query: UpcomingQuery) -> shapes.UpcomingTimes:
    trigger = _find(actor, id, Permission.READ_FLOWS)
    if trigger.kind != "schedule":
        raise Problem(409, "Only a schedule has upcoming times.")
    times = _times(trigger.cron, trigger.timezone, query)
    return shapes.UpcomingTimes(times=[] if trigger.paused else times)


@endpoint("GET", "schedule-preview/")
def preview_schedule(actor: User, query: SchedulePreviewQuery) -> shapes.SchedulePreview:
    require(actor, Permission.READ_FLOWS)
    times = _times(query.cron, query.timezone, query)
    return shapes.SchedulePreview(words=cron.in_words(query.cron), times=times)


def _find(person: User, trigger_id: UUID, permission: Permission) -> Trigger:
    trigger = Trigger.objects.filter(id=trigger_id, flow__workspace_id=person.workspace_id).first()
    if trigger is None:
        raise Problem(404, "There is no such trigger, or you may not see it.")
    require_on(person, trigger.flow, permission)
    return trigger


def _times(line: str, zone: str, query: UpcomingQuery) -> list[str]:
    after = clock.now()
    if query.after:
        # An offset's plus sign arrives as a space unless the caller escaped it.
        moment = parse_date(re.sub(r"(:[\d.]+) (\d\d(:?\d\d)?)$", r"\1+\2", query.after[:100]), UTC)
        if moment is None or not 1970 <= moment.year <= 3000:
            raise Problem(422, "“after” must be a time from 1970 to 3000, such as 2027-03-28T00:00:00Z.")
        after = to_ms(moment)
    ticks = cron.ticks(line, zone, after)
    return [iso(tick) for tick in islice(ticks, query.count)]


def _show(request: Request, person: User, trigger: Trigger) -> shapes.TriggerDetail:
    # Whoever knows a webhook's address can start runs for whoever set it up, and approve them.
    is_theirs = trigger.kind == "form" or trigger.set_up_by == person
    sees_address = is_theirs and may_on(person, trigger.flow, Permission.EDIT_FLOWS)
    address = addresses.path_of(trigger) if sees_address else None
    webhook = schedule = firing = refusal = None
    if trigger.kind == "webhook":
        webhook = shapes.WebhookDetail.of(trigger, signed=bool(trigger.sealed_signing_secret))
    if trigger.kind == "schedule":
        next_at = iso(trigger.next_at) if trigger.next_at else None
        schedule = shapes.ScheduleDetail.of(trigger, words=cron.in_words(trigger.cron), next_at=next_at)
    if trigger.last_run and trigger.fired_at:
        for status in visible_runs(person).filter(id=trigger.last_run).values_list("status", flat=True):
            firing = shapes.LastFiring(at=iso(trigger.fired_at), run_id=trigger.last_run, status=status)
    # The reason may quote what was sent.
    if trigger.refused_at and may_on(person, trigger.flow, Permission.READ_RUNS):
        refusal = shapes.LastRefusal(
            at=iso(trigger.refused_at), reason=trigger.refusal, count=trigger.refusals
        )
    return shapes.TriggerDetail.of(
        trigger,
        flow_id=trigger.flow.key,
        set_up_by=trigger.set_up_by.name,
        created_at=iso(trigger.created_at),
        url=address and (settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")) + address,
        obstacle=obstacle_to_start(trigger),
        warnings=_warnings(trigger) if trigger.kind == "form" else [],
        webhook=webhook,
        schedule=schedule,
        last_firing=firing,
        last_refusal=refusal,
    )


def _warnings(form: Trigger) -> list[str]:
    """Of the version that it starts or, before the flow is published, of the one that it may start."""
    flow = form.flow
    try:
        return list(warnings_about(pinning.pin_version(flow, flow.published_id or flow.newest_id).checked))
    except (Problem, FaultsError):
        return []  # it starts nothing then
