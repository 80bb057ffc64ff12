from django.db import transaction

from flowstudio.flows.actions import note_down
from flowstudio.flows.bundles import EXPORT_FORMAT, Bundle
from flowstudio.flows.catalog import saved_as, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import Ref
from flowstudio.flows.redaction import redact, redact_flow
from flowstudio.flows.saved_tests import tests_of
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import User


def export_flow(flow: Flow, number: int | None = None, *, actor: User) -> Bundle:
    """That version or the newest, and the published one (or else the newest) of all that it can reach."""
    own_id = flow.newest_id if number is None else version_id_of(flow, number)
    flows, left_out, versions = [], [], {}
    others: JsonObject = {"agents": [], "teams": []}
    waiting, seen = [flow], {Ref("flow", flow.key)}
    for one in waiting:
        version, definition, uses = stored(own_id if one is flow else one.published_id or one.newest_id)
        waiting.extend(saved_as(flow.workspace_id, uses - seen).values())
        seen |= uses
        if one.kind != "flow":
            others[f"{one.kind}s"].append(definition)
            continue
        definition, secrets = redact_flow(definition)
        tests = []
        for test in tests_of(one):
            cleaned, names = redact({key: value for key, value in test if key != "kept_from"})
            tests.append(cleaned)
            secrets += [(f"the test “{test.name}”", name) for name in names]
        groups = sorted(one.start_groups.values_list("name", flat=True))
        flows.append(
            {"definition": definition, "tests": tests, "startLimit": one.start_limit, "startGroups": groups}
        )
        left_out += [f"“{name}” in {place} of “{version.name}”" for place, name in secrets]
        versions[one.key] = version.number
    with transaction.atomic():
        note_down(flow, "flow.exported", {"versions": versions}, actor=actor)
    return Bundle.model_validate(
        {"flowstudioExport": EXPORT_FORMAT, "flows": flows, **others, "leftOut": left_out}
    )
