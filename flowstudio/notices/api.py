from typing import Literal

from django.urls import path
from pydantic import Field
from rest_framework.views import APIView

from flowstudio.notices.actions import dismiss
from flowstudio.notices.models import OWNED_FAILURE, Notice
from flowstudio.runs.shapes import RunSummary
from flowstudio.runs.views import summaries
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

MAX_NOTICES_SHOWN = 100


class NoticeView(Reply):
    id: int
    kind: Literal["completed", "failed", "cancelled", "owned-failure"]
    count: int
    run: RunSummary  # the newest of them


class Notices(Reply):
    results: list[NoticeView]


class SeenNotice(Body):
    id: int = Field(ge=1, lt=2**63)
    count: int = Field(ge=1, lt=2**31)


class Dismissal(Body):
    seen: list[SeenNotice] = Field(max_length=MAX_NOTICES_SHOWN)


class NoticesView(APIView):
    @endpoint()
    def get(self, actor: User) -> Notices:
        return _unread(actor)


class DismissView(APIView):
    @endpoint()
    def post(self, actor: User, body: Dismissal) -> Notices:
        dismiss(actor, {one.id: one.count for one in body.seen})
        return _unread(actor)


def _unread(person: User) -> Notices:
    rows = Notice.objects.filter(person=person, unread__gt=0).select_related("run")
    if not may(person, Permission.READ_RUNS):
        rows = rows.exclude(kind=OWNED_FAILURE)
    notices = list(rows.order_by("-run__finished_at")[:MAX_NOTICES_SHOWN])
    runs = summaries(person, [notice.run for notice in notices])
    return Notices(
        results=[
            NoticeView.model_validate(
                {"id": notice.id, "kind": notice.kind, "count": notice.unread, "run": run}
            )
            for notice, run in zip(notices, runs, strict=True)
        ]
    )


urlpatterns = [path("notices/", NoticesView.as_view()), path("notices/dismiss/", DismissView.as_view())]
