"""Counts a run's end in its own transaction. In plain SQL, because every run that waited pays for it."""

from collections.abc import Mapping

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Greatest

from flowstudio.database import sql
from flowstudio.engine.core.events import RunEnded
from flowstudio.flows.access import closed_flows, is_bound, may_on
from flowstudio.flows.models import Flow
from flowstudio.mail import outbox
from flowstudio.notices.models import COMMENTED, OWNED_FAILURE, REFUSED_TRIGGER, SENT_BACK, Notice
from flowstudio.runs.lookup import inside_runs, sees_inside
from flowstudio.runs.models import Run
from flowstudio.workspaces.access import Permission, holders, may
from flowstudio.workspaces.models import User

_COUNT = (
    "INSERT INTO notices_notice (person_id, flow_id, kind, run_id, unread, unmailed) "
    "VALUES (%s, %s, %s, %s, 1, %s) ON CONFLICT (person_id, flow_id, kind) DO UPDATE SET "
    "run_id = excluded.run_id, unread = notices_notice.unread + 1, "
    "unmailed = notices_notice.unmailed + excluded.unmailed"
)


def notify_run_ended(run: Run, ended: RunEnded) -> None:
    kinds = dict.fromkeys(_responsible(run.flow, run), OWNED_FAILURE) if run.status == "failed" else {}
    # A run that ends as it starts gives its result in the reply, and whoever withdraws one knows.
    starter_knows = (run.revision == 1 and not run.retry_of) or _cancelled_by_starter(run, ended)
    if run.starter_id and not starter_knows:
        kinds.setdefault(run.starter_id, SENT_BACK if run.is_sent_back else run.status)
    unmailed = int(outbox.is_set_up())
    sql.execute(_COUNT, *((person, run.flow_id, kind, run.id, unmailed) for person, kind in kinds.items()))


def notify_commented(run: Run, at: int) -> None:
    """For its starter. The comment has a mail of its own."""
    whose = {"person_id": run.starter_id, "flow_id": run.flow_id, "kind": COMMENTED}
    sql.execute(_COUNT, (*whose.values(), run.id, 0))
    Notice.objects.filter(**whose).update(refused_at=at)


def notify_trigger_refused(flow: Flow, set_up_by_id: int, at: int) -> None:
    """However many of the flow's triggers are refused, a person has one notice of them."""
    set_up_by = (
        [set_up_by_id] if may_on(User.objects.get(id=set_up_by_id), flow, Permission.READ_RUNS) else []
    )
    for person in sorted({*_responsible(flow), *set_up_by}):
        news = {"refused_at": at, "unread": 1, "unmailed": int(outbox.is_set_up())}
        Notice.objects.update_or_create(person_id=person, flow=flow, kind=REFUSED_TRIGGER, defaults=news)


def visible_notices(person: User) -> QuerySet[Notice]:
    """What was meant for a flow's keepers is hidden from someone who has since lost the right to it."""
    notices = Notice.objects.filter(person=person)
    if not may(person, Permission.READ_RUNS):
        return notices.exclude(kind__in=(OWNED_FAILURE, REFUSED_TRIGGER))
    if not is_bound(person, Permission.READ_RUNS):
        return notices
    notices = notices.exclude(kind=REFUSED_TRIGGER, flow__in=closed_flows(person.id))
    return notices.filter(~Q(kind=OWNED_FAILURE) | Exists(inside_runs(person).filter(id=OuterRef("run"))))


def dismiss(person: User, seen: Mapping[int, int]) -> None:
    """`seen` has the count that each notice showed, so that a run that has ended since still shows."""
    for notice in Notice.objects.filter(person=person, id__in=seen).values_list("id", flat=True):
        Notice.objects.filter(id=notice).update(unread=Greatest(F("unread") - seen[notice], 0))


def _responsible(flow: Flow, run: Run | None = None) -> list[int]:
    """The admins take the place of an owner who can no longer look into runs."""
    if may(flow.owner, Permission.READ_RUNS) and (run is None or sees_inside(flow.owner, run)):
        return [flow.owner_id]
    return list(holders(flow.workspace_id, Permission.MANAGE_PEOPLE).values_list("id", flat=True))


def _cancelled_by_starter(run: Run, ended: RunEnded) -> bool:
    return run.status == "cancelled" and run.starter is not None and run.starter.name == ended.get("by")
