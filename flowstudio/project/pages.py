import secrets

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from flowstudio.checkpoints.guest_access import open_link
from flowstudio.project.assets import editor_entry
from flowstudio.web import content_policy
from flowstudio.web.error_pages import refuse
from flowstudio.web.problems import Problem


@require_safe
@never_cache
@login_required
@ensure_csrf_cookie
def app(request: HttpRequest) -> HttpResponse:
    return _front_end(request)


@require_safe
@never_cache
def public_form(request: HttpRequest, secret: str) -> HttpResponse:
    response = _front_end(request)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_safe
@never_cache
def guest_card(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        open_link(request, secret)
    except Problem as problem:
        return render(request, "guest_refusal.html", {"problem": problem}, status=problem.status)
    return public_form(request, secret)


def _front_end(request: HttpRequest) -> HttpResponse:
    entry = editor_entry(request.path)
    if entry is None:
        return refuse(request, Problem(503, "The editor has not been built. Start Flowstudio with run.py."))
    nonce = secrets.token_urlsafe()
    response = render(request, "app.html", {"entry": entry, "style_nonce": nonce})
    response[content_policy.HEADER] = content_policy.policy(style_nonce=nonce)
    return response
