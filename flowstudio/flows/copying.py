"""Importing and duplicating. Both only add flows: nothing is overwritten, and nothing is published."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from django.db import transaction

from flowstudio.flows.actions import as_saved, create_flow
from flowstudio.flows.approvals.rule import unpublished_savers
from flowstudio.flows.bundles import BundledFlow, table_stores
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow, StartLimit
from flowstudio.flows.outline import Ref, mentions, steps_of, table_uses, text_of, uses_of
from flowstudio.flows.redaction import redact_flow
from flowstudio.flows.saved_tests import keep_tests, tests_of
from flowstudio.language import codec
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.values import JsonObject, same
from flowstudio.workspaces.models import User, fold, groups_of


class ImportResult(NamedTuple):
    added: list[Flow]  # the main one first
    reused: list[Flow]
    start_limits: list[str]  # sentences on who may start them


@transaction.atomic
def duplicate_flow(flow: Flow, name: str | None, *, actor: User) -> Flow:
    version, definition, _ = stored(flow.newest_id)
    own, key = Ref("flow", flow.key), _free_key(Ref("flow", f"{flow.key[:85]}-copy"), set(_by_ref(actor)))
    copy = _rekeyed(own, definition, {own: key}) | {"name": name or _suffixed_name(definition, "copy")}
    if version.author is None:
        copy = _for_real_use(copy)
    added = create_flow(actor, copy, f"Copied from version {version.number} of “{version.name}”", actor=actor)
    added.start_limit, added.copied_from_work_of = flow.start_limit, unpublished_savers(flow)
    added.save(update_fields=["start_limit", "copied_from_work_of"])
    added.start_groups.set(flow.start_groups.all())
    added.editor_groups.set(flow.editor_groups.all())
    keep_tests(added, tests_of(flow, actor))
    return added


def _for_real_use(example: JsonObject) -> JsonObject:
    """An example lets one person both ask and approve, and a note says so. Its duplicate has neither."""
    copy: JsonObject = codec.loads(codec.dumps(example))
    for step in steps_of(copy):
        if step.get("excludeStarter") is False:
            step["excludeStarter"] = True
            del step["note"]
    return copy


@transaction.atomic
def import_flows(
    flows: dict[Ref, BundledFlow], tables: Sequence[JsonObject] = (), *, actor: User
) -> ImportResult:
    """What it uses and is already here, unchanged, is kept. Anything else whose id is taken gets a new id."""
    for store in table_stores:
        table_ids = store.add(list(tables), actor=actor)
        for bundled in flows.values():
            for use in table_uses(bundled.definition):
                use.settings["table"] = table_ids.get(use.table, use.table)
    ours = _by_ref(actor)
    reused, taken = _reusable(flows, ours), {*ours, *flows}
    keys: dict[Ref, str] = {}
    for ref in flows:
        if ref in ours and ref not in reused:
            keys[ref] = _free_key(ref, taken)
            taken.add(Ref(ref.kind, keys[ref]))
    added: list[Flow] = []
    start_limits: list[str] = []
    for ref, bundled in flows.items():
        if ref in reused:
            continue
        definition = _rekeyed(ref, bundled.definition, keys)
        if ref in keys:
            definition["name"] = _suffixed_name(bundled.definition, "imported")
        added.append(create_flow(actor, definition, "Imported from a file", actor=actor, kind=ref.kind))
        keep_tests(added[-1], bundled.tests)
        if ref.kind == "flow":
            start_limits += _limit_starts(added[-1], bundled, is_main=len(added) == 1)
            start_limits += _limit_editors(added[-1], bundled.editor_groups)
    return ImportResult(added, [ours[key] for key in sorted(reused)], start_limits)


def _limit_starts(flow: Flow, bundled: BundledFlow, *, is_main: bool) -> list[str]:
    """Where the file does not say, a called flow is closed: it may pay what its caller approves."""
    flow.start_limit = bundled.start_limit or (StartLimit.ANYONE if is_main else StartLimit.FLOWS)
    flow.save(update_fields=["start_limit"])
    name = f"“{flow.newest.name}”"
    if bundled.start_limit is None:
        allowed = "anyone may, once it is published" if is_main else "only other flows may"
        return [f"The file does not say who may start {name}, so {allowed}."]
    if flow.start_limit != StartLimit.GROUPS:
        return [f"Only other flows may start {name}."] if flow.start_limit == StartLimit.FLOWS else []
    ours, wanted = groups_of(flow.workspace_id), bundled.start_groups
    flow.start_groups.set(ours[fold(group)] for group in wanted if fold(group) in ours)
    return [
        f"People in “{group}” may start {name}."
        if fold(group) in ours
        else f"{name} is limited to the group “{group}”, which this workspace does not have."
        for group in wanted
    ]


def _limit_editors(flow: Flow, wanted: list[str]) -> list[str]:
    ours, name = groups_of(flow.workspace_id), f"“{flow.newest.name}”"
    flow.editor_groups.set(ours[fold(group)] for group in wanted if fold(group) in ours)
    return [
        f"Authors in “{group}” may change {name} and see its runs."
        if fold(group) in ours
        else f"The file keeps {name} for authors in “{group}”, which this workspace does not have. "
        "Choose its editors before you publish it."
        for group in wanted
    ]


def _by_ref(person: User) -> dict[Ref, Flow]:
    return {
        Ref(flow.kind, flow.key): flow for flow in Flow.of_any_kind.filter(workspace_id=person.workspace_id)
    }


def _reusable(flows: dict[Ref, BundledFlow], ours: dict[Ref, Flow]) -> set[Ref]:
    _main, *called = flows
    reused = {key for key in called if key in ours and _is_same(flows[key].definition, ours[key])}
    calls = {key: uses_of(flows[key].definition) & flows.keys() for key in reused}
    # A flow is the same only if all that it uses is.
    while differing := {key for key in reused if not calls[key] <= reused}:
        reused -= differing
    return reused


def _is_same(incoming: JsonObject, flow: Flow) -> bool:
    ours = stored(flow.published_id or flow.newest_id).definition
    ignored_keys = {"version": None, "layout": None}
    return any(
        same(given | ignored_keys, kept | ignored_keys)
        for given in (incoming, as_saved(flow.kind, incoming))
        for kept in (ours, redact_flow(ours)[0])
    )


def _free_key(wanted: Ref, taken: set[Ref]) -> str:
    keys = chain([wanted.key], (f"{wanted.key[:90]}-{number}" for number in count(2)))
    return next(key for key in keys if (wanted.kind, key) not in taken)


def _rekeyed(own: Ref, definition: JsonObject, keys: dict[Ref, str]) -> JsonObject:
    copy: JsonObject = codec.loads(codec.dumps(definition))
    copy["id"] = keys.get(own, own.key)
    for ref, holder, slot in mentions(copy):
        holder[slot] = keys.get(ref, ref.key)
    return copy


def _suffixed_name(definition: JsonObject, mark: str) -> str:
    return f"{text_of(definition, 'name', MAX_NAME_LENGTH - len(mark) - 3) or definition['id']} ({mark})"
