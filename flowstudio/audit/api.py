from datetime import datetime
from zoneinfo import ZoneInfo

from django.urls import path
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.audit.models import AuditRecord
from flowstudio.language import codec
from flowstudio.language.moments import from_ms, parse_date, to_ms
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class AuditQuery(PageQuery):
    actor: str | None = None
    action: str | None = None
    flow: str | None = None
    run: str | None = None
    since: str | None = None
    until: str | None = None


class AuditEntry(Reply):
    seq: int
    at: datetime
    actor: str | None
    action: str
    target: str
    flow_id: str | None
    run_id: str | None
    details: JsonObject


class AuditView(APIView):
    @endpoint()
    def get(self, request: Request, actor: User, query: AuditQuery) -> Page[AuditEntry]:
        """Newest first. `since` and `until` are included; a bare date is in the workspace's time zone."""
        require(actor, Permission.READ_AUDIT)
        zone = actor.workspace.zone
        filters = {
            "actor": query.actor,
            "action": query.action,
            "flow_id": query.flow,
            "run_id": query.run,
            "at__gte": query.since and _moment(query.since, zone, time_of_day="00:00"),
            "at__lte": query.until and _moment(query.until, zone, time_of_day="23:59:59.999"),
        }
        wanted = {column: value for column, value in filters.items() if value is not None}
        records = AuditRecord.objects.filter(workspace=actor.workspace, **wanted)
        return paginate(request, query, records, ["-seq"], _entry)


def _moment(text: str, zone: ZoneInfo, *, time_of_day: str) -> int:
    moment = parse_date(f"{text}T{time_of_day}", zone) or parse_date(text, zone)
    if moment is None:
        raise Problem(422, f"“{text}” is not a date. Write it as 2026-03-31 or 2026-03-31T14:30:00Z.")
    return to_ms(moment)


def _entry(record: AuditRecord) -> AuditEntry:
    return AuditEntry(
        seq=record.seq,
        at=from_ms(record.at),
        actor=record.actor,
        action=record.action,
        target=record.target,
        flow_id=record.flow_id,
        run_id=record.run_id,
        details=codec.loads(record.details),
    )


urlpatterns = [path("audit/", AuditView.as_view())]
