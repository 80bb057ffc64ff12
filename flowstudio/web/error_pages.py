"""Errors outside any API view: a problem document under /api/, and a page elsewhere."""

import sys

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.urls import is_valid_path

from flowstudio.database.outages import outage_behind
from flowstudio.web.problems import NOT_FOUND, Problem


def refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem.response()
    return HttpResponse(render_to_string("error.html", {"problem": problem}), status=problem.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Problem(400, "The request is malformed, or has too many parts."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.endswith("/") and is_valid_path(f"{request.path_info}/"):
        if request.method in ("GET", "HEAD"):
            return HttpResponseRedirect(request.get_full_path(force_append_slash=True))
        return refuse(request, Problem(404, "This address needs a slash at its end."))
    return refuse(request, Problem(404, NOT_FOUND))


def server_error(request: HttpRequest) -> HttpResponse:
    if detail := outage_behind(sys.exception()):
        return refuse(request, Problem(503, detail))
    return refuse(
        request, Problem(500, "Something went wrong in Flowstudio. The server's log has the cause.")
    )


def forged(reason: str) -> Problem:
    detail = f"This did not seem to come from a Flowstudio page. Reload the page and try again. ({reason})"
    return Problem(403, detail)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, forged(reason))
