"""The fields that these pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from flowstudio.web.problems import Problem
from flowstudio.workspaces.profiles import MAX_PASSWORD_LENGTH


def post_data(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def faults_shown_on(form: forms.Form) -> Iterator[None]:
    """Puts a refusal of what was typed beside its fields, for the page to be drawn again."""
    try:
        yield
    except Problem as refusal:
        if refusal.status != 422:
            raise
        for fault in refusal.faults:
            form.add_error(fault.at.removeprefix("/"), fault.message)


def text_input(autocomplete: str, kind: str = "text", **attributes: Any) -> forms.Widget:
    widget = forms.PasswordInput if kind == "password" else forms.TextInput
    return widget({"autocomplete": autocomplete, "type": kind, **attributes})


def login_field() -> forms.CharField:
    widget = text_input("username", autofocus=True, autocapitalize="none")
    return forms.CharField(label="Name or email", max_length=254, widget=widget)


def new_password_field(label: str = "Password", **attributes: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="At least 8 characters. Not a common password, only digits, or much like your name.",
        strip=False,
        max_length=MAX_PASSWORD_LENGTH,
        widget=text_input("new-password", "password", **attributes),
    )
