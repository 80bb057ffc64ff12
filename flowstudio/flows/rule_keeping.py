"""What the proof needs to know of a workspace in order to hold a flow to its rules."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from flowstudio.connections.rule_book import current_book
from flowstudio.engine.rules.records import Standing
from flowstudio.flows.models import Flow, StartLimit
from flowstudio.language.catalog import Catalog
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


def with_rules(workspace_id: int, catalog: Catalog) -> Catalog:
    """Never for a start: a published flow that breaks a rule still runs, up to the call."""

    @cache
    def groups_of(login: str) -> Collection[str]:
        standing = find_standing(workspace_id, login)
        return standing.groups if standing else ()

    called_only = Flow.objects.filter(workspace_id=workspace_id, start_limit=StartLimit.FLOWS)
    return replace(
        catalog,
        rules=current_book(workspace_id).rules,
        called_only=frozenset(called_only.values_list("key", flat=True)),
        groups_of=groups_of,
    )


def find_standing(workspace_id: int, login: str) -> Standing | None:
    people = User.objects.known_as(login.replace("\0", " ")).filter(workspace_id=workspace_id)
    if (person := people.first()) is None:
        return None
    return Standing(
        logins=tuple(filter(None, (person.name, person.email))),
        groups=tuple(person.group_names),
        is_reviewer=may(person, Permission.ANSWER_CARDS),
    )
