"""A guest's calls. The secret of their link is the permission, and it opens one card."""

from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from flowstudio.checkpoints import guest_access
from flowstudio.checkpoints.api import NewAnswer, written
from flowstudio.checkpoints.forms_api import check_card_form
from flowstudio.checkpoints.guest_access import open_link
from flowstudio.checkpoints.views import show_card
from flowstudio.files.api import BINARY, FileSummary, PreviewQuery, content_reply, preview_reply
from flowstudio.files.models import File
from flowstudio.files.sent_along import MAX_FILE_BYTES, Uploads
from flowstudio.flows.facts import Fact
from flowstudio.language.moments import iso
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.entry import person_named
from flowstudio.runs.forms import MAX_TYPED_BYTES, FormCheck, TypedForm
from flowstudio.web.bodies import Reply, parse
from flowstudio.web.endpoints import IDEMPOTENCY_KEY, OpenView, endpoint
from flowstudio.web.exact_json import parse_json
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem


class GuestCard(Reply):
    """Named key by key, so that nothing which is added to a reviewer's card reaches a guest by oversight."""

    workspace: str | None
    address: str
    expires_at: str
    question: str
    options: list[Json] | None
    fields: list[JsonObject] | None
    enough: str | None
    reads: list[Fact]
    files: list[UUID]
    max_file_bytes: int


class _AnswerView(OpenView):
    parser_classes = [*OpenView.parser_classes, MultiPartParser]


@endpoint("GET", "guest/<str:secret>/", base=OpenView)
def get_guest_card(request: Request, secret: str) -> GuestCard:
    link = open_link(request, secret)
    card, workspace = show_card(None, link.checkpoint), link.checkpoint.workspace
    return GuestCard(
        workspace=workspace.public_name,
        address=link.address,
        expires_at=iso(link.expires_at),
        question=card.question,
        options=card.options,
        fields=card.fields,
        enough=card.enough,
        reads=[_for_guest(fact, workspace.id) for fact in card.reads],
        files=card.files,
        max_file_bytes=MAX_FILE_BYTES,
    )


@endpoint(
    "POST",
    "guest/<str:secret>/answer/",
    204,
    base=_AnswerView,
    parameters=[IDEMPOTENCY_KEY],
    request=NewAnswer,
)
def answer_as_guest(request: Request, secret: str) -> None:
    """JSON, or multipart with that JSON under `answer` and each file under the text that stands for it."""
    key = request.headers.get("Idempotency-Key")
    if guest_access.was_answered_with(secret, key):
        return
    link = open_link(request, secret)
    guest_access.count_answer(link)
    body, uploads = _read(request)
    guest_access.answer_as_guest(
        link, body.value, comment=written(body.comment), locale=body.locale, uploads=uploads, key=key
    )


@endpoint("POST", "guest/<str:secret>/form/check/", base=OpenView, request=TypedForm)
def check_guest_answer(request: Request, secret: str) -> FormCheck:
    """Says what the card's form makes of what has been typed so far. It answers nothing."""
    checkpoint = open_link(request, secret).checkpoint
    if _size_of(request) > MAX_TYPED_BYTES:
        raise Problem(413, "This form is too large to be checked before it is sent.")
    return check_card_form(checkpoint, parse(TypedForm, _json_of(request)), checkpoint.workspace)


@endpoint("GET", "guest/<str:secret>/files/<uuid:id>/", base=OpenView)
def get_guest_file(request: Request, secret: str, id: UUID) -> FileSummary:
    return FileSummary.of(_file(request, secret, id))


@endpoint(
    "GET",
    "guest/<str:secret>/files/<uuid:id>/content/",
    base=OpenView,
    responses={(200, "application/octet-stream"): BINARY},
)
def download_guest_file(request: Request, secret: str, id: UUID) -> FileResponse:
    return content_reply(_file(request, secret, id))


@endpoint(
    "GET", "guest/<str:secret>/files/<uuid:id>/preview/", base=OpenView, responses={(200, "image/*"): BINARY}
)
def preview_guest_file(request: Request, secret: str, id: UUID, query: PreviewQuery) -> HttpResponse:
    return preview_reply(_file(request, secret, id), query.page)


def _file(request: Request, secret: str, file_id: UUID) -> File:
    return get_object_or_404(open_link(request, secret).checkpoint.files, id=file_id)


def _for_guest(fact: Fact, workspace_id: int) -> Fact:
    """Their page cannot look full names up. And a value from before a correction may be another guest's."""
    person = fact.type == "person" and type(fact.value) is str and person_named(workspace_id, fact.value)
    return fact.model_copy(update={"value": person.shown_name if person else fact.value, "previous": None})


def _read(request: Request) -> tuple[NewAnswer, Uploads]:
    if _size_of(request) > MAX_FILE_BYTES + MEGABYTE:
        raise Problem(413, f"Files can be up to {MAX_FILE_BYTES // MEGABYTE} MB together.")
    if not request.content_type.startswith("multipart/"):
        return parse(NewAnswer, _json_of(request)), {}
    if list(request.POST) != ["answer"]:
        raise Problem(422, "Send the answer as JSON, or in one part called “answer” beside its files.")
    return parse(NewAnswer, parse_json(request.POST["answer"])), {
        name: request.FILES.getlist(name)[0] for name in request.FILES
    }


def _size_of(request: Request) -> int:
    return int(request.headers.get("Content-Length") or 0)


def _json_of(request: Request) -> Json:
    return {} if request.stream is None else request.data
