from django.urls import path

from flowstudio.agents.api import conversations, definitions

urlpatterns = [
    *definitions.routes("agent"),
    *definitions.routes("team"),
    path("runs/<uuid:id>/messages/", conversations.MessagesView.as_view()),
    path("runs/<uuid:id>/transcripts/", conversations.TranscriptsView.as_view()),
]
