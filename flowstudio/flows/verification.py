"""Checks the versions against their hashes, and against what the audit log says was saved and published."""

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.audit.verification import AlteredError, reading
from flowstudio.flows.models import Flow, Publication
from flowstudio.language import codec
from flowstudio.workspaces.models import Workspace

_Publish = tuple[int, str | None, str | None]  # the version, who published it, and who approved


def verify_versions(workspace: Workspace) -> int:
    return sum(_verify(workspace, kind) for kind in ("flow", "agent", "team"))


def _verify(workspace: Workspace, kind: str) -> int:
    def name(key: str, number: int) -> str:
        return f"Version {number} of the {kind} {key} in the workspace {workspace.name}"

    def altered(key: str, number: int, how: str) -> AlteredError:
        return AlteredError(f"{name(key, number)} {how}.")

    saved, published = _audited(workspace, kind)
    count = len(saved)
    flows = list(Flow.of_any_kind.filter(workspace=workspace, kind=kind).order_by("id"))
    live = {}
    for flow in flows:
        previous = chain.START
        for number in range(1, flow.versions.count() + 1):
            with reading(name(flow.key, number)):
                version = flow.versions.filter(number=number).first()
                if version is None:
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
        logged = published.get(flow.key, [])
        last = logged[-1][0] if logged else None
        if live.get(flow.key) != last or (flow.published_id and flow.key not in live):
            raise AlteredError(
                f"The published version of the {kind} {flow.key} in the workspace {workspace.name} "
                "is not the one in the audit log."
            )
        publications = Publication.objects.filter(version__flow=flow)
        if list(publications.values_list("version__number", "by", "approved_by")) != logged:
            raise AlteredError(
                f"Who published the {kind} {flow.key} in the workspace {workspace.name} "
                "is not as in the audit log."
            )
    return count


def _audited(workspace: Workspace, kind: str) -> tuple[dict[tuple[str, int], str], dict[str, list[_Publish]]]:
    saved = {}
    published: dict[str, list[_Publish]] = {}
    actions = (f"{kind}.created", f"{kind}.saved", f"{kind}.published")
    for entry in (
        AuditRecord.objects.filter(workspace=workspace, action__in=actions).order_by("seq").iterator()
    ):
        details = codec.loads(entry.details)
        if entry.action == f"{kind}.published":
            people = (
                (details["requestedBy"], entry.actor) if "requestedBy" in details else (entry.actor, None)
            )
            published.setdefault(entry.target, []).append((details["version"], *people))
        else:
            saved[entry.target, details["version"]] = details["hash"]
    return saved, published
