from django.db import transaction

from flowstudio.flows.access import group_names
from flowstudio.flows.actions import audit_flow
from flowstudio.flows.bundles import EXPORT_FORMAT, Bundle, table_stores
from flowstudio.flows.catalog import flows_by_ref, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import Ref, table_uses
from flowstudio.flows.redaction import redact, redact_flow
from flowstudio.flows.saved_tests import tests_of
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import User


def export_flow(flow: Flow, number: int | None = None, *, actor: User) -> Bundle:
    """That version or the newest, and the published one (or else the newest) of all that it can reach."""
    own_id = flow.newest_id if number is None else version_id_of(flow, number)
    flows: list[JsonObject] = []
    left_out, versions = [], {}
    others: JsonObject = {"agents": [], "teams": []}
    queue, seen = [flow], {Ref("flow", flow.key)}
    for row in queue:
        version, definition, uses = stored(own_id if row is flow else row.published_id or row.newest_id)
        queue.extend(flows_by_ref(flow.workspace_id, uses - seen).values())
        seen |= uses
        if row.kind != "flow":
            others[f"{row.kind}s"].append(definition)
            continue
        definition, secrets = redact_flow(definition)
        tests = []
        for test in tests_of(row, actor):
            cleaned, names = redact({key: value for key, value in test if key != "kept_from"})
            tests.append(cleaned)
            secrets += [(f"the test “{test.name}”", name) for name in names]
        groups = sorted(row.start_groups.values_list("name", flat=True))
        flows.append(
            {"definition": definition, "tests": tests, "startLimit": row.start_limit, "startGroups": groups}
            | {"editorGroups": group_names(row)["editor_groups"]}
        )
        left_out += [f"“{name}” in {place} of “{version.name}”" for place, name in secrets]
        versions[row.key] = version.number
    used = {use.table for bundled in flows for use in table_uses(bundled["definition"])}
    others["tables"] = [table for store in table_stores for table in store.export(flow.workspace_id, used)]
    with transaction.atomic():
        audit_flow(flow, "exported", {"versions": versions}, actor=actor)
    return Bundle.model_validate(
        {"flowstudioExport": EXPORT_FORMAT, "flows": flows, **others, "leftOut": left_out}
    )
