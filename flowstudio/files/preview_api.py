from uuid import UUID

from django.http import Http404, HttpResponse
from django.urls import path
from pydantic import Field
from rest_framework.views import APIView

from flowstudio.files.access import openable_file
from flowstudio.files.previews import preview
from flowstudio.web.bodies import Query
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.models import User


class PreviewQuery(Query):
    page: int = Field(default=1, ge=1, le=1_000_000)


class PreviewView(APIView):
    @endpoint(responses={(200, "image/*"): {"type": "string", "format": "binary"}})
    def get(self, actor: User, id: UUID, query: PreviewQuery) -> HttpResponse:
        file = openable_file(actor, id)
        if file is None:
            raise Http404
        shown = preview(file, query.page)
        headers = {
            "Content-Security-Policy": "sandbox; default-src 'none'",
            "Cache-Control": "private, no-store",
            "Flowstudio-Pages": str(shown.pages),
        }
        return HttpResponse(shown.content, content_type=shown.media_type, headers=headers)


urlpatterns = [path("files/<uuid:id>/preview/", PreviewView.as_view())]
