"""Writes audit records."""

import time
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.transaction import TransactionManagementError

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.database import sql, writes
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import User

_TAKE_SEQ = (
    "INSERT INTO audit_audithead (workspace_id, seq, seal) VALUES (%s, %s, %s) "
    "ON CONFLICT (workspace_id) DO UPDATE SET seq = audit_audithead.seq + excluded.seq RETURNING seq, seal"
)
_SEAL = "UPDATE audit_audithead SET seal = %s WHERE workspace_id = %s"


class NewRecord(NamedTuple):
    action: str
    actor: User | str | None
    details: JsonObject
    target: str
    flow_id: str | None
    run_id: UUID | str | None


def record(
    workspace_id: int,
    action: str,
    target: str,
    *,
    actor: User | str | None,
    flow_id: str | None = None,
    run_id: UUID | str | None = None,
    details: JsonObject | None = None,
) -> AuditRecord:
    """Call it last in the action's transaction: on PostgreSQL it locks the chain until the commit."""
    return record_all(workspace_id, [NewRecord(action, actor, details or {}, target, flow_id, run_id)])[0]


def record_all(workspace_id: int, new_records: list[NewRecord]) -> list[AuditRecord]:
    if not connection.in_atomic_block:
        raise TransactionManagementError("An audit record belongs in the transaction of its action.")
    ((last, seal),) = sql.fetch(_TAKE_SEQ, workspace_id, len(new_records), chain.START)
    first = last - len(new_records) + 1
    rows = [_new_row(workspace_id, seq, new) for seq, new in enumerate(new_records, first)]
    for row in rows:
        row.hash = row.hash_after(seal)
        seal = chain.seal(row.hash)
    writes.insert(*rows)
    sql.execute(_SEAL, (seal, workspace_id))
    return rows


def _new_row(workspace_id: int, seq: int, new: NewRecord) -> AuditRecord:
    salt, payload = chain.new_salt(), codec.dumps(new.details)
    return AuditRecord(
        workspace_id=workspace_id,
        seq=seq,
        at=time.time_ns() // 1_000_000,
        actor=new.actor.name if isinstance(new.actor, User) else new.actor,
        action=new.action,
        target=new.target.replace("\0", "\N{REPLACEMENT CHARACTER}"),
        flow_id=new.flow_id,
        run_id=None if new.run_id is None else str(new.run_id),
        details=payload,
        salt=salt,
        digest=chain.digest(salt, payload),
    )
