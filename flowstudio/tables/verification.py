"""Checks rows and their history against their hashes, and against the audit log."""

from django.db.models import Count, Q, Sum

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError
from flowstudio.language import codec
from flowstudio.runs.models import Run
from flowstudio.tables import storage
from flowstudio.tables.models import BLANK_CHANGE, Change, Table
from flowstudio.workspaces.models import Workspace


def verify_rows(workspace: Workspace) -> int:
    logged = _logged_counts(workspace)
    count = 0
    for table in Table.objects.filter(workspace=workspace, key__isnull=False).order_by("id"):
        name = f"the table {table.key} in the workspace {workspace.name}"
        _verify_values(table, name)
        changes = _verify_history(table, name)
        revisions = table.rows.aggregate(sum=Sum("revision", default=0))["sum"]
        if not changes == revisions == table.change_count >= logged.pop(table.definition.id, 0):
            raise AlteredError(f"Rows or changes of {name} are missing.")
        count += changes
    if logged:
        raise AlteredError(f"The table {min(logged)} in the workspace {workspace.name} is missing.")
    return count


def _logged_counts(workspace: Workspace) -> dict[str, int]:
    """For each table that the audit log says there is, the most changes that it has had."""
    counts: dict[str, int] = {}
    ours = Q(action__startswith="row.") | Q(action__startswith="table.")
    records = AuditRecord.objects.filter(ours, workspace=workspace).order_by("seq")
    for action, target, text in records.values_list("action", "target", "details").iterator():
        details = codec.loads(text)
        if action == "table.created":
            counts[target] = 0
        elif action == "table.deleted":
            del counts[target]
        elif "changeCount" in details:
            counts[details["tableId"]] = details["changeCount"]
    return counts


def _verify_values(table: Table, name: str) -> None:
    slots = list(table.slots.values())
    rows = table.rows.values_list("id", "key", "revision", "seal", "text", *slots)
    for row_id, key, revision, seal, text, *sort_keys in rows.iterator():
        right = storage.sort_keys_of(table, text and codec.loads(text))
        if seal != storage.seal_of(table.id, key, revision, text) or right != dict(
            zip(slots, sort_keys, strict=True)
        ):
            raise AlteredError(f"Row {row_id} of {name} was changed.")


def _verify_history(table: Table, name: str) -> int:
    """Gives how many changes made a revision."""
    changes = Change.objects.filter(row__table=table)
    for change in changes.iterator():
        is_blank = {"text": change.text, "salt": change.salt} == BLANK_CHANGE
        is_whole = is_blank or change.digest == chain.digest(change.salt, change.text)
        if not is_whole or change.hash != change.right_hash():
            raise AlteredError(f"The history of row {change.row_id} of {name} was changed.")
    erased_runs = Run.objects.filter(workspace_id=table.workspace_id, erased_at__isnull=False).values("id")
    for change in changes.filter(salt="", row__key__isnull=False).exclude(run_id__in=erased_runs)[:1]:
        raise AlteredError(
            f"The history of row {change.row_id} of {name} was blanked, but nothing was erased."
        )
    return int(changes.aggregate(count=Count("revision"))["count"])
