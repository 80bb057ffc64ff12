from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from flowstudio.accounts import resets
from flowstudio.accounts.adapters import attempts_key
from flowstudio.accounts.pages.fields import faults_shown_on, login_field, new_password_field, post_data
from flowstudio.mail.outbox import is_set_up
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import fold


class AskForm(forms.Form):
    username = login_field()


class ChooseForm(forms.Form):
    password = new_password_field("New password", autofocus=True)


def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = AskForm(post_data(request))
    asked = is_set_up() and form.is_valid()
    if asked:
        login = form.cleaned_data["username"]
        if not ratelimit.consume(request, action="reset_password", key=fold(login)):
            raise Problem(
                429, "Several links have just been asked for. Look in your mail, or try again later."
            )
        resets.mail_link(login)
    context = {"form": form, "asked": asked, "has_mail": is_set_up(), "hours": resets.HOURS}
    return render(request, "reset_ask.html", context)


def choose_password(request: HttpRequest, key: str) -> HttpResponse:
    """It logs nobody in, so a link is no way round a second factor."""
    person, form = resets.user_of_token(key), ChooseForm(post_data(request))
    if form.is_valid():
        with faults_shown_on(form):
            resets.reset_password(key, form.cleaned_data["password"])
            ratelimit.clear(request, action="login_failed", key=attempts_key(person.name))
            return redirect(f"{settings.LOGIN_URL}?reset")
    return render(request, "reset_choose.html", {"form": form, "person": person})
