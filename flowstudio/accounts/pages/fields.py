"""The fields that these pages share."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, QueryDict

from flowstudio.workspaces.profiles import MAX_PASSWORD_LENGTH


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def text_input(autocomplete: str, kind: str = "text", **attributes: Any) -> forms.Widget:
    widget = forms.PasswordInput if kind == "password" else forms.TextInput
    return widget({"autocomplete": autocomplete, "type": kind, **attributes})


def login_field() -> forms.CharField:
    widget = text_input("username", autofocus=True, autocapitalize="none")
    return forms.CharField(label="Name or email", max_length=254, widget=widget)


def new_password_field(label: str = "Password", **attributes: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="At least 8 characters.",
        strip=False,
        max_length=MAX_PASSWORD_LENGTH,
        validators=[validate_password],
        widget=text_input("new-password", "password", **attributes),
    )
