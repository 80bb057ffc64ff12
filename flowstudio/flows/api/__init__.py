from django.urls import path

from flowstudio.flows.api import copies, drafts, flows, publish_requests, saved_tests, versions

urlpatterns = [
    path("flows/", flows.FlowsView.as_view()),
    path("flows/<str:id>/", flows.FlowView.as_view()),
    path("flows/<str:id>/access/", flows.AccessView.as_view()),
    path("flows/<str:id>/versions/", versions.VersionsView.as_view()),
    path("flows/<str:id>/versions/<int:number>/", versions.VersionView.as_view()),
    path("flows/<str:id>/publish/", versions.PublishView.as_view()),
    path("flows/<str:id>/tests/", saved_tests.TestsView.as_view()),
    path("flows/<str:id>/tests/run/", saved_tests.RunTestsView.as_view()),
    path("flows/<str:id>/tests/<uuid:test>/", saved_tests.TestView.as_view()),
    path("flows/<str:id>/duplicate/", copies.DuplicateView.as_view()),
    path("flows/<str:id>/export/", copies.ExportView.as_view()),
    path("publish-requests/", publish_requests.PublishRequestsView.as_view()),
    path("publish-requests/<uuid:id>/", publish_requests.PublishRequestView.as_view()),
    path("publish-requests/<uuid:id>/approve/", publish_requests.ApproveView.as_view()),
    path("publish-requests/<uuid:id>/decline/", publish_requests.DeclineView.as_view()),
    path("imports/", copies.ImportsView.as_view()),
    path("tools/", drafts.ToolsView.as_view()),
    path("flow-schema/", drafts.FlowSchemaView.as_view()),
    path("check/", drafts.CheckView.as_view()),
    path("compare/", drafts.CompareView.as_view()),
    path("simulate/", drafts.SimulateView.as_view()),
]
