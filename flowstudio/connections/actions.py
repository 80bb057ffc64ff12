from django.db import transaction
from django.utils.timezone import now

from flowstudio.audit.actions import record
from flowstudio.connections import rule_book, validation, vault
from flowstudio.connections.admin_calls import read_tools, run_for_admin
from flowstudio.connections.kinds import KINDS, OpenConnection
from flowstudio.connections.models import Connection, Toolset
from flowstudio.connections.opening import find, open_row, opened_with
from flowstudio.connections.shapes import ConnectionChange, NewConnection
from flowstudio.language.failures import StepError
from flowstudio.language.rules import Rule
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User, Workspace


def add_connection(new: NewConnection, description: bytes | None, *, actor: User) -> Connection:
    _require_free(actor.workspace_id, new.name)
    kind = validation.kind_named(new.kind)
    settings, secrets = validation.validate(kind, new.settings or {}, new.secrets or {})
    row = Connection(workspace_id=actor.workspace_id, name=new.name, kind=new.kind, settings=settings)
    if new.limits:
        row.flows, row.agents = new.limits.flows, new.limits.agents
    row.rules = _stored_rules(row, new.rules or [])
    toolset = read_tools(opened_with(row, secrets, {}, stored=False), description)
    if toolset is None and kind.takes_description:
        raise Problem(422, "Paste or upload the service's description, or give its address.")
    with transaction.atomic():
        vault.lock_key(row.workspace_id)
        _require_free(row.workspace_id, row.name)
        row.sealed_secrets = vault.seal(secrets)
        tools = _replace_tools(row, toolset)
        row.save(force_insert=True)
        if row.rules:
            rule_book.renew_stamp(row.workspace_id)
        limited = {"flows": row.flows, "agents": row.agents}
        _record(row, "connection.added", actor, settings=settings, secrets=list(secrets), **limited, **tools)
        if row.rules:
            _record(row, "connection.rules-changed", actor, before=[], after=row.rules)
    return row


def _stored_rules(row: Connection, rules: list[Rule]) -> list[JsonObject]:
    if rules and not KINDS[row.kind].takes_rules:
        raise Problem(422, "No call through this kind of connection changes anything, so it takes no rules.")
    return rule_book.as_stored(rules)


def _require_free(workspace_id: int, name: str) -> None:
    if find(workspace_id, name):
        raise Problem(409, f"There is already a connection “{name}”.")


def change_connection(
    row: Connection, change: ConnectionChange, description: bytes | None, *, actor: User
) -> Connection:
    """New settings replace the old ones. Each new secret replaces the kept one; null removes it."""
    kind = validation.kind_named(row.kind)
    given = change.secrets or {}
    stored = validation.stored_secrets(row)
    before = row.settings
    wanted = before if change.settings is None else change.settings
    row.settings, merged = validation.validate(kind, wanted, stored | given)
    if moved := validation.changes_destination(kind, before, row.settings):
        validation.require_entered_again(stored, given)
    rules = row.rules if change.rules is None else _stored_rules(row, change.rules)
    toolset = None
    if row.settings != before or description is not None:
        trial = opened_with(row, merged, {}, stored=False) if moved or given else opened(row)
        toolset = read_tools(trial, description)
    with transaction.atomic():
        fresh = _lock_unchanged(row)
        details = _replace_tools(fresh, toolset)
        if row.settings != before:
            fresh.settings, details["settings"] = row.settings, row.settings
        if given:
            fresh.sealed_secrets, details["secrets"] = vault.seal(merged), list(given)
        if moved or not _is_readable(fresh.sealed_grant):
            fresh.sealed_grant, fresh.renewing_until = "", 0
        if (limits := change.limits) and (limits.flows, limits.agents) != (fresh.flows, fresh.agents):
            fresh.flows, fresh.agents = limits.flows, limits.agents
            details |= limits.model_dump()
        old_rules, fresh.rules = fresh.rules, rules
        if details or rules != old_rules:
            fresh.revision, fresh.updated_at = fresh.revision + 1, now()
            fresh.save()
            if rules or old_rules:
                rule_book.renew_stamp(fresh.workspace_id)
        if rules != old_rules:
            _record(fresh, "connection.rules-changed", actor, before=old_rules, after=rules)
        if details:
            rotated = list(details) == ["secrets"]
            _record(fresh, "connection.rotated" if rotated else "connection.changed", actor, **details)
    return fresh


