"""What an imported flow still needs from its new workspace, in sentences."""

from collections.abc import Callable, Iterable, Iterator

from flowstudio.flows.catalog import flows_by_ref, stored
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import Ref, step_label, steps_of
from flowstudio.flows.redaction import LEFT_OUT
from flowstudio.language import codec
from flowstudio.language.checker.outline import as_list
from flowstudio.language.faults import Fault
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject
from flowstudio.workspaces.models import User, fold, groups_of

other_needs: list[Callable[[Flow], Iterable[str]]] = []  # that apps further up know of


def needs_of(flow: Flow, faults: list[Fault]) -> Iterator[str]:
    version, definition, uses = stored(flow.newest_id)
    name = f"“{version.name}”"
    ours = flows_by_ref(flow.workspace_id, uses)
    for ref in sorted(uses - {Ref(flow.kind, flow.key)}, key=lambda ref: (ref.kind != "flow", ref)):
        verb = "runs" if ref.kind == "flow" else "asks"
        if ref not in ours:
            absent = "which is neither in the file nor in this workspace"
            yield f"{name} {verb} the {ref.kind} “{ref.key}”, {absent}."
        elif ours[ref].published_id is None:
            yield f"Publish “{stored(ours[ref].newest_id).version.name}” first: {name} {verb} it."
    for needs in other_needs:
        yield from needs(flow)
    for fault in faults:
        if fault.code in ("unknown-tool", "unknown-connection", "unknown-table", "needs-mail"):
            yield f"In {name}: {fault.message}"
    if LEFT_OUT in codec.dumps(definition.get("input")):
        yield f"The form of {name} had a secret as a default. Enter it where it says {LEFT_OUT}."
    for step in steps_of(definition):
        for need in _step_needs(step, flow.workspace_id):
            yield f"The step “{step_label(step)}” of {name} {need}."


def _step_needs(step: JsonObject, workspace_id: int) -> Iterator[str]:
    if LEFT_OUT in codec.dumps(step.get("input")):
        yield f"needs a secret that was not exported. Enter it where it says {LEFT_OUT}"
    for place in (("assignees",), ("escalate", "assignees")):
        for person in _names(walk(step, (*place, "users"))):
            if not User.objects.known_as(person).filter(workspace_id=workspace_id).exists():
                yield f"asks “{person}”, who is not in this workspace"
        for group in _names(walk(step, (*place, "groups"))) + _names(walk(step, (*place, "within"))):
            if fold(group) not in groups_of(workspace_id):
                yield f"asks the group “{group}”, which this workspace does not have"


def _names(listed: Json) -> list[str]:
    return [name for name in as_list(listed) if isinstance(name, str) and "\0" not in name]
