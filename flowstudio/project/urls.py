from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from flowstudio.project import pages, probes
from flowstudio.web.endpoints import routes_of

_API_MODULES = [
    # The busiest first: routes are tried in turn.
    "flowstudio.runs.api",
    "flowstudio.checkpoints.lists_api",
    "flowstudio.checkpoints.api",
    "flowstudio.accounts.api.deliveries",
    "flowstudio.accounts.api.invitations",
    "flowstudio.accounts.api.security",
    "flowstudio.accounts.api.sign_on",
    "flowstudio.accounts.api.workspaces",
    "flowstudio.agents.api.conversations",
    "flowstudio.agents.api.definitions",
    "flowstudio.agents.drafting.api",
    "flowstudio.batches.api",
    "flowstudio.checkpoints.absence_api",
    "flowstudio.checkpoints.forms_api",
    "flowstudio.checkpoints.guest_api",
    "flowstudio.connections.api",
    "flowstudio.files.api",
    "flowstudio.flows.api.copies",
    "flowstudio.flows.api.documents",
    "flowstudio.flows.api.drafts",
    "flowstudio.flows.api.flows",
    "flowstudio.flows.api.publish_requests",
    "flowstudio.flows.api.saved_tests",
    "flowstudio.flows.api.versions",
    "flowstudio.notices.api",
    "flowstudio.oversight.api",
    "flowstudio.oversight.audit_api",
    "flowstudio.oversight.rules_api",
    "flowstudio.runs.forms_api",
    "flowstudio.requests.api",
    "flowstudio.register.api",
    "flowstudio.runs.replay_api",
    "flowstudio.runs.restored_api",
    "flowstudio.tables.api.holds",
    "flowstudio.tables.api.rows",
    "flowstudio.tables.api.sheets",
    "flowstudio.tables.api.tables",
    "flowstudio.tools.sign_in_api",
    "flowstudio.triggers.api.incoming",
    "flowstudio.triggers.api.managing",
    "flowstudio.workspaces.api.groups",
    "flowstudio.workspaces.api.me",
    "flowstudio.workspaces.api.people",
    "flowstudio.workspaces.api.tokens",
]

urlpatterns = [
    path("api/v1/", include(routes_of(_API_MODULES))),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view()),
    path("accounts/", include("flowstudio.accounts.pages")),
    path("forms/<str:secret>/", pages.public_form),
    path("guest/<str:secret>/", pages.guest_card),
    path("healthz", probes.health),
    path("readyz", probes.readiness),
    path("metrics", probes.metrics),
    re_path(
        r"^(?:(?:flows|tables|agents|teams|runs|inbox|requests|audit|dashboard|people|workspace|approvals|connections|account)/(?:[^/]+/)*)?$",
        pages.app,
    ),
]

handler400 = "flowstudio.web.error_pages.bad_request"
handler404 = "flowstudio.web.error_pages.not_found"
handler500 = "flowstudio.web.error_pages.server_error"
