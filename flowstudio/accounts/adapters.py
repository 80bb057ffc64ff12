"""Fits django-allauth to our people, our audit log and our keys."""

import base64
import hashlib
from typing import TYPE_CHECKING, Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from flowstudio.audit.actions import record
from flowstudio.workspaces.models import User, fold

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def attempts_key(login: str) -> str:
    """One count for an account, however it is spelt and whatever Host the request names."""
    person = User.objects.known_as(login).first()
    return f"person {person.id}" if person else f"nobody {fold(login)}"


def audit_failed_login(request: HttpRequest, person: User, wrong: str) -> None:
    details = {"address": request.META.get("REMOTE_ADDR"), "wrong": wrong}
    with transaction.atomic():
        record(person.workspace_id, "login.failed", person.name, actor=None, details=details)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "too_many_login_attempts": "There have been too many wrong tries. Wait five minutes, then try again.",
    }

    def get_login_stages(self) -> list[str]:
        return ["allauth.mfa.stages.AuthenticateStage"]

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_safe_url(self, url: str) -> bool:
        """Only our own paths. allauth would take any host that ALLOWED_HOSTS does, by default all."""
        return url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)

    @transaction.atomic
    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        details = {"address": request.META.get("REMOTE_ADDR")}
        record(user.workspace_id, "login", user.name, actor=user, details=details)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        # An unknown name is not recorded: it belongs to no workspace, and is often a misplaced password.
        if person := User.objects.known_as(credentials["username"]).first():
            audit_failed_login(request, person, "password" if person.is_active else "account")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        return attempts_key(credentials["username"])


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultMFAAdapter.error_messages,
        "incorrect_code": "That code is wrong, or has been used. Try the next one that your app shows.",
    }

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return _cipher().decrypt(encrypted_text).decode()


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(settings.TOTP_KEY.encode()).digest()))
