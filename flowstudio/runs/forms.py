"""A form's rules as a workspace applies them, and what the browser is told while someone types.

A check looks up no person and no file. So it tells a visitor nothing that the form itself does not hold.
"""

from flowstudio.language.coercion import FilledForm, fill_form
from flowstudio.language.faults import Fault
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext
from flowstudio.language.values import Json
from flowstudio.runs import clock
from flowstudio.tools.registry import signatures
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.workspaces.models import Workspace

MAX_TYPED_BYTES = 100_000  # of a form that is checked for someone with no login


class TypedForm(Body):
    input: dict[str, Json] = {}
    locale: Name | None = None


class FormCheck(Reply):
    """Places in the form are JSON Pointers."""

    values: dict[str, Json]  # those that fit, converted, with the calculated ones
    faults: list[Fault]
    shown: list[str]  # the fields whose `showIf` holds
    required: list[str]  # the fields whose `requiredIf` holds
    currencies: dict[str, str]  # of the calculated amounts


def form_context(workspace: Workspace) -> FormContext:
    """It makes no query: no tool of a connection is pure."""
    return FormContext(
        tools=signatures(), zone=workspace.zone, holidays=tuple(workspace.holidays), now=clock.now()
    )


def show_form(form: FilledForm) -> FormCheck:
    return FormCheck(**form._asdict())


def check_form(fields: list[NamedField] | None, typed: TypedForm, workspace: Workspace) -> FormCheck:
    return show_form(
        fill_form(fields or [], typed.input, locale=typed.locale, context=form_context(workspace))
    )
