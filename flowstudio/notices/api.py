from typing import Literal

from django.db.models import F
from django.db.models.functions import Coalesce
from pydantic import Field

from flowstudio.language.moments import iso
from flowstudio.notices.actions import dismiss, visible_notices
from flowstudio.runs.shapes import RunSummary
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page
from flowstudio.workspaces.models import User

MAX_NOTICES_SHOWN = 100


class NoticeView(Reply):
    id: int
    kind: Literal[
        "completed", "failed", "cancelled", "sent-back", "commented", "owned-failure", "refused-trigger"
    ]
    count: int
    at: str
    flow_id: str
    flow_name: str
    run: RunSummary | None  # the newest of them; a refused trigger has none


class Notices(Page[NoticeView]):
    """The newest, on one page. Dismissing them brings up the rest."""


class SeenNotice(Body):
    id: int = Field(ge=1, lt=2**63)
    count: int = Field(ge=1, lt=2**31)


class Dismissal(Body):
    seen: list[SeenNotice] = Field(max_length=MAX_NOTICES_SHOWN)


@endpoint("GET", "notices/")
def list_notices(actor: User) -> Notices:
    return _unread(actor)


@endpoint("POST", "notices/dismiss/")
def dismiss_notices(actor: User, body: Dismissal) -> Notices:
    dismiss(actor, {notice.id: notice.count for notice in body.seen})
    return _unread(actor)


def _unread(person: User) -> Notices:
    rows = visible_notices(person).filter(unread__gt=0).select_related("run")
    named = rows.annotate(
        at=Coalesce("refused_at", "run__finished_at"),
        flow_key=F("flow__key"),
        flow_name=F("flow__newest__name"),
    )
    notices = list(named.order_by("-at")[:MAX_NOTICES_SHOWN])
    runs = {run.id: run for run in summaries(person, [notice.run for notice in notices if notice.run])}
    results = [
        NoticeView.model_validate(
            {
                "id": notice.id,
                "kind": notice.kind,
                "count": notice.unread,
                "at": iso(notice.at),
                "flow_id": notice.flow_key,
                "flow_name": runs[notice.run.id].flow_name if notice.run else notice.flow_name,
                "run": runs[notice.run.id] if notice.run else None,
            }
        )
        for notice in notices
    ]
    return Notices(results=results, next=None)
