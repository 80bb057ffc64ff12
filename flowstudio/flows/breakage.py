"""What a publish stops from starting, or undoes, in sentences."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from uuid import UUID

from flowstudio.connections.rule_book import current_book
from flowstudio.flows.catalog import check_draft, published_catalog, stored
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import Ref, is_id
from flowstudio.language.checker.outline import text_at
from flowstudio.language.diff import Comparison, compare
from flowstudio.language.faults import Fault, fault
from flowstudio.language.values import Json

# Higher layers add to these. Each gives what the flow as given stops from starting, and the cause.
other_breaks: list[Callable[[Flow], Iterable[tuple[str, str]]]] = []


def broken_by(flow: Flow, version: FlowVersion | None = None) -> list[str]:
    """By its published version, or else by `version` if that were published."""
    flow, cannot_start, now = copy(flow), "cannot start", " now"
    if version:
        flow.published_id, cannot_start, now = version.id, "would not start", ""
    else:
        flow.refresh_from_db(fields=["published"])
    assumed = {Ref(flow.kind, flow.key): version.id} if version else None
    uses_it = "runs this flow" if flow.kind == "flow" else f"asks this {flow.kind}"
    sentences = []
    for dependent in _dependents_of(flow):
        if dependent.kind == "flow" and dependent.published_id and not dependent.archived:
            caller, definition, _ = stored(dependent.published_id)
            faults = check_draft(flow.workspace_id, definition, assumed).faults
            # A flow that breaks a rule still starts. `callers_made_unapproved` has those.
            causes = (
                found.message for found in faults if found.severity == "error" and found.code != "unapproved"
            )
            if cause := next(causes, None):
                sentences.append(f"“{caller.name}” {uses_it}, and {cannot_start}{now}: {cause}")
    others = (found for breaks in other_breaks for found in breaks(flow))
    return sentences + [f"{what} {cannot_start} runs{now}. {cause}" for what, cause in others]


def callers_made_unapproved(flow: Flow, version: FlowVersion) -> list[Fault]:
    """An error for each published flow that keeps the approval rules now, and would not with this version."""
    if not current_book(flow.workspace_id).rules:
        return []

    def breach(definition: Json, assumed: dict[Ref, UUID] | None) -> str | None:
        faults = check_draft(flow.workspace_id, definition, assumed).faults
        return next((found.message for found in faults if found.code == "unapproved"), None)

    errors = []
    for dependent in _dependents_of(flow):
        if dependent.kind == "flow" and dependent.published_id and not dependent.archived:
            caller, definition, _ = stored(dependent.published_id)
            cause = breach(definition, {Ref(flow.kind, flow.key): version.id})
            if cause and not breach(definition, None):
                message = f"“{caller.name}” runs this {flow.kind}, and would then break a rule. {cause}"
                errors.append(fault("unapproved", "", message))
    return errors


def compare_versions(workspace_id: int, before: Json, after: Json) -> Comparison:
    """Its `weakens` also covers the published flows that run this one."""
    key = text_at(after, "id")
    used = Flow.objects.filter(workspace_id=workspace_id, key=key) if is_id(key) else ()
    callers = (
        stored(dependent.published_id).definition
        for flow in used
        for dependent in _dependents_of(flow)
        if dependent.kind == "flow" and dependent.published_id and not dependent.archived
    )
    return compare(before, after, published_catalog(workspace_id), callers)


def passed_over_by(flow: Flow, version: FlowVersion) -> list[str]:
    """The later work that publishing this version would take back or leave out."""
    sentences = []
    if flow.published_id and (live := stored(flow.published_id).version).number > version.number:
        sentences.append(
            f"Version {live.number}, saved by {live.author or 'Flowstudio'}, is published now. "
            f"Publishing version {version.number} undoes its changes."
        )
    if flow.newest_id not in (version.id, flow.published_id):
        newest = stored(flow.newest_id).version
        sentences.append(
            f"{newest.author or 'Flowstudio'} has saved version {newest.number} since. "
            f"Its changes are not in version {version.number}."
        )
    return sentences


def _dependents_of(used: Flow) -> Iterator[Flow]:
    """All whose published versions use it, directly or through others; the nearest first."""
    ours = Flow.of_any_kind.filter(workspace_id=used.workspace_id).order_by("key")
    found = [Ref(used.kind, used.key)]
    for ref in found:
        for candidate in ours.filter(published__text__contains=f'"{ref.key}"'):
            own = Ref(candidate.kind, candidate.key)
            if own not in found and candidate.published_id and ref in stored(candidate.published_id).uses:
                found.append(own)
                yield candidate
