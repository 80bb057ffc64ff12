"""What a workspace's flows may refer to: the tools, and the published version of each flow."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import calls_of, is_id
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import Report, check
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.registry import signatures


class Stored(NamedTuple):
    """Shared between threads, so never changed."""

    version: FlowVersion
    definition: JsonObject
    calls: frozenset[str]


@lru_cache(maxsize=256)
def stored(version_id: UUID) -> Stored:
    version = FlowVersion.objects.get(id=version_id)
    definition = version.definition
    return Stored(version, definition, calls_of(definition))


def published_reach(workspace_id: int, calls: frozenset[str]) -> dict[str, Stored]:
    """The published flows among `calls`, and those that they call in turn."""
    if not calls:
        return {}
    # One query, so that the versions are ones that were published at the same moment.
    published = _published_ids(workspace_id)
    reached: dict[str, Stored] = {}
    waiting = sorted(calls)
    for key in waiting:
        if key in published and key not in reached:
            reached[key] = stored(published[key])
            waiting.extend(sorted(reached[key].calls))
    return reached


def _published_ids(workspace_id: int) -> dict[str, UUID]:
    flows = Flow.objects.filter(workspace_id=workspace_id)
    return {key: version_id for key, version_id in flows.values_list("key", "published_id") if version_id}


class _Callable(Mapping[str, Json]):
    """Every id is listed, for “did you mean”, but a definition is read only when asked for."""

    def __init__(self, workspace_id: int, draft: Json) -> None:
        self._published = _published_ids(workspace_id) if calls_of(draft) else {}
        self._draft = _by_id(draft)

    def __getitem__(self, key: str) -> Json:
        return self._draft[key] if key in self._draft else stored(self._published[key]).definition

    def __iter__(self) -> Iterator[str]:
        return iter({*self._published, *self._draft})

    def __len__(self) -> int:
        return len({*self._published, *self._draft})


def _by_id(draft: Json) -> dict[str, Json]:
    return {draft["id"]: draft} if isinstance(draft, dict) and is_id(draft.get("id")) else {}


def check_draft(workspace_id: int, definition: Json) -> Report:
    """Checks it as it would stand once published, so a flow that calls itself calls this definition."""
    return check(definition, Catalog(tools=signatures(), flows=_Callable(workspace_id, definition)))


def called_by_draft(workspace_id: int, definition: Json) -> dict[str, Json]:
    """The definitions that a dry run of it can reach."""
    reached = published_reach(workspace_id, calls_of(definition))
    return {key: one.definition for key, one in reached.items()} | _by_id(definition)


def broken_callers(flow: Flow) -> list[str]:
    """A sentence for each published flow that calls this one and cannot start as things stand."""
    others = Flow.objects.filter(workspace_id=flow.workspace_id, archived=False).exclude(pk=flow.pk)
    naming_it = others.filter(published__text__contains=f'"flowId":"{flow.key}"').order_by("key")
    sentences = []
    for version, definition, calls in map(stored, naming_it.values_list("published_id", flat=True)):
        if flow.key in calls and (report := check_draft(flow.workspace_id, definition)).flow is None:
            sentences.append(
                f"“{version.name}” runs this flow, and cannot start now: {report.faults[0].message}"
            )
    return sentences
