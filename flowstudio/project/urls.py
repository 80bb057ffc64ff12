from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from flowstudio.project import pages

api: list[URLPattern | URLResolver] = [
    path("", include("flowstudio.workspaces.api")),
    path("", include("flowstudio.audit.api")),
    path("", include("flowstudio.files.api")),
    path("", include("flowstudio.connections.api")),
    path("", include("flowstudio.flows.api")),
    path("", include("flowstudio.runs.api")),
    path("", include("flowstudio.runs.replay_api")),
    path("", include("flowstudio.checkpoints.api")),
    path("schema/", SpectacularJSONAPIView.as_view()),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("accounts/", include("flowstudio.workspaces.accounts")),
    path("healthz", pages.health),
    re_path(r"^(?:(?:flows|runs|inbox|audit|people|connections|account)/(?:[^/]+/)*)?$", pages.app),
]

handler400 = "flowstudio.web.error_pages.bad_request"
handler404 = "flowstudio.web.error_pages.not_found"
handler500 = "flowstudio.web.error_pages.server_error"
