"""API tokens. Only a hash is stored, so a copy of the database lets nobody in."""

import hashlib
import secrets

from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.workspaces.models import Token, User, Workspace

_WORKSPACE = [field.attname for field in Workspace._meta.fields if not field.primary_key]
_HOLDER = f"""
    SELECT u.*, {", ".join(f"w.{key} AS w_{key}" for key in _WORKSPACE)}
    FROM workspaces_token t
    JOIN workspaces_user u ON u.id = t.user_id
    JOIN workspaces_workspace w ON w.id = u.workspace_id
    WHERE t.digest = %s AND u.is_active
"""


@transaction.atomic
def create_token(holder: User, name: str, *, actor: User | None) -> tuple[Token, str]:
    secret = f"fs_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=holder, name=name, digest=_digest(secret))
    record(holder.workspace_id, "token.created", holder.name, actor=actor, details=_details(token))
    return token, secret


@transaction.atomic
def revoke_token(token: Token, *, actor: User) -> None:
    if Token.objects.filter(id=token.id).delete()[0]:
        record(actor.workspace_id, "token.revoked", token.user.name, actor=actor, details=_details(token))


def holder_of(secret: str) -> User | None:
    """In plain SQL: this runs on every call, and the ORM takes far longer to build it than to run it."""
    for holder in User.objects.raw(_HOLDER, [_digest(secret)]):
        columns = [holder.workspace_id, *(getattr(holder, f"w_{key}") for key in _WORKSPACE)]
        holder.workspace = Workspace.from_db("default", ["id", *_WORKSPACE], columns)
        return holder
    return None


def _digest(secret: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _details(token: Token) -> dict[str, str]:
    return {"id": str(token.id), "name": token.name}
