from django.db import transaction

from flowstudio.flows.actions import note_down
from flowstudio.flows.bundles import EXPORT_FORMAT, Bundle
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.flows.redaction import redact, redact_flow
from flowstudio.flows.saved_tests import tests_of
from flowstudio.workspaces.models import User


def export_flow(flow: Flow, *, actor: User) -> Bundle:
    """Its newest version, and the published one (or else the newest) of each flow that it can call."""
    flows, left_out, versions = [], [], {}
    waiting, seen = [flow], {flow.key}
    for one in waiting:
        version, definition, calls = stored(
            one.newest_id if one is flow else one.published_id or one.newest_id
        )
        waiting.extend(
            Flow.objects.filter(workspace_id=flow.workspace_id, key__in=calls - seen).order_by("key")
        )
        seen |= calls
        definition, secrets = redact_flow(definition)
        tests = []
        for test in tests_of(one):
            cleaned, names = redact(dict(test))
            tests.append(cleaned)
            secrets += [(f"the test “{test.name}”", name) for name in names]
        flows.append({"definition": definition, "tests": tests})
        left_out += [f"“{name}” in {place} of “{version.name}”" for place, name in secrets]
        versions[one.key] = version.number
    with transaction.atomic():
        note_down(flow, "flow.exported", {"versions": versions}, actor=actor)
    return Bundle.model_validate({"flowstudioExport": EXPORT_FORMAT, "flows": flows, "leftOut": left_out})
