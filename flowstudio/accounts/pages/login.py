from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.stages import LoginStageController
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.stages import AuthenticateStage
from cryptography.fernet import InvalidToken
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from flowstudio.accounts.adapters import audit_failed_login
from flowstudio.accounts.pages.fields import login_field, post_data, text_input
from flowstudio.web import content_policy
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User
from flowstudio.workspaces.signals import send_access_lost

_THROTTLED = "too_many_login_attempts"


class LoginForm(forms.Form):
    username = login_field()
    password = forms.CharField(strip=False, widget=text_input("current-password", "password"))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(post_data(request))
        self._request = request

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            self.person = get_adapter(self._request).authenticate(self._request, **self.cleaned_data)
            if self.person is None:
                raise forms.ValidationError("That name and password do not match. Try again, or reset it.")
        return self.cleaned_data


class CodeForm(AuthenticateForm):  # type: ignore[misc]
    code = forms.CharField(
        max_length=50, widget=text_input("one-time-code", autofocus=True, inputmode="numeric")
    )

    def clean_code(self) -> str:
        try:
            return str(super().clean_code())
        except InvalidToken:
            raise Problem(
                409, "The key for two-step logins has changed. Ask an admin to reset yours."
            ) from None


def complete_login(request: HttpRequest, person: User, destination: str | None = None) -> HttpResponse:
    """Logs in, by way of the page for a code if this person has a second factor."""
    if request.user.is_authenticated:
        logout(request)
    response: HttpResponse = perform_login(request, person, redirect_url=destination)
    return response


def log_in(request: HttpRequest) -> HttpResponse:
    form, destination = LoginForm(request), get_next_redirect_url(request)
    if form.is_valid():
        return complete_login(request, form.person, destination)
    context = {
        "form": form,
        "next": destination or "",
        "has_people": User.objects.exists,
        "provider": settings.SIGN_ON,
        "was_reset": "reset" in request.GET,
    }
    response = render(request, "login.html", context, status=_status(form))
    # A sign-on provider may redirect the form to any other host.
    response[content_policy.HEADER] = content_policy.policy(forms_leave=settings.SIGN_ON is not None)
    return response


def enter_code(request: HttpRequest) -> HttpResponse:
    stage = LoginStageController.enter(request, AuthenticateStage.key)
    if stage is None:
        return redirect(settings.LOGIN_URL)
    form = CodeForm(post_data(request), user=stage.login.user)
    if form.is_valid():
        form.save()
        response: HttpResponse = stage.exit()
        return response
    if form.has_error("code", "incorrect_code"):
        audit_failed_login(request, stage.login.user, "code")
    return render(request, "code.html", {"form": form}, status=_status(form))


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    person = request.user if request.user.is_authenticated else None
    logout(request)
    if isinstance(person, User):
        send_access_lost(person)
    return redirect(settings.LOGIN_URL)


def _status(form: forms.Form) -> int:
    return 429 if any(form.has_error(name, _THROTTLED) for name in form.errors) else 200
