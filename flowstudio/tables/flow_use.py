"""Which flows use a table, and what a change to the table would do to them."""

from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from django.db.models import Q

from flowstudio.flows.catalog import Stored, published_catalog, stored
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import step_label, table_uses
from flowstudio.language.checker import check
from flowstudio.language.checker.outline import text_at
from flowstudio.language.faults import Fault, fault
from flowstudio.language.tables import TableDefinition
from flowstudio.language.values import Json
from flowstudio.runs.models import Run
from flowstudio.tables import access
from flowstudio.tables.models import Table
from flowstudio.tools.registry import with_tables
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User

_MAX_NAMED = 5


def refuse_if_flows_break(table: Table, new: TableDefinition | None) -> None:
    """None stands for deleting it. A run under way keeps its version, so that counts too."""
    before = published_catalog(table.workspace_id)
    tables = {key: known for key, known in (before.tables or {}).items() if key != table.key}
    after = replace(before, tools=with_tables(before.tools, tables | ({new.id: new} if new else {})))
    causes, flows = [], []
    for (version, definition, _), how in _versions_in_use(table):
        known = {(found.code, found.at) for found in check(definition, before).faults}
        errors = [found for found in check(definition, after).faults if found.severity == "error"]
        if cause := next((found for found in errors if (found.code, found.at) not in known), None):
            causes.append(f"{how} “{version.name}”: {cause.message}")
            flows.append(definition["id"])
    if causes:
        more = f" And {len(causes) - _MAX_NAMED} more." if len(causes) > _MAX_NAMED else ""
        detail = f"Nothing was changed. It would break {' It would break '.join(causes[:_MAX_NAMED])}{more}"
        raise Problem(409, detail, flows=list(dict.fromkeys(flows)))


def flows_shut_out(table: Table) -> list[str]:
    """The flows in use that its rights, as they now are, keep from it."""
    sentences = []
    for (version, definition, _), how in _versions_in_use(table):
        edits = [use.edits for use in table_uses(definition) if use.table == table.key]
        if edits and access.flow_refusal(table, version.id, edits=any(edits)):
            verb = "change" if any(edits) else "read"
            sentences.append(
                f"{how.capitalize()} “{version.name}” may not {verb} this table, so it will fail."
            )
    return sentences


def refused_to_author(author: User, definition: Json) -> Iterator[Fault]:
    """For the editor: the steps that would fail if this author saved and published the draft."""
    if may(author, Permission.EDIT_FLOWS):
        yield from _refused_steps(author.workspace_id, author, definition)


def refused_to_saver(flow: Flow, version: FlowVersion) -> Iterator[Fault]:
    """For publishing, so that no request fails at a table after its approvals."""
    saver = User.objects.filter(name=version.author).first() if version.author else None
    return _refused_steps(flow.workspace_id, saver, stored(version.id).definition)


def _refused_steps(workspace_id: int, saver: User | None, definition: Json) -> Iterator[Fault]:
    uses = table_uses(definition)
    tables = {
        table.key: table
        for table in access.tables_of(workspace_id).filter(key__in={use.table for use in uses})
    }
    flow_id = text_at(definition, "id")
    for use in uses:
        table = tables.get(use.table)
        if table and (refusal := access.draft_refusal(table, flow_id, saver, edits=use.edits)):
            message = f"“{step_label(use.step)}”: {refusal}" if use.step else refusal
            yield fault("table-not-allowed", f"{use.at}/table", message, text_at(use.step, "name"))


def _versions_in_use(table: Table) -> Iterator[tuple[Stored, str]]:
    """Those that name it, and the flows that call them, which may read a row in their result."""
    flows = Flow.objects.filter(workspace_id=table.workspace_id).exclude(published=None)
    published = set(flows.values_list("published_id", flat=True))
    archived = set(flows.filter(archived=True).values_list("published_id", flat=True))  # others may call them
    may_go_on = Q(status__in=("running", "waiting")) | Q(needs_attention=True)
    runs = Run.objects.filter(may_go_on, workspace_id=table.workspace_id)
    under_way: set[UUID] = set()
    for version_id, pins in runs.values_list("version_id", "pins").distinct():
        called = Q(id=version_id)
        for key, number in pins["flows"].items():
            called |= Q(
                flow__workspace_id=table.workspace_id, flow__kind="flow", flow__key=key, number=number
            )
        under_way.update(FlowVersion.objects.filter(called).values_list("id", flat=True))
    versions = FlowVersion.objects.filter(id__in=published | under_way).order_by("name", "-number")
    names, seen = [table.key], set()
    for name in names:
        for version_id, key in versions.filter(text__contains=f'"{name}"').values_list("id", "flow__key"):
            if version_id not in seen:
                seen.add(version_id)
                names += [key] * (key not in names)
                if version_id in published - archived:
                    yield stored(version_id), "the published flow"
                elif version_id in under_way:
                    yield stored(version_id), "a request under way in"
