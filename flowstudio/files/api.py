from uuid import UUID

from django.http import FileResponse, Http404, HttpResponse
from pydantic import Field
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.files.access import openable_file
from flowstudio.files.actions import upload_file
from flowstudio.files.models import File
from flowstudio.files.previews import preview
from flowstudio.web.bodies import Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

BINARY = {"type": "string", "format": "binary"}
_UPLOAD = {"type": "object", "properties": {"file": BINARY}, "required": ["file"]}
# Whatever a file holds, no browser may run it as a page or a script of this site.
_SANDBOX = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cache-Control": "private, no-store",
}


class FileSummary(Reply):
    id: UUID
    name: str
    size: int
    media_type: str


class PreviewQuery(Query):
    page: int = Field(default=1, ge=1, le=1_000_000)


class _UploadView(APIView):
    parser_classes = [MultiPartParser]


@endpoint("POST", "files/", 201, request={"multipart/form-data": _UPLOAD}, base=_UploadView)
def upload(request: Request, actor: User) -> FileSummary:
    uploads = request.FILES.getlist("file")
    if len(uploads) != 1:
        raise Problem(422, "Send one file, with its name, in a form field called “file”.")
    return FileSummary.of(upload_file(uploads[0], actor=actor))


@endpoint("GET", "files/<uuid:id>/")
def get_file(actor: User, id: UUID) -> FileSummary:
    return FileSummary.of(_find(actor, id))


@endpoint("GET", "files/<uuid:id>/content/", responses={(200, "application/octet-stream"): BINARY})
def download(actor: User, id: UUID) -> FileResponse:
    return content_reply(_find(actor, id))


def content_reply(file: File) -> FileResponse:
    try:
        content = file.content.open("rb")
    except FileNotFoundError:
        raise Problem(410, "This file's content is no longer stored.") from None
    return FileResponse(
        content,
        as_attachment=True,
        filename=file.name,
        content_type="application/octet-stream",
        headers=_SANDBOX,
    )


@endpoint("GET", "files/<uuid:id>/preview/", responses={(200, "image/*"): BINARY})
def get_preview(actor: User, id: UUID, query: PreviewQuery) -> HttpResponse:
    return preview_reply(_find(actor, id), query.page)


def preview_reply(file: File, page: int) -> HttpResponse:
    shown = preview(file, page)
    headers = _SANDBOX | {"Flowstudio-Pages": str(shown.pages)}
    return HttpResponse(shown.content, content_type=shown.media_type, headers=headers)


def _find(actor: User, file_id: UUID) -> File:
    file = openable_file(actor, file_id)
    if file is None:
        raise Http404
    return file
