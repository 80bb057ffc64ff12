"""API tokens. Only a hash is stored, so a copy of the database lets nobody in."""

import hashlib
import secrets
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.timezone import now

from flowstudio.audit.actions import record
from flowstudio.database.prepared import prepared
from flowstudio.language.values import JsonObject
from flowstudio.web.rates import recognise
from flowstudio.workspaces.models import Token, User
from flowstudio.workspaces.signals import send_access_lost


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
        send_access_lost(holder)
        record(holder.workspace_id, "token.revoked", holder.name, actor=actor, details=_details(token))


def user_of_token(secret: str) -> User | None:
    for holder in _holder(digest_of(secret), now()):
        recognise(secret)
        return holder
    return None


def valid_tokens(moment: datetime) -> QuerySet[Token]:
    return Token.objects.filter(Q(expires_at=None) | Q(expires_at__gt=moment), user__is_active=True)


@prepared
def _holder(digest: str, moment: datetime) -> QuerySet[User]:
    token = valid_tokens(moment).filter(digest=digest)
    return User.objects.filter(id__in=token.values("user")).select_related("workspace")


def digest_of(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _details(token: Token) -> JsonObject:
    expiry = {"expiresAt": token.expires_at.isoformat()} if token.expires_at else {}
    return {"id": str(token.id), "name": token.name, **expiry}
