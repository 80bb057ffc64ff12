"""A form's rules as a workspace applies them, and what the browser is told while someone types.

A check looks up no person and no file. So it tells a visitor nothing that the form itself does not hold,
or take from a table for all who fill it in.
"""

from collections.abc import Callable
from typing import TypeAlias
from uuid import UUID

from flowstudio.flows.pinning import Pinned
from flowstudio.language.coercion import FilledForm, fill_form
from flowstudio.language.faults import Fault
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext, FormTables, TableError
from flowstudio.language.form_rules import STARTER_PATHS, field_at
from flowstudio.language.paths import format_path, walk
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs import clock
from flowstudio.tools.registry import signatures
from flowstudio.web.bodies import Body, Name, Reply, Search, Text
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User, Workspace

# Whose right to a table counts: an author's, or that of the flow's version which this finds.
FormReader: TypeAlias = User | Callable[[], UUID]

# The app `tables` adds its own.
form_table_sources: list[Callable[[int, FormReader, UUID | None], FormTables]] = []


class OptionSearch(Body):
    at: Text  # the field, as a JSON Pointer
    text: Search = ""


class FoundOption(Reply):
    value: str
    details: list[str]  # the columns that the author chose to show


MAX_TYPED_BYTES = 100_000  # of a form that is checked for someone with no login


class TypedForm(Body):
    input: dict[str, Json] = {}
    locale: Name | None = None
    search: OptionSearch | None = None  # among the choices of a field that takes them from a table


class FormCheck(Reply):
    """Places in the form are JSON Pointers."""

    values: dict[str, Json]  # those that fit, converted, with the calculated ones
    faults: list[Fault]
    shown: list[str]  # the fields whose `showIf` holds
    required: list[str]  # the fields whose `requiredIf` holds
    currencies: dict[str, str]  # of the calculated amounts
    options: list[FoundOption] | None  # the first that `search` finds


def form_context(
    workspace: Workspace, reader: FormReader, starter: User | None = None, corrected: UUID | None = None
) -> FormContext:
    """It makes no query: no tool of a connection is pure, and a table is opened when a field reads it."""
    facts = {"startedBy": starter_facts(starter)} if starter else {}
    return FormContext(
        tools=signatures(),
        zone=workspace.zone,
        holidays=tuple(workspace.holidays),
        now=clock.now(),
        outside={format_path(path): walk(facts, path.keys) for path in STARTER_PATHS if starter},
        tables=form_table_sources[0](workspace.id, reader, corrected),
    )


def start_context(
    workspace: Workspace, pinned: Pinned, starter: User | None = None, corrected: UUID | None = None
) -> FormContext:
    """A trigger has no `starter`. What the request `corrected` holds counts as free, since it goes back."""
    return form_context(workspace, lambda: pinned.version.id, starter, corrected)


def starter_facts(person: User) -> JsonObject:
    manager = person.manager.name if person.manager else None
    return {"name": person.name, "email": person.email or None, "manager": manager}


def show_form(
    form: FilledForm, fields: list[NamedField], typed: TypedForm, context: FormContext
) -> FormCheck:
    options = None
    if typed.search:
        field = field_at(fields, typed.search.at)
        if not (field and field.from_table and context.tables):
            raise Problem(422, "The form has no field there that takes its choices from a table.")
        try:
            options = list(map(FoundOption.of, context.tables.options(field.from_table, typed.search.text)))
        except TableError as error:
            raise Problem(409, f"This field {error}.") from None
    return FormCheck(**form._asdict(), options=options)


def check_form(fields: list[NamedField] | None, typed: TypedForm, context: FormContext) -> FormCheck:
    form = fill_form(fields or [], typed.input, locale=typed.locale, context=context)
    return show_form(form, fields or [], typed, context)
