"""The people in a public form. Its visitor must not learn who has an account, nor approve what they sent."""

from collections.abc import Iterator

from flowstudio.checkpoints.staffing import checkpoints_of
from flowstudio.flows.outline import is_id
from flowstudio.flows.pinning import Pinned
from flowstudio.language import coercion
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.outline import text_at
from flowstudio.language.faults import Fault, fault
from flowstudio.language.fields import ItemField, NamedField, reads_tables
from flowstudio.language.form_rules import has_rules
from flowstudio.language.paths import Path, is_position, parse_path
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.templates import parse_template
from flowstudio.language.values import Json
from flowstudio.runs.forms import start_context
from flowstudio.triggers.models import Trigger
from flowstudio.workspaces.models import User, Workspace, fold

_Place = tuple[str, ...]  # the names that lead to a field; a list's items lie where the list does


def possible_senders(pinned: Pinned, data: Json, locale: str | None, workspace: Workspace) -> tuple[str, ...]:
    """Whoever the answers name in a person field or by email address, unless as the one to be asked."""
    flow = pinned.checked
    if not _excludes_starter(flow):
        return ()
    fields, logins = flow.definition.input, set[str]()
    asked = set(_places_of_assignees(flow))
    # Its faults are left for the start of the run to report.
    form = coercion.fill_form(fields, data, locale=locale, context=start_context(workspace, pinned))
    for place, field, text in _texts(_whole(fields), form.values, ()):
        if (field.type != "text" or "@" in text) and place not in asked and text != field.default:
            logins.add(fold(text.strip()))
    # Removed people too: they may be restored while the card is open.
    people = User.objects.filter(workspace=workspace).values_list("name", "folded_name", "folded_email")
    named = (name for name, *known_as in (people if logins else ()) if logins.intersection(known_as))
    return tuple(sorted(named))


def may_quote_a_person(flow: CheckedFlow) -> bool:
    """Whether a closing message could show that an address became an account's name.

    It goes by the flow alone: a message that was held back for some answers would show as much.
    """
    fields = flow.definition.input or []
    plain = {field.name for field in fields if not _has_person(field)}
    if len(plain) < len(fields):
        plain -= {field.name for field in fields if has_rules([field])}  # these may be made from a person
    messages = (step.message for step in flow.steps.values() if step.kind == "done" and step.message)
    paths = (piece for text in messages for piece in parse_template(text).pieces if isinstance(piece, Path))
    looks_up = any(
        step.kind == "tool" and step.tool == "person.find"
        for each in (flow, *flow.called.values())
        for step in each.steps.values()
    )
    return (looks_up or len(plain) < len(fields)) and any(
        not path.in_run and plain.isdisjoint(path.keys[:1]) for path in paths
    )


def warnings_about(flow: CheckedFlow) -> Iterator[str]:
    if _excludes_starter(flow):
        yield (
            "This flow keeps its starter from answering, but a colleague who logs out and leaves their "
            "name off this form can approve their own request. Have colleagues use the flow's own form, "
            "which needs a login, or ask for two people's approval."
        )
    if _has_person(_whole(flow.definition.input)):
        yield (
            "A person field takes any name here, so that visitors cannot find out who has an account. "
            "A mistyped name reaches the run as it is."
        )
    if reads_tables(flow.definition.input or ()):
        yield (
            "This form reads a table. Everyone who has the link can list the choices that it offers, with "
            "the columns that it shows, and see what it looks up."
        )
    if may_quote_a_person(flow):
        yield (
            "Visitors are not shown the closing message, because it could give away who has an account. "
            "To have it shown, let it quote only the form's other fields."
        )


def public_link_warnings(author: User, definition: Json) -> Iterator[Fault]:
    exposed = [
        node for node, step in checkpoints_of(definition) if step.exclude_starter and (step.quorum or 1) < 2
    ]
    key = text_at(definition, "id")
    links = Trigger.objects.filter(flow__workspace_id=author.workspace_id, kind="form", paused=False)
    if exposed and is_id(key) and links.filter(flow__key=key).exists():
        message = (
            "The public link does not ask who sends the form, so a colleague who logs out can approve their "
            "own request. Pause the link under Triggers, or have two people agree."
        )
        yield from (
            fault("unverified-sender", f"{node.at}/excludeStarter", message, node.name) for node in exposed
        )


def _checkpoints(flow: CheckedFlow) -> list[CheckpointStep]:
    return [step for step in flow.steps.values() if isinstance(step, CheckpointStep)]


def _excludes_starter(flow: CheckedFlow) -> bool:
    return any(step.exclude_starter for each in (flow, *flow.called.values()) for step in _checkpoints(each))


def _places_of_assignees(flow: CheckedFlow) -> Iterator[_Place]:
    for step in _checkpoints(flow):
        for assignees in (step.assignees, step.escalate.assignees if step.escalate else None):
            if assignees and assignees.from_ and (path := parse_path(assignees.from_)):
                yield from _origins(tuple(path.keys), flow)


def _origins(keys: _Place, flow: CheckedFlow) -> Iterator[_Place]:
    """Inside a for-each, a path may start at the item of one of the form's lists."""
    yield tuple(key for key in keys if not is_position(key))
    for step in flow.steps.values():
        if step.kind == "map" and keys[:1] == (step.as_,) and isinstance(step.over, str):
            over = parse_path(step.over)
            yield tuple(key for key in (*(over.keys if over else ()), *keys[1:]) if not is_position(key))


def _whole(fields: list[NamedField] | None) -> ItemField:
    return ItemField(type="object", fields=fields or [])


def _has_person(field: ItemField) -> bool:
    return field.type == "person" or any(
        map(_has_person, [field.items] if field.items else field.fields or ())
    )


def _texts(field: ItemField, value: Json, place: _Place) -> Iterator[tuple[_Place, ItemField, str]]:
    if type(value) is str and (field.type in ("person", "text") or field.from_table):
        yield place, field, value
    elif type(value) is list and field.items:
        for item in value:
            yield from _texts(field.items, item, place)
    elif type(value) is dict:
        for inner in field.fields or ():
            yield from _texts(inner, value.get(inner.name), (*place, inner.name))
