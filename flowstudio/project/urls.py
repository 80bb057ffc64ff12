from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from flowstudio.project import pages, probes

api: list[URLPattern | URLResolver] = [
    # The busiest first: routes are tried in turn.
    path("", include("flowstudio.runs.api")),
    path("", include("flowstudio.checkpoints.api")),
    path("", include("flowstudio.workspaces.api")),
    path("", include("flowstudio.accounts.api")),
    path("", include("flowstudio.oversight.audit_api")),
    path("", include("flowstudio.files.api")),
    path("", include("flowstudio.connections.api")),
    path("", include("flowstudio.tools.sign_in_api")),
    path("", include("flowstudio.flows.api")),
    path("", include("flowstudio.runs.replay_api")),
    path("", include("flowstudio.runs.restored_api")),
    path("", include("flowstudio.notices.api")),
    path("", include("flowstudio.agents.api")),
    path("", include("flowstudio.agents.drafting.api")),
    path("", include("flowstudio.oversight.api")),
    path("", include("flowstudio.batches.api")),
    path("", include("flowstudio.triggers.api")),
    path("schema/", SpectacularJSONAPIView.as_view()),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("accounts/", include("flowstudio.accounts.pages")),
    path("forms/<str:secret>/", pages.public_form),
    path("healthz", probes.health),
    path("readyz", probes.readiness),
    path("metrics", probes.metrics),
    re_path(
        r"^(?:(?:flows|agents|teams|runs|inbox|requests|audit|dashboard|people|workspace|approvals|connections|account)/(?:[^/]+/)*)?$",
        pages.app,
    ),
]

handler400 = "flowstudio.web.error_pages.bad_request"
handler404 = "flowstudio.web.error_pages.not_found"
handler500 = "flowstudio.web.error_pages.server_error"
