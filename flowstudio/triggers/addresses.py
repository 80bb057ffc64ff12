"""A trigger's secrets. An address is found by its digest, so the database alone gives none away."""

import secrets
from hashlib import sha256

from flowstudio.connections import vault
from flowstudio.triggers.models import TITLES, Kind, Trigger
from flowstudio.web.problems import NOT_FOUND, Problem

HOOKS = "/api/v1/hooks/"
FORMS = "/forms/"


def assign_address(trigger: Trigger) -> None:
    secret = secrets.token_urlsafe(24)
    trigger.address_digest, trigger.sealed_address = _digest(secret), seal(secret)


def path_of(trigger: Trigger) -> str | None:
    secret = unseal(trigger.sealed_address)
    return secret and f"{HOOKS if trigger.kind == 'webhook' else FORMS}{secret}/"


def find_by_address(kind: Kind, secret: str) -> Trigger:
    triggers = Trigger.objects.select_related("flow", "set_up_by__workspace")
    try:
        return triggers.get(kind=kind, address_digest=_digest(secret))
    except Trigger.DoesNotExist:
        raise Problem(404, NOT_FOUND) from None


def seal(secret: str | None) -> str:
    return vault.seal({"secret": secret}) if secret else ""


def unseal(sealed: str) -> str | None:
    """None too if the key has been lost."""
    try:
        return vault.unseal(sealed).get("secret")
    except vault.WrongKeyError:
        return None


def reseal(workspace_id: int) -> list[str]:
    lost = []
    for trigger in Trigger.objects.filter(flow__workspace_id=workspace_id).exclude(kind="schedule"):
        columns = [name for name in ("sealed_address", "sealed_signing_secret") if getattr(trigger, name)]
        opened = {name: unseal(getattr(trigger, name)) for name in columns}
        if all(opened.values()):
            Trigger.objects.filter(id=trigger.id).update(**{name: seal(opened[name]) for name in columns})
        else:
            lost.append(f"the {TITLES[trigger.kind].lower()} of {trigger.flow.key}")
    return lost


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
