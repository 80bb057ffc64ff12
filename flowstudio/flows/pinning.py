"""Fixes the versions that a run uses, its own and those of every flow it can call, when it starts."""

from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from flowstudio.flows.catalog import published_reach, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.language.catalog import Catalog
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker import admit, check
from flowstudio.language.values import JsonObject
from flowstudio.tools.registry import signatures
from flowstudio.web.problems import Problem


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
    reached = published_reach(flow.workspace_id, own.calls)
    if flow.key in own.calls:
        reached.setdefault(flow.key, own)  # it calls itself, and was never published
    checked = _checked(version_id, frozenset(one.version.id for one in reached.values()))
    return Pinned(own.version, {"flows": {key: one.version.number for key, one in reached.items()}}, checked)


def load(version_id: UUID, pins: JsonObject) -> CheckedFlow:
    """For a run that goes on, even if a later release would find fault with its flow."""
    return _admitted(version_id, tuple(pins["flows"].items()))


@lru_cache(maxsize=256)
def _checked(version_id: UUID, called: frozenset[UUID]) -> CheckedFlow:
    own = stored(version_id)
    report = check(own.definition, _catalog(called))
    if report.flow is None:
        detail = f"Version {own.version.number} of this flow has problems, so it cannot be started."
        raise Problem(422, detail, faults=report.faults)
    return report.flow


@lru_cache(maxsize=256)
def _admitted(version_id: UUID, pins: tuple[tuple[str, int], ...]) -> CheckedFlow:
    ours = FlowVersion.objects.filter(flow__workspace__flows__versions=version_id)
    called = frozenset(ours.values_list("id", flat=True).get(flow__key=key, number=n) for key, n in pins)
    return admit(stored(version_id).definition, _catalog(called))


def _catalog(called: frozenset[UUID]) -> Catalog:
    definitions = (stored(version_id).definition for version_id in called)
    return Catalog(tools=signatures(), flows={one["id"]: one for one in definitions})
