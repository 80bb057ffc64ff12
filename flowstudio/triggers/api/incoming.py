"""The calls that need no login: the secret in their address is the permission."""

from functools import partial
from uuid import UUID

from django.contrib.auth import get_user
from django.http import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from flowstudio.files.sent_along import MAX_FILE_BYTES
from flowstudio.flows import pinning
from flowstudio.flows.api.flows import StartForm
from flowstudio.flows.catalog import stored
from flowstudio.runs.api import WaitQuery
from flowstudio.runs.forms import FormCheck, TypedForm, check_form, start_context
from flowstudio.runs.held_replies import hold_reply, must_wait
from flowstudio.runs.models import Run
from flowstudio.runs.shapes import RunDetail
from flowstudio.runs.views import show_from_outside
from flowstudio.triggers import public_forms
from flowstudio.triggers.addresses import find_by_address
from flowstudio.triggers.form_people import may_quote_a_person
from flowstudio.triggers.shapes import FormReceipt
from flowstudio.triggers.webhooks import deliver
from flowstudio.web.endpoints import IDEMPOTENCY_KEY, OpenView, endpoint
from flowstudio.workspaces.models import User


class PublicForm(StartForm):
    max_file_bytes: int


@endpoint(
    "POST",
    "hooks/<str:secret>/",
    201,
    returns=RunDetail,
    parameters=[IDEMPOTENCY_KEY],
    request={"application/json": {}},
    base=OpenView,
)
def receive_webhook(request: Request, secret: str, query: WaitQuery) -> Response:
    trigger = find_by_address("webhook", secret)
    wait = query.wait if "wait" in query.model_fields_set else trigger.wait_seconds
    return _created(request, "webhook", deliver(trigger, request._request), wait)


@endpoint("GET", "forms/<str:secret>/", base=OpenView)
def get_public_form(secret: str) -> PublicForm:
    flow = stored(public_forms.open_form(find_by_address("form", secret)).version.id).definition
    return PublicForm(
        name=flow["name"],
        description=flow.get("description"),
        input=flow.get("input") or [],
        max_file_bytes=MAX_FILE_BYTES,
    )


@endpoint(
    "POST",
    "forms/<str:secret>/",
    201,
    returns=FormReceipt,
    parameters=[IDEMPOTENCY_KEY],
    request=public_forms.FormAnswers,
    base=OpenView,
)
def send_public_form(request: Request, secret: str, query: WaitQuery) -> HttpResponseBase:
    trigger, person = find_by_address("form", secret), get_user(request._request)
    ours = trigger.flow.workspace_id
    visitor = person if isinstance(person, User) and person.workspace_id == ours else None
    run = public_forms.send_form(trigger, request._request, visitor)
    return _created(request, "form", run, query.wait)


@endpoint("POST", "forms/<str:secret>/check/", request=TypedForm, base=OpenView)
def check_public_form(request: Request, secret: str) -> FormCheck:
    """It starts and stores nothing, so it does not count as a sending of the form."""
    trigger = find_by_address("form", secret)
    pinned, typed = public_forms.open_form(trigger), public_forms.read_typed(request._request)
    return check_form(
        pinned.checked.definition.input, typed, start_context(trigger.set_up_by.workspace, pinned)
    )


def _created(request: Request, kind: str, run: Run, wait: float) -> Response:
    body = partial(_reply_to, kind, run.id)
    return hold_reply(request, run, wait, body) if must_wait(request, run, wait) else Response(body(), 201)


def _reply_to(kind: str, run_id: UUID) -> RunDetail | FormReceipt:
    """What a caller with no login is told of its run."""
    run = Run.objects.get(id=run_id)
    shown = show_from_outside(run)
    if kind == "webhook":
        return shown
    is_held_back = may_quote_a_person(pinning.load(run.version_id, run.pins))
    return FormReceipt(message=None if is_held_back else shown.message)
