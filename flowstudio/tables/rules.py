"""A table's approval rules. Only an admin sets them."""

from collections.abc import Iterator

from flowstudio.audit.actions import record
from flowstudio.connections import rule_book
from flowstudio.connections.rule_book import Ruled
from flowstudio.language.rules import Rule, Target
from flowstudio.tables import access
from flowstudio.tables.models import Table
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


def target_of(table: Table) -> Target:
    return Target("table", table.definition.id)


def ruled_tables(workspace_id: int) -> Iterator[Ruled]:
    for table in access.tables_of(workspace_id).order_by("key").only("text", "rules"):
        yield Ruled(target_of(table), table.definition.name, table.rules)


def require_admin(actor: User, what: str) -> None:
    if not may(actor, Permission.MANAGE_CONNECTIONS):
        raise Problem(403, f"Only an admin may {what}.")


def store_rules(table: Table, rules: list[Rule] | None, *, actor: User) -> None:
    """In the transaction that changes the table, before any other audit record. None keeps them."""
    before = table.rules
    if rules is not None:
        require_admin(actor, "set a table's approval rules")
        table.rules = rule_book.as_stored(rules)
    if before or table.rules:  # their messages hold the table's name, which may be changing
        rule_book.renew_stamp(table.workspace_id)
    if table.rules != before:
        table.save(update_fields=["rules"])
        details = {"table": table.definition.name, "before": before, "after": table.rules}
        record(table.workspace_id, "table.rules-changed", table.definition.id, actor=actor, details=details)
