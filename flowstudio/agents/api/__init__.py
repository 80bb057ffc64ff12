from django.urls import path

from flowstudio.agents.api import at_work, saved

urlpatterns = [
    *saved.routes("agent"),
    *saved.routes("team"),
    path("runs/<uuid:id>/messages/", at_work.MessagesView.as_view()),
    path("runs/<uuid:id>/transcripts/", at_work.TranscriptsView.as_view()),
]
