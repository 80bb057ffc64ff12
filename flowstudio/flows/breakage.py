"""What a publish has stopped from starting, in sentences."""

from collections.abc import Callable, Iterable, Iterator

from flowstudio.flows.catalog import check_draft, stored
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import Ref

other_breaks: list[Callable[[Flow], Iterable[str]]] = []  # that apps further up know of


def broken_by(published: Flow) -> list[str]:
    sentences = []
    uses_it = "runs this flow" if published.kind == "flow" else f"asks this {published.kind}"
    for user in _users_of(published):
        if user.kind == "flow" and user.published_id and not user.archived:
            version, definition, _ = stored(user.published_id)
            if (report := check_draft(published.workspace_id, definition)).flow is None:
                cause = report.faults[0].message
                sentences.append(f"“{version.name}” {uses_it}, and cannot start now: {cause}")
    return sentences + [sentence for breaks in other_breaks for sentence in breaks(published)]


def _users_of(used: Flow) -> Iterator[Flow]:
    """All whose published versions use it, directly or through others; the nearest first."""
    ours = Flow.of_any_kind.filter(workspace_id=used.workspace_id).order_by("key")
    found = [Ref(used.kind, used.key)]
    for ref in found:
        for one in ours.filter(published__text__contains=f'"{ref.key}"'):
            own = Ref(one.kind, one.key)
            if own not in found and one.published_id and ref in stored(one.published_id).uses:
                found.append(own)
                yield one
