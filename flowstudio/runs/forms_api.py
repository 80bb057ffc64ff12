"""Checks a start form, or a form that an author is writing, while it is filled in."""

from dataclasses import replace
from uuid import UUID

from pydantic import TypeAdapter, ValidationError

from flowstudio.engine.core.card_forms import CHOICE_PATH
from flowstudio.flows import pinning
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.starters import require_start
from flowstudio.language.checker.report import with_currencies
from flowstudio.language.fields import Fields
from flowstudio.language.form_rules import CHOICE
from flowstudio.language.values import Json
from flowstudio.runs.forms import FormCheck, TypedForm, check_form, form_context, start_context
from flowstudio.runs.lookup import find_run
from flowstudio.runs.resubmitting import require_starter
from flowstudio.web.bodies import Query
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

_FIELDS: TypeAdapter[Fields] = TypeAdapter(Fields)


class FormQuery(Query):
    correcting: UUID | None = None  # the caller's run that the form will resubmit


class DraftForm(TypedForm):
    fields: list[Json]
    outside: dict[str, Json] | None = None  # for a card's form: the run's values, by path


@endpoint("POST", "flows/<str:id>/form/check/")
def check_start_form(actor: User, id: str, query: FormQuery, body: TypedForm) -> FormCheck:
    """Says what the published form makes of what has been typed so far. It starts nothing."""
    flow = find_flow(actor, id, Permission.START_FLOWS)
    require_start(actor, flow)
    pinned = pinning.pin(flow, None)
    corrected = None
    if query.correcting:
        require_starter(run := find_run(actor, query.correcting, Permission.START_FLOWS), actor)
        corrected = run.request_id
    context = start_context(actor.workspace, pinned, actor, corrected)
    return check_form(pinned.checked.definition.input, body, context)


@endpoint("POST", "form-check/")
def check_draft_form(actor: User, body: DraftForm) -> FormCheck:
    """The same for fields that are not published, as in the editor's preview."""
    require(actor, Permission.READ_FLOWS)
    try:
        fields = _FIELDS.validate_python(body.fields)
    except ValidationError:
        raise Problem(422, "A setting of this form is unfinished or wrong. The editor marks it.") from None
    context = form_context(actor.workspace, actor, actor)
    outside = context.outside | (body.outside or {}) | {CHOICE_PATH: body.input.get(CHOICE)}
    return check_form(with_currencies(fields, context.tools), body, replace(context, outside=outside))
