"""Importing and duplicating. Both only add flows: nothing is overwritten, and nothing is published."""

from itertools import count
from typing import NamedTuple

from django.db import transaction

from flowstudio.flows.actions import create_flow
from flowstudio.flows.bundles import BundledFlow
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import calling_steps, calls_of, text_of
from flowstudio.flows.redaction import redact_flow
from flowstudio.flows.saved_tests import keep_tests, tests_of
from flowstudio.language import codec
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.values import JsonObject, same
from flowstudio.workspaces.models import User


class Arrival(NamedTuple):
    added: list[Flow]  # the main one first
    reused: list[Flow]


@transaction.atomic
def duplicate_flow(flow: Flow, name: str | None, *, actor: User) -> Flow:
    version, definition, _ = stored(flow.newest_id)
    key = _free_key(f"{flow.key[:85]}-copy", set(_by_key(actor)))
    copy = _rekeyed(definition, {flow.key: key}) | {"name": name or _marked(definition, "copy")}
    added = create_flow(actor, copy, f"Copied from version {version.number} of “{version.name}”", actor=actor)
    keep_tests(added, tests_of(flow))
    return added


@transaction.atomic
def import_flows(flows: dict[str, BundledFlow], *, actor: User) -> Arrival:
    """A called flow that is already here, unchanged, is used. Any other whose id is taken gets a new id."""
    ours = _by_key(actor)
    reused = _already_here(flows, ours)
    keys: dict[str, str] = {}
    for key in flows:
        if key in ours and key not in reused:
            keys[key] = _free_key(key, {*ours, *flows, *keys.values()})
    added = []
    for key, one in flows.items():
        if key in reused:
            continue
        definition = _rekeyed(one.definition, keys)
        if key in keys:
            definition["name"] = _marked(one.definition, "imported")
        added.append(create_flow(actor, definition, "Imported from a file", actor=actor))
        keep_tests(added[-1], one.tests)
    return Arrival(added, [ours[key] for key in sorted(reused)])


def _by_key(person: User) -> dict[str, Flow]:
    return {flow.key: flow for flow in Flow.objects.filter(workspace_id=person.workspace_id)}


def _already_here(flows: dict[str, BundledFlow], ours: dict[str, Flow]) -> set[str]:
    _main, *called = flows
    reused = {key for key in called if key in ours and _is_same(flows[key].definition, ours[key])}
    calls = {key: calls_of(flows[key].definition) & flows.keys() for key in reused}
    # A flow is the same only if all that it calls is.
    while differing := {key for key in reused if not calls[key] <= reused}:
        reused -= differing
    return reused


def _is_same(incoming: JsonObject, flow: Flow) -> bool:
    ours = stored(flow.published_id or flow.newest_id).definition
    beside_the_point = {"version": None, "layout": None}
    return any(
        same(incoming | beside_the_point, one | beside_the_point) for one in (ours, redact_flow(ours)[0])
    )


def _free_key(wanted: str, taken: set[str]) -> str:
    if wanted not in taken:
        return wanted
    return next(key for number in count(2) if (key := f"{wanted[:90]}-{number}") not in taken)


def _rekeyed(definition: JsonObject, keys: dict[str, str]) -> JsonObject:
    copy: JsonObject = codec.loads(codec.dumps(definition))
    copy["id"] = keys.get(copy["id"], copy["id"])
    for step in calling_steps(copy):
        step["flowId"] = keys.get(step["flowId"], step["flowId"])
    return copy


def _marked(definition: JsonObject, mark: str) -> str:
    return f"{text_of(definition, 'name', MAX_NAME_LENGTH - len(mark) - 3) or definition['id']} ({mark})"
