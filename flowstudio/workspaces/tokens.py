"""API tokens. Only a hash is stored, so a copy of the database lets nobody in."""

import hashlib
import secrets
from datetime import datetime

from django.db import connection, transaction
from django.utils.timezone import now

from flowstudio.audit.actions import record
from flowstudio.language.values import JsonObject
from flowstudio.workspaces.models import Token, User, Workspace
from flowstudio.workspaces.signals import announce_lost_access

_WORKSPACE = [field.attname for field in Workspace._meta.fields if not field.primary_key]
_HOLDER = f"""
    SELECT u.*, {", ".join(f"w.{key} AS w_{key}" for key in _WORKSPACE)}
    FROM workspaces_token t
    JOIN workspaces_user u ON u.id = t.user_id
    JOIN workspaces_workspace w ON w.id = u.workspace_id
    WHERE t.digest = %s AND u.is_active AND (t.expires_at IS NULL OR t.expires_at > %s)
"""


@transaction.atomic
def create_token(
    holder: User, name: str, expires_at: datetime | None = None, *, actor: User | None
) -> tuple[Token, str]:
    secret = f"fs_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=holder, name=name, digest=digest_of(secret), expires_at=expires_at)
    record(holder.workspace_id, "token.created", holder.name, actor=actor, details=_details(token))
    return token, secret


@transaction.atomic
def revoke_token(token: Token, *, actor: User | None) -> None:
    if Token.objects.filter(id=token.id).delete()[0]:
        holder = token.user
        announce_lost_access(holder)
        record(holder.workspace_id, "token.revoked", holder.name, actor=actor, details=_details(token))


def holder_of(secret: str) -> User | None:
    """In plain SQL: this runs on every call, and the ORM takes far longer to build it than to run it."""
    moment = connection.ops.adapt_datetimefield_value(now())
    for holder in User.objects.raw(_HOLDER, [digest_of(secret), moment]):
        columns = [holder.workspace_id, *(getattr(holder, f"w_{key}") for key in _WORKSPACE)]
        holder.workspace = Workspace.from_db("default", ["id", *_WORKSPACE], columns)
        return holder
    return None


def digest_of(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _details(token: Token) -> JsonObject:
    expiry = {"expiresAt": token.expires_at.isoformat()} if token.expires_at else {}
    return {"id": str(token.id), "name": token.name, **expiry}
