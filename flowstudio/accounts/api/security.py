"""Passwords and second factors: one's own, and an admin's help with anyone's."""

from uuid import UUID

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from rest_framework.request import Request

from flowstudio.accounts import second_factor, sign_on
from flowstudio.accounts.api.deliveries import LinkQuery
from flowstudio.web.bodies import Body, Name, Reply, Text
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.api.people import change_keeping_login, managed_person
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import Password, PersonChange


class PasswordChange(Body):
    current: Password
    new: Password


class PasswordProof(Body):
    password: Password


class TotpActivation(Body):
    ticket: Text
    code: Name


class Security(Reply):
    has_password: bool
    has_totp: bool
    has_sign_on: bool


class OwnSecurity(Security):
    recovery_codes_left: int


class RecoveryCodes(Reply):
    codes: list[str]


class ResetLink(Reply):
    link: str | None  # null if it was mailed
    mail_id: UUID | None


@endpoint("POST", "me/password/", 204)
def change_password(request: Request, actor: User, body: PasswordChange) -> None:
    _confirm_password(request, actor, body.current)
    change_keeping_login(request, actor, PersonChange(password=body.new), actor=actor)


@endpoint("GET", "me/security/")
def get_own_security(actor: User) -> OwnSecurity:
    left = second_factor.recovery_codes_left(actor)
    return OwnSecurity(**dict(_security(actor)), recovery_codes_left=left)


@endpoint("POST", "me/totp/setup/")
def set_up_totp(request: Request, actor: User, body: PasswordProof) -> second_factor.TotpSetup:
    _confirm_password(request, actor, body.password)
    return second_factor.begin(actor)


@endpoint("POST", "me/totp/activate/")
def activate_totp(actor: User, body: TotpActivation) -> RecoveryCodes:
    return RecoveryCodes(codes=second_factor.turn_on(actor, body.ticket, body.code))


@endpoint("POST", "me/totp/deactivate/", 204)
def deactivate_totp(request: Request, actor: User, body: PasswordProof) -> None:
    _confirm_password(request, actor, body.password)
    second_factor.turn_off(actor, actor=actor)


@endpoint("POST", "me/totp/recovery-codes/")
def renew_recovery_codes(request: Request, actor: User, body: PasswordProof) -> RecoveryCodes:
    """New codes, in place of all earlier ones."""
    _confirm_password(request, actor, body.password)
    return RecoveryCodes(codes=second_factor.renew_recovery_codes(actor))


@endpoint("GET", "people/<str:name>/security/")
def get_security(actor: User, name: str) -> Security:
    return _security(managed_person(actor, name))


@endpoint("POST", "people/<str:name>/reset-link/", 201)
def issue_reset_link(actor: User, name: str, query: LinkQuery) -> ResetLink:
    from flowstudio.accounts.resets import issue_link  # it loads all of allauth's forms

    url, mail_id = issue_link(managed_person(actor, name), actor=actor, by_mail=query.mail)
    return ResetLink(link=None if mail_id else url, mail_id=mail_id)


@endpoint("DELETE", "people/<str:name>/totp/", 204)
def reset_totp(actor: User, name: str) -> None:
    """For someone who has lost both phone and recovery codes. It also ends their logins."""
    second_factor.turn_off(managed_person(actor, name), actor=actor)


def _confirm_password(request: Request, person: User, password: str) -> None:
    """Counted with failed logins, so that a browser left open is no place to guess."""
    try:
        authenticated = get_adapter().authenticate(request._request, username=person.name, password=password)
    except ValidationError as error:
        raise Problem(429, error.messages[0]) from None
    if authenticated != person:
        raise Problem(422, "That is not your current password.")


def _security(person: User) -> Security:
    return Security(
        has_password=person.has_usable_password(),
        has_totp=second_factor.is_on(person),
        has_sign_on=sign_on.is_linked(person),
    )
