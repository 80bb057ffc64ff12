"""A workspace's approval rules. They are cached by a stamp on its row, so reading them takes no query."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from uuid import uuid4

from flowstudio.connections.models import Connection
from flowstudio.engine.rules.book import NO_RULES, RuleBook
from flowstudio.language.normal_forms import fold
from flowstudio.language.rules import Rule, Target
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import User, Workspace, groups_of


class Ruled(NamedTuple):
    """A connection or a table, with its rules as they are stored."""

    target: Target
    title: str
    rules: list[JsonObject]
    address: str | None = None


def _connections(workspace_id: int) -> Iterable[Ruled]:
    rows = Connection.objects.filter(workspace_id=workspace_id).order_by("name")
    for name, rules, settings in rows.values_list("name", "rules", "settings"):
        yield Ruled(Target("connection", name), name, rules, settings.get("baseUrl"))


# Apps further up add to these. A finder names the published flows that do not keep one target's rules.
sources: list[Callable[[int], Iterable[Ruled]]] = [_connections]
break_finders: list[Callable[[int, Target], list[str]]] = []


def book_at(workspace_id: int, stamp: str | None) -> RuleBook:
    return _read(workspace_id, stamp) if stamp else NO_RULES


def current_stamp(workspace_id: int) -> str | None:
    return Workspace.objects.values_list("rules_stamp", flat=True).get(id=workspace_id)


def current_book(workspace_id: int) -> RuleBook:
    return book_at(workspace_id, current_stamp(workspace_id))


@lru_cache(maxsize=64)
def _read(workspace_id: int, _stamp: str) -> RuleBook:
    found = [ruled for source in sources for ruled in source(workspace_id) if ruled.rules]
    return RuleBook(
        rules={ruled.target: tuple(map(Rule.model_validate, ruled.rules)) for ruled in found},
        addresses={ruled.target: ruled.address for ruled in found if ruled.address},
        titles={ruled.target: ruled.title for ruled in found},
    )


def renew_stamp(workspace_id: int) -> None:
    """Call it in the transaction that changes rules, or the name or address of what has some."""
    Workspace.objects.filter(id=workspace_id).update(rules_stamp=uuid4().hex)


def as_stored(rules: Sequence[Rule]) -> list[JsonObject]:
    return [rule.model_dump(by_alias=True, exclude_unset=True, exclude_none=True) for rule in rules]


def broken_flows(workspace_id: int, target: Target) -> list[str]:
    return [sentence for finder in break_finders for sentence in finder(workspace_id, target)]


def unknown_approvers(workspace_id: int, rules: Sequence[Rule]) -> list[str]:
    """Warnings. A rule that names nobody stops every call, so a slip of the pen costs no money."""
    named = [(rule, rule.approvers) for rule in rules if rule.approvers]
    groups = groups_of(workspace_id) if named else {}
    people = User.objects.filter(workspace_id=workspace_id, is_active=True)
    logins = (
        {login for pair in people.values_list("folded_name", "folded_email") for login in pair}
        if named
        else set()
    )
    return [
        f"The rule “{rule.name}” names the {noun} “{name}”, but there is none of that name."
        for rule, approvers in named
        for noun, names, known in (("group", approvers.groups, groups), ("person", approvers.users, logins))
        for name in names or ()
        if fold(name) not in known
    ]
