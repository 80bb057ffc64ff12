"""Checks the versions against their hashes, and against what the audit log says was saved and published."""

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError
from flowstudio.flows.models import Flow
from flowstudio.language import codec
from flowstudio.workspaces.models import Workspace


def verify_versions() -> int:
    return sum(map(_verify_workspace, Workspace.objects.order_by("id")))


def _verify_workspace(workspace: Workspace) -> int:
    def altered(key: str, number: int, how: str) -> AlteredError:
        return AlteredError(f"Version {number} of the flow {key} in the workspace {workspace.name} {how}.")

    saved, published = _audited(workspace)
    count = len(saved)
    flows = list(Flow.objects.filter(workspace=workspace).order_by("id"))
    live = {}
    for flow in flows:
        previous = chain.START
        for number, version in enumerate(flow.versions.order_by("number").iterator(chunk_size=50), 1):
            if version.number != number:
                raise altered(flow.key, number, "is missing")
            if version.digest != version.payload_digest() or version.hash != version.hash_after(previous):
                raise altered(flow.key, number, "was changed")
            if saved.pop((flow.key, number), None) != version.hash:
                raise altered(flow.key, number, "is not in the audit log")
            if version.id == flow.published_id:
                live[flow.key] = number
            previous = version.hash
    if saved:
        raise altered(*next(iter(saved)), "is missing")
    for flow in flows:
        if live.get(flow.key) != published.get(flow.key) or (flow.published_id and flow.key not in live):
            raise AlteredError(
                f"The published version of the flow {flow.key} in the workspace {workspace.name} "
                "is not the one in the audit log."
            )
    return count


def _audited(workspace: Workspace) -> tuple[dict[tuple[str, int], str], dict[str, int]]:
    saved, published = {}, {}
    actions = ("flow.created", "flow.saved", "flow.published")
    for entry in (
        AuditRecord.objects.filter(workspace=workspace, action__in=actions).order_by("seq").iterator()
    ):
        details = codec.loads(entry.details)
        if entry.action == "flow.published":
            published[entry.target] = details["version"]
        else:
            saved[entry.target, details["version"]] = details["hash"]
    return saved, published
