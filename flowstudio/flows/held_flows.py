"""The published flows that are held to a connection's or a table's rules, and whether they keep them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from flowstudio.connections.rule_book import current_book
from flowstudio.engine.rules.book import RuleBook, targets_within
from flowstudio.flows.catalog import published_catalog, stored
from flowstudio.flows.models import Flow, FlowVersion
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import admit, check
from flowstudio.language.faults import FaultsError
from flowstudio.language.rules import Target
from flowstudio.language.values import Json


class HeldFlow(NamedTuple):
    flow: Flow
    version: FlowVersion
    problems: list[str]  # none if it keeps them


def flows_held_to(workspace_id: int, target: Target) -> Iterator[HeldFlow]:
    book, catalog = current_book(workspace_id), published_catalog(workspace_id)
    if target not in book.rules:
        return
    only_these = replace(catalog, rules={target: book.rules[target]})
    for flow in Flow.objects.filter(workspace_id=workspace_id, archived=False).order_by("key"):
        if flow.published_id is None:
            continue
        version, definition, _ = stored(flow.published_id)
        if _may_reach(definition, catalog, book, target):
            problems = [
                fault.message for fault in check(definition, only_these).faults if fault.code == "unapproved"
            ]
            yield HeldFlow(flow, version, problems)


def _may_reach(definition: Json, catalog: Catalog, book: RuleBook, target: Target) -> bool:
    try:
        return target in targets_within(book, admit(definition, replace(catalog, rules={})))
    except FaultsError:  # it cannot be started at all
        return False


def describe_breaks(workspace_id: int, target: Target) -> list[str]:
    return [
        f"“{held.version.name}” ({held.flow.key}): {held.problems[0]}"
        for held in flows_held_to(workspace_id, target)
        if held.problems
    ]
