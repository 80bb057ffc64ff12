"""Codes from an authenticator app (TOTP), and the recovery codes that stand in for it."""

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core import signing
from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.web.bodies import Reply
from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import end_logins, lock_people, refusal
from flowstudio.workspaces.models import User

_SETUP_SECONDS = 30 * 60


class TotpSetup(Reply):
    secret: str
    qr_code: str  # SVG
    ticket: str


def is_on(person: User) -> bool:
    return bool(Authenticator.objects.filter(user=person, type=Authenticator.Type.TOTP).exists())


def recovery_codes_left(person: User) -> int:
    kept = Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(RecoveryCodes(kept).get_unused_codes()) if kept else 0


def begin(person: User) -> TotpSetup:
    """Stores nothing. The signed ticket proves later that the password was entered for this secret."""
    adapter, secret = get_adapter(), generate_totp_secret()
    qr_code = adapter.build_totp_svg(adapter.build_totp_url(person, secret))
    return TotpSetup(secret=secret, qr_code=qr_code, ticket=_signer(person).sign(secret))


@transaction.atomic
def turn_on(person: User, ticket: str, code: str) -> list[str]:
    try:
        secret = _signer(person).unsign(ticket, max_age=_SETUP_SECONDS)
    except signing.BadSignature:
        raise Problem(422, "This set-up took too long. Start it again.") from None
    lock_people(person.workspace)
    if is_on(person):
        raise Problem(409, "Two-step login is on already. Turn it off first to move it to another app.")
    if not TOTP.activate(person, secret).validate_code(code):
        raise refusal(
            422, "code", "That is not the code that the app shows now. Is your phone's clock right?"
        )
    codes = _new_recovery_codes(person)
    record(person.workspace_id, "totp.enabled", person.name, actor=person)
    return codes


@transaction.atomic
def renew_recovery_codes(person: User) -> list[str]:
    lock_people(person.workspace)
    if not is_on(person):
        raise Problem(409, "Two-step login is off, so there are no recovery codes.")
    codes = _new_recovery_codes(person)
    record(person.workspace_id, "totp.codes-renewed", person.name, actor=person)
    return codes


@transaction.atomic
def turn_off(person: User, *, actor: User) -> None:
    lock_people(person.workspace)
    if not Authenticator.objects.filter(user=person).delete()[0]:
        raise Problem(409, f"Two-step login is not on for {person.name}.")
    if actor != person:
        end_logins(person)  # the lost phone may well be logged in
    record(person.workspace_id, "totp.disabled", person.name, actor=actor)


def _new_recovery_codes(person: User) -> list[str]:
    Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).delete()
    return list(RecoveryCodes.activate(person).get_unused_codes())


def _signer(person: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"totp {person.id} {person.get_session_auth_hash()}")
