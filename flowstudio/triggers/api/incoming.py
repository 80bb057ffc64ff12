"""The calls that need no login: the secret in their address is the permission."""

from functools import partial

from django.contrib.auth import get_user
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.flows.api.flows import StartForm
from flowstudio.flows.catalog import stored
from flowstudio.runs.api import WaitQuery
from flowstudio.runs.held_replies import hold_reply, must_wait
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunDetail
from flowstudio.triggers import public_forms
from flowstudio.triggers.addresses import find_by_address
from flowstudio.triggers.replies import reply_to
from flowstudio.triggers.shapes import FormReceipt
from flowstudio.triggers.webhooks import deliver
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.models import User

_KEY = [OpenApiParameter("Idempotency-Key", str, "header")]


class PublicForm(StartForm):
    max_file_bytes: int


class _OpenView(APIView):
    authentication_classes = ()
    permission_classes = ()


class HookView(_OpenView):
    @endpoint(201, returns=RunDetail, parameters=_KEY, request={"application/json": {}})
    def post(self, request: Request, secret: str, query: WaitQuery) -> Response:
        trigger = find_by_address("webhook", secret)
        wait = query.wait if "wait" in query.model_fields_set else trigger.wait_seconds
        return _created(request, "webhook", deliver(trigger, request._request), wait)


class PublicFormView(_OpenView):
    @endpoint()
    def get(self, secret: str) -> PublicForm:
        flow = stored(public_forms.open_form(find_by_address("form", secret)).version.id).definition
        return PublicForm(
            name=flow["name"],
            description=flow.get("description"),
            input=flow.get("input") or [],
            max_file_bytes=public_forms.MAX_FILE_BYTES,
        )

    @endpoint(201, returns=FormReceipt, parameters=_KEY, request=public_forms.FormAnswers)
    def post(self, request: Request, secret: str, query: WaitQuery) -> HttpResponseBase:
        trigger, person = find_by_address("form", secret), get_user(request._request)
        ours = trigger.flow.workspace_id
        visitor = person if isinstance(person, User) and person.workspace_id == ours else None
        run = public_forms.send_form(trigger, request._request, visitor)
        return _created(request, "form", run, query.wait)


def _created(request: Request, kind: str, run: Run, wait: float) -> Response:
    body = partial(reply_to, kind, run.id)
    return hold_reply(request, run, wait, body) if must_wait(request, run, wait) else Response(body(), 201)


urlpatterns = [
    path("hooks/<str:secret>/", HookView.as_view()),
    path("forms/<str:secret>/", PublicFormView.as_view()),
]
