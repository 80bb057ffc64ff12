"""Writes audit records. In plain SQL, because every run adds two and the ORM would triple their cost."""

import time
from uuid import UUID

from django.db import connection
from django.db.transaction import TransactionManagementError

from flowstudio.audit import chain
from flowstudio.audit.models import AuditRecord
from flowstudio.language import codec
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import User

_COLUMNS = [field.attname for field in AuditRecord._meta.fields if not field.primary_key]
_INSERT = (
    f"INSERT INTO audit_auditrecord ({', '.join(_COLUMNS)}) VALUES ({', '.join(['%s'] * len(_COLUMNS))})"
)
_TAKE_SEQ = (
    "INSERT INTO audit_audithead (workspace_id, seq, seal) VALUES (%s, 1, %s) "
    "ON CONFLICT (workspace_id) DO UPDATE SET seq = audit_audithead.seq + 1 RETURNING seq, seal"
)
_SEAL = "UPDATE audit_audithead SET seal = %s WHERE workspace_id = %s"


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
    if not connection.in_atomic_block:
        raise TransactionManagementError("An audit record belongs in the transaction of its action.")
    salt, payload = chain.new_salt(), codec.dumps(details or {})
    with connection.cursor() as cursor:
        cursor.execute(_TAKE_SEQ, [workspace_id, chain.START])
        seq, seal = cursor.fetchone()
        entry = AuditRecord(
            workspace_id=workspace_id,
            seq=seq,
            at=time.time_ns() // 1_000_000,
            actor=actor.name if isinstance(actor, User) else actor,
            action=action,
            target=target.replace("\0", "\N{REPLACEMENT CHARACTER}"),
            flow_id=flow_id,
            run_id=None if run_id is None else str(run_id),
            details=payload,
            salt=salt,
            digest=chain.digest(salt, payload),
        )
        entry.hash = entry.hash_after(seal)
        cursor.execute(_INSERT, [getattr(entry, column) for column in _COLUMNS])
        cursor.execute(_SEAL, [chain.seal(entry.hash), workspace_id])
    return entry
