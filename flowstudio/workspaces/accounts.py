"""The pages for logging in and out, and for the first admin's sign-up."""

from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from flowstudio.audit.actions import record
from flowstudio.language.faults import FaultsError
from flowstudio.web.bodies import parse
from flowstudio.web.error_pages import refuse
from flowstudio.web.limits import MAX_NAME_LENGTH
from flowstudio.web.problems import Problem
from flowstudio.workspaces import first_admin
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import NewPerson, refuse_weak_password


def _input(autocomplete: str, kind: str = "text", **attributes: Any) -> forms.Widget:
    widget = forms.PasswordInput if kind == "password" else forms.TextInput
    return widget({"autocomplete": autocomplete, "type": kind, **attributes})


class LoginForm(AuthenticationForm):
    username = forms.CharField(
        label="Name or email", widget=_input("username", autofocus=True, autocapitalize="none")
    )
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. Try again, or ask an admin to reset it.",
    }

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # Django would cut an email address off at the length of a name.
        del self.fields["username"].widget.attrs["maxlength"]


class Login(LoginView):
    form_class = LoginForm
    template_name = "login.html"
    extra_context = {"has_people": User.objects.exists}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        _log_in(self.request, form.get_user())
        return redirect(self.get_success_url())


class SignUpForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        help_text="You log in with it, and it appears beside what you do.",
        max_length=MAX_NAME_LENGTH,
        widget=_input("username", autofocus=True),
    )
    email = forms.EmailField(label="Email", required=False, widget=_input("email", "email"))
    password = forms.CharField(
        help_text="At least 8 characters.", strip=False, widget=_input("new-password", "password")
    )
    workspace = forms.CharField(
        label="Company or team", required=False, max_length=MAX_NAME_LENGTH, widget=_input("organization")
    )
    timezone = forms.CharField(required=False, widget=forms.HiddenInput)  # filled in by the browser

    def clean_timezone(self) -> str:
        zone: str = self.cleaned_data["timezone"]
        return zone if zone in available_timezones() else "UTC"

    def read_admin(self) -> NewPerson | None:
        """None if the form has errors, which it then shows."""
        if not self.is_valid():
            return None
        given = {key: self.cleaned_data[key] for key in ("name", "email", "password")}
        try:
            refuse_weak_password(given["password"])
            return parse(NewPerson, {**given, "roles": ["admin"]})
        except (Problem, FaultsError) as refusal:
            for fault in refusal.faults:
                self.add_error(fault.at.removeprefix("/"), fault.message)
            return None


@never_cache
def sign_up(request: HttpRequest, key: str) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None)
    try:
        first_admin.require_open(key)
        if admin := form.read_admin():
            workspace = form.cleaned_data["workspace"] or "My workspace"
            _log_in(request, first_admin.sign_up(admin, workspace, form.cleaned_data["timezone"]))
            return redirect("/")
    except Problem as problem:
        return refuse(request, problem)
    return render(request, "sign_up.html", {"form": form})


@transaction.atomic
def _log_in(request: HttpRequest, person: User) -> None:
    login(request, person)
    details = {"address": request.META.get("REMOTE_ADDR")}
    record(person.workspace_id, "login", person.name, actor=person, details=details)


urlpatterns = [
    path("login/", Login.as_view()),
    path("logout/", LogoutView.as_view(http_method_names=["post"])),
    path("setup/<str:key>/", sign_up),
]
