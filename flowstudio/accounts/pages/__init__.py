"""The pages outside the app. Each is imported when it is first opened, which keeps start-up short."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache

from flowstudio.web.error_pages import refuse
from flowstudio.web.problems import Problem


def _page(name: str) -> Callable[..., HttpResponse]:
    @never_cache
    def view(request: HttpRequest, **parts: str) -> HttpResponse:
        try:
            response: HttpResponse = import_string(f"{__name__}.{name}")(request, **parts)
        except Problem as problem:
            return refuse(request, problem)
        return response

    return view


# allauth reverses the named routes, so those names are fixed.
urlpatterns = [
    path("login/", _page("login.log_in"), name="account_login"),
    path("code/", _page("login.enter_code"), name="mfa_authenticate"),
    path("logout/", _page("login.log_out")),
    path("setup/<str:key>/", _page("joining.set_up")),
    path("invitation/<str:key>/", _page("joining.accept_invitation")),
    path("reset/", _page("resetting.ask_for_link")),
    path("reset/<str:key>/", _page("resetting.choose_password")),
    path("sign-on/", _page("sign_on.redirect_to_provider")),
    path("sign-on/callback/", _page("sign_on.handle_callback")),
]
