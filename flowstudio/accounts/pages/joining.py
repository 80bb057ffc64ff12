"""The two ways to an account of one's own: the first admin's link, and an invitation."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from flowstudio.accounts import invitations
from flowstudio.accounts.pages.fields import faults_shown_on, new_password_field, post_data, text_input
from flowstudio.accounts.pages.login import complete_login
from flowstudio.web.bodies import parse
from flowstudio.web.limits import MAX_NAME_LENGTH
from flowstudio.workspaces import first_admin
from flowstudio.workspaces.models import UNNAMED
from flowstudio.workspaces.preferences import known_zones
from flowstudio.workspaces.profiles import NewPerson


class SignUpForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        help_text="You log in with it, and it appears beside what you do.",
        max_length=MAX_NAME_LENGTH,
        widget=text_input("username", autofocus=True),
    )
    email = forms.EmailField(label="Email", required=False, widget=text_input("email", "email"))
    password = new_password_field()
    workspace = forms.CharField(
        label="Company or team", required=False, max_length=MAX_NAME_LENGTH, widget=text_input("organization")
    )
    timezone = forms.CharField(required=False, widget=forms.HiddenInput)  # filled in by the browser

    def clean_timezone(self) -> str:
        zone: str = self.cleaned_data["timezone"]
        return zone if zone in known_zones() else "UTC"


class InvitationForm(forms.Form):
    password = new_password_field(autofocus=True)


def set_up(request: HttpRequest, key: str) -> HttpResponse:
    first_admin.require_open(key)
    form = SignUpForm(post_data(request))
    if form.is_valid():
        given = {name: form.cleaned_data[name] for name in ("name", "email", "password")}
        workspace = form.cleaned_data["workspace"] or UNNAMED
        with faults_shown_on(form):
            admin = parse(NewPerson, {**given, "roles": ["admin"]})
            return complete_login(
                request, first_admin.sign_up(admin, workspace, form.cleaned_data["timezone"])
            )
    return render(request, "sign_up.html", {"form": form})


def accept_invitation(request: HttpRequest, key: str) -> HttpResponse:
    invitation, form = invitations.find_open(key), InvitationForm(post_data(request))
    if form.is_valid():
        with faults_shown_on(form):
            return complete_login(request, invitations.accept(key, form.cleaned_data["password"]))
    return render(request, "invitation.html", {"form": form, "invitation": invitation})
