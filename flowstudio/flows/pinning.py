"""Fixes the versions that a run uses, its own and those of every flow, agent and team that it can reach."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from flowstudio.flows.catalog import catalog_of, published_reach, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.flows.outline import Ref, tools_of
from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker import admit, check
from flowstudio.language.values import JsonObject
from flowstudio.tools.registry import ToolsKey, signatures_of, tools_key
from flowstudio.web.problems import Problem

_Versions = frozenset[tuple[Ref, UUID]]


class Pinned(NamedTuple):
    version: FlowVersion
    pins: JsonObject
    checked: CheckedFlow


def pin(flow: Flow, number: int | None) -> Pinned:
    """For a new run. With no number, the published version."""
    if flow.archived:
        raise Problem(409, "This flow is archived, so it cannot be started. An author can restore it.")
    version_id = flow.published_id if number is None else version_id_of(flow, number)
    if version_id is None:
        raise Problem(409, "This flow has not been published yet.")
    return pin_version(flow, version_id)


def pin_version(flow: Flow, version_id: UUID) -> Pinned:
    own = stored(version_id)
    reached = published_reach(flow.workspace_id, own.uses)
    if (itself := Ref("flow", flow.key)) in own.uses:
        reached.setdefault(itself, own)  # it calls itself, and was never published
    return pin_to(version_id, {ref: version.version.id for ref, version in reached.items()})


def pin_to(version_id: UUID, reached: Mapping[Ref, UUID]) -> Pinned:
    pins: JsonObject = {"flows": {}}
    for (kind, key), pinned in reached.items():
        pins.setdefault(f"{kind}s", {})[key] = stored(pinned).version.number
    versions = frozenset(reached.items())
    return Pinned(
        stored(version_id).version, pins, _checked(version_id, versions, _tools_key(version_id, versions))
    )


def load(version_id: UUID, pins: JsonObject) -> CheckedFlow:
    """For a run that goes on, even if a later release would find fault with its flow."""
    numbers = ((Ref(kinds[:-1], key), number) for kinds in pins for key, number in pins[kinds].items())
    versions = _versions(version_id, tuple(numbers))
    return _admitted(version_id, versions, _tools_key(version_id, versions))


@lru_cache(maxsize=256)
def _checked(version_id: UUID, reached: _Versions, tools: ToolsKey) -> CheckedFlow:
    own = stored(version_id)
    report = check(own.definition, _catalog(reached, tools))
    if report.flow is None:
        detail = f"Version {own.version.number} of this flow has problems, so it cannot be started."
        raise Problem(422, detail, faults=report.faults)
    return report.flow


@lru_cache(maxsize=256)
def _admitted(version_id: UUID, reached: _Versions, tools: ToolsKey) -> CheckedFlow:
    return admit(stored(version_id).definition, _catalog(reached, tools))


@lru_cache(maxsize=256)
def _versions(version_id: UUID, pins: tuple[tuple[Ref, int], ...]) -> _Versions:
    workspace_id = stored(version_id).version.flow.workspace_id
    ours = FlowVersion.objects.filter(flow__workspace_id=workspace_id).values_list("id", flat=True)
    return frozenset((ref, ours.get(flow__kind=ref.kind, flow__key=ref.key, number=n)) for ref, n in pins)


def _tools_key(version_id: UUID, reached: _Versions) -> ToolsKey:
    return tools_key(stored(version_id).version.flow.workspace_id, _tools_used(version_id, reached))


@lru_cache(maxsize=256)
def _tools_used(version_id: UUID, reached: _Versions) -> frozenset[str]:
    ids = (version_id, *(pinned for _, pinned in reached))
    return frozenset(name for pinned in ids for name in tools_of(stored(pinned).definition))


def _catalog(reached: _Versions, tools: ToolsKey) -> Catalog:
    """Agents and teams are read at once, so that a call in flight needs no database to look one up."""
    catalog = catalog_of(signatures_of(tools), dict(reached))
    return replace(catalog, agents=dict(catalog.agents), teams=dict(catalog.teams))
