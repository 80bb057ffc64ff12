"""Password reset links. None is stored: a key is signed over the password that it replaces."""

from datetime import timedelta
from uuid import UUID

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator, UserTokenForm
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.mail.outbox import link, queue
from flowstudio.web.problems import Problem
from flowstudio.workspaces.actions import change_person, lock_people
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import PersonChange

HOURS = timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT) // timedelta(hours=1)


class _TokenGenerator(EmailAwarePasswordResetTokenGenerator):  # type: ignore[misc]
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)} {user.login_epoch}"


class _TokenForm(UserTokenForm):  # type: ignore[misc]
    token_generator = _TokenGenerator()


@transaction.atomic
def issue_link(person: User, *, actor: User, by_mail: bool = True) -> tuple[str, UUID | None]:
    """The link, and the id of its mail if it was mailed."""
    if not person.is_active:
        raise Problem(409, f"{person.name} has been removed, so cannot log in. Bring them back first.")
    return _issue(person, actor, by_mail=by_mail)


@transaction.atomic
def mail_link(login: str) -> None:
    """Does nothing, and says nothing, for a name that nobody has."""
    person = User.objects.known_as(login).filter(is_active=True).exclude(email="").first()
    # A person who only uses sign-on gets no link: a password would outlive their account at the provider.
    if person and (person.has_usable_password() or not SocialAccount.objects.filter(user=person).exists()):
        _issue(person, None)


def user_of_token(key: str) -> User:
    who, _, signature = key.partition("-")
    form = _TokenForm({"uidb36": who, "key": signature})
    if not (who and form.is_valid() and form.reset_user.is_active):
        raise Problem(410, "This link has been used or has expired. Ask for a new one.")
    person: User = form.reset_user
    return person


@transaction.atomic
def reset_password(key: str, password: str) -> User:
    lock_people(user_of_token(key).workspace)
    person = user_of_token(key)
    return change_person(person, PersonChange(password=password), actor=person, via="reset link")


def _issue(person: User, actor: User | None, *, by_mail: bool = True) -> tuple[str, UUID | None]:
    url = link(f"/accounts/reset/{user_pk_to_url_str(person)}-{_TokenGenerator().make_token(person)}/")
    body = (
        f"{actor.shown_name if actor else 'Someone'} asked for a new Flowstudio password for {person.name}. "
        f"Choose it here:\n\n{url}\n\nThe link works once, for {HOURS} hours. "
        "If you do not want a new password, do nothing."
    )
    mail_id = queue(person.email, "Choose a new Flowstudio password", body) if by_mail else None
    record(
        person.workspace_id,
        "password.link-issued",
        person.name,
        actor=actor,
        details={"mailed": bool(mail_id)},
    )
    return url, mail_id
