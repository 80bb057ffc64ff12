"""What a workspace's flows may refer to: the tools, and each published flow, agent and team."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import QuerySet

from flowstudio.database.prepared import prepared
from flowstudio.flows.connection_use import agent_connection_faults, flow_connection_faults
from flowstudio.flows.mail_use import mail_faults
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import Ref, is_id, placed_steps, uses_of
from flowstudio.flows.rule_keeping import with_rules
from flowstudio.language.agents import Agent, Team
from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.checker import Report, check, check_agent, check_team
from flowstudio.language.faults import Fault
from flowstudio.language.values import Json, JsonObject
from flowstudio.tools.registry import signatures
from flowstudio.workspaces.models import User

_T = TypeVar("_T")

# Added by apps further up. Each is given the workspace, the draft with its Ref, and what is published.
other_checks: list[Callable[[int, Ref, JsonObject, Mapping[Ref, UUID]], list[Fault]]] = []
# Warnings for the editor alone, which change as people come and go. Each is given the author and a draft.
workspace_checks: list[Callable[[User, Json], Iterable[Fault]]] = []
# What keeps a version from being published, though it depends on who saved it and not on what it says.
publish_checks: list[Callable[[Flow, FlowVersion], Iterable[Fault]]] = []


class Stored(NamedTuple):
    """A version with its parsed definition. It is cached and shared between threads: do not change it."""

    version: FlowVersion
    definition: JsonObject
    uses: frozenset[Ref]


@lru_cache(maxsize=256)
def stored(version_id: UUID) -> Stored:
    version = FlowVersion.objects.get(id=version_id)
    definition = version.definition
    return Stored(version, definition, uses_of(definition))


def flows_by_ref(workspace_id: int, refs: Collection[Ref]) -> dict[Ref, Flow]:
    rows = Flow.of_any_kind.filter(workspace_id=workspace_id, key__in=[ref.key for ref in refs])
    return {ref: row for row in rows.order_by("kind", "key") if (ref := Ref(row.kind, row.key)) in refs}


def published_reach(workspace_id: int, uses: frozenset[Ref]) -> dict[Ref, Stored]:
    """What is published among `uses`, and what that uses in turn."""
    if not uses:
        return {}
    # One query, so that the versions are ones that were published at the same moment.
    published = _published_ids(workspace_id)
    reached: dict[Ref, Stored] = {}
    queue = sorted(uses)
    for key in queue:
        if key in published and key not in reached:
            reached[key] = stored(published[key])
            queue.extend(sorted(reached[key].uses))
    return reached


def _published_ids(workspace_id: int) -> dict[Ref, UUID]:
    return {Ref(kind, key): version_id for kind, key, version_id in _published(workspace_id) if version_id}


@prepared
def _published(workspace_id: int) -> QuerySet[Flow, tuple[str, str, UUID | None]]:
    return Flow.of_any_kind.filter(workspace_id=workspace_id).values_list("kind", "key", "published_id")


class _LazyDefinitions(Mapping[str, _T]):
    """Every id is listed, for “did you mean”, but a definition is read only when asked for."""

    def __init__(
        self, versions: Mapping[Ref, UUID], kind: str, read: Callable[[JsonObject], _T], given: dict[str, _T]
    ) -> None:
        self._versions = {ref.key: version_id for ref, version_id in versions.items() if ref.kind == kind}
        self._read, self._known = read, given

    def __getitem__(self, key: str) -> _T:
        if key not in self._known:
            self._known[key] = self._read(stored(self._versions[key]).definition)
        return self._known[key]

    def __iter__(self) -> Iterator[str]:
        return iter({*self._versions, *self._known})

    def __len__(self) -> int:
        return len({*self._versions, *self._known})


def catalog_of(
    tools: Mapping[str, ToolSignature], versions: Mapping[Ref, UUID], draft: Json = None
) -> Catalog:
    return Catalog(
        tools=tools,
        flows=_LazyDefinitions(versions, "flow", lambda definition: definition, _by_id(draft)),
        agents=_LazyDefinitions(versions, "agent", Agent.model_validate, {}),
        teams=_LazyDefinitions(versions, "team", Team.model_validate, {}),
    )


def published_catalog(workspace_id: int) -> Catalog:
    return with_rules(workspace_id, catalog_of(signatures(workspace_id), _published_ids(workspace_id)))


def _by_id(draft: Json) -> dict[str, Json]:
    return {draft["id"]: draft} if isinstance(draft, dict) and is_id(draft.get("id")) else {}


def check_draft(workspace_id: int, definition: Json, assumed: Mapping[Ref, UUID] | None = None) -> Report:
    """Checks it as it would stand once published, so a flow that calls itself calls this definition.

    The versions in `assumed` count as published.
    """
    published = {**_published_ids(workspace_id), **(assumed or {})} if uses_of(definition) else {}
    cycle = _call_cycle(workspace_id, definition, published)
    catalog = with_rules(workspace_id, catalog_of(signatures(workspace_id), published | cycle, definition))
    report = check(definition, catalog)
    more = flow_connection_faults(workspace_id, definition, catalog)
    more += _cycle_warnings(definition, cycle, published)
    more += mail_faults(definition)
    for key in _by_id(definition) if published else ():
        more += _other_faults(workspace_id, Ref("flow", key), definition, published)
    if not more:
        return report
    faults = sorted([*report.faults, *more], key=lambda fault: fault.severity != "error")
    return replace(report, faults=faults, flow=None if faults[0].severity == "error" else report.flow)


def _call_cycle(workspace_id: int, definition: Json, published: Mapping[Ref, UUID]) -> dict[Ref, UUID]:
    """For a flow's first publish, the flows that it calls and that lead back to it, drafts included.

    Flows that call each other cannot wait for each other to be published. Once this one is published the
    exception ends, because calling a draft would stop it from starting.
    """
    own = next((Ref("flow", key) for key in _by_id(definition)), None)
    called = {ref for ref in uses_of(definition) if ref.kind == "flow"}
    if own is None or not called or own in published:
        return {}
    drafts = Flow.objects.filter(workspace_id=workspace_id, published=None).values_list("key", "newest_id")
    versions = {Ref("flow", key): newest for key, newest in drafts} | dict(published)
    uses, queue = {own: frozenset(called)}, list(called)
    for ref in queue:
        if ref in versions and ref not in uses:
            uses[ref] = stored(versions[ref]).uses
            queue.extend(uses[ref])
    cycle = {own}
    while callers := {ref for ref in uses.keys() - cycle if uses[ref] & cycle}:
        cycle |= callers
    return {ref: versions[ref] for ref in cycle - {own}}


def _cycle_warnings(
    definition: Json, cycle: Mapping[Ref, UUID], published: Mapping[Ref, UUID]
) -> list[Fault]:
    names = [f"“{stored(cycle[ref]).version.name}”" for ref in sorted(cycle.keys() - published.keys())]
    if not names:
        return []
    message = (
        f"These flows call each other, so this one cannot start until you publish {' and '.join(names)} too."
    )
    keys = [ref.key for ref in cycle]
    return [
        Fault(
            code="unknown-flow",
            severity="warning",
            step=str(step.get("name")),
            at=f"{at}/flowId",
            message=message,
        )
        for at, step in placed_steps(definition)
        if step.get("flowId") in keys
    ]


def faults_of(saved: Flow, definition: Json) -> list[Fault]:
    if saved.kind == "flow":
        return check_draft(saved.workspace_id, definition).faults
    published = _published_ids(saved.workspace_id)
    catalog = catalog_of(signatures(saved.workspace_id), published)
    more = _other_faults(saved.workspace_id, Ref(saved.kind, saved.key), definition, published)
    if saved.kind == "team":
        return [*check_team(definition, catalog), *more]
    return [
        *check_agent(definition, catalog),
        *agent_connection_faults(saved.workspace_id, definition),
        *more,
    ]


def _other_faults(
    workspace_id: int, own: Ref, definition: JsonObject, published: Mapping[Ref, UUID]
) -> list[Fault]:
    return [fault for check in other_checks for fault in check(workspace_id, own, definition, published)]


def called_by_draft(workspace_id: int, definition: Json) -> dict[str, Json]:
    """The definitions that a dry run of it can reach."""
    reached = published_reach(workspace_id, uses_of(definition))
    return {key: version.definition for (kind, key), version in reached.items() if kind == "flow"} | _by_id(
        definition
    )