def refresh_tools(row: Connection, *, actor: User) -> Connection:
    toolset = read_tools(opened(row), None)
    if toolset is None:
        raise Problem(409, "This connection has nowhere to read tools from as it stands.")
    with transaction.atomic():
        fresh = _lock_unchanged(row)
        tools = _replace_tools(fresh, toolset)
        fresh.save(update_fields=["toolset"])
        _record(fresh, "connection.refreshed", actor, **tools)
    return fresh


def delete_connection(row: Connection, *, actor: User) -> None:
    with transaction.atomic():
        fresh = _lock_unchanged(row)
        Toolset.objects.filter(connection=fresh).only("id").delete()
        fresh.delete()
        if row.rules:
            rule_book.renew_stamp(row.workspace_id)
            _record(row, "connection.rules-changed", actor, before=row.rules, after=[])
        _record(row, "connection.deleted", actor)


def check_connection(row: Connection) -> tuple[bool, str]:
    try:
        opened = open_row(row)
        return True, run_for_admin(KINDS[row.kind].test(opened), opened)
    except StepError as error:
        return False, error.message


def store_sign_in(row: Connection, grant: JsonObject, *, actor: User) -> Connection:
    with transaction.atomic():
        fresh = _lock_unchanged(row)
        fresh.sealed_grant, fresh.renewing_until = vault.seal(grant), 0
        fresh.save(update_fields=["sealed_grant", "renewing_until"])
        _record(fresh, "connection.signed-in", actor)
    return fresh


def rotate_key() -> tuple[int, list[str]]:
    """How many connections were sealed anew, and the names of those that no key opens."""
    vault.add_key()
    count, lost = 0, []
    for workspace_id in Workspace.objects.values_list("id", flat=True):
        with transaction.atomic():
            vault.lock_key(workspace_id)
            rows = list(Connection.objects.filter(workspace_id=workspace_id))
            for row in rows:
                if not (_is_readable(row.sealed_secrets) and _is_readable(row.sealed_grant)):
                    lost.append(row.name)
                    continue
                row.sealed_secrets = vault.seal(vault.unseal(row.sealed_secrets))
                row.sealed_grant = row.sealed_grant and vault.seal(vault.unseal(row.sealed_grant))
                row.save(update_fields=["sealed_secrets", "sealed_grant"])
                count += 1
            lost += [name for reseal in vault.resealers for name in reseal(workspace_id)]
            if rows:
                record(workspace_id, "connection.key-rotated", "connections", actor=None)
    if not lost:  # an old key may be all that a restored row needs
        vault.drop_old_keys()
    return count, lost


def _is_readable(sealed: str) -> bool:
    try:
        vault.unseal(sealed)
    except vault.WrongKeyError:
        return False
    return True


def opened(row: Connection) -> OpenConnection:
    try:
        return open_row(row)
    except StepError as error:
        raise Problem(409, error.message) from None


def _lock_unchanged(row: Connection) -> Connection:
    """What was checked against `row` holds only if nobody has changed it since."""
    vault.lock_key(row.workspace_id)
    fresh = Connection.objects.select_for_update().filter(id=row.id, revision=row.revision).first()
    if fresh is None:
        raise Problem(409, "Someone else changed this connection just now. Look at it, and try again.")
    return fresh


def _replace_tools(row: Connection, toolset: Toolset | None) -> JsonObject:
    if toolset is None:
        return {}
    if row.toolset_id:
        Toolset.objects.filter(id=row.toolset_id).only("id").delete()
    toolset.save(force_insert=True)
    row.toolset = toolset
    return {"tools": len(toolset.declarations)}


def _record(row: Connection, action: str, actor: User, **details: Json) -> None:
    record(row.workspace_id, action, row.name, actor=actor, details={"kind": row.kind, **details})
