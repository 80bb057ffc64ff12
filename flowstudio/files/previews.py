"""A file as a picture."""

import threading
from typing import NamedTuple

from flowstudio.files.media import HEAD_BYTES, PDF, media_type_of
from flowstudio.files.models import File
from flowstudio.files.pdf_process import run_on_pdf
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem

MAX_PREVIEW_BYTES = 25 * MEGABYTE
_SECONDS_PER_PAGE = 20
_render_slots = threading.Semaphore(2)


class Preview(NamedTuple):
    media_type: str
    content: bytes
    pages: int


def preview(file: File, page: int) -> Preview:
    try:
        with file.content.open("rb") as stored:
            head = stored.read(HEAD_BYTES)
            if (kind := media_type_of(head)) is None:
                raise Problem(415, "Only pictures and PDF files have a preview.")
            content = head + stored.read(MAX_PREVIEW_BYTES)
    except FileNotFoundError:
        raise Problem(410, "This file's content is no longer stored.") from None
    if len(content) > MAX_PREVIEW_BYTES:
        raise Problem(
            413, f"Files over {MAX_PREVIEW_BYTES // MEGABYTE} MB have no preview. Download it to see it."
        )
    shown = _render(content, page) if kind == PDF else Preview(kind, content, 1)
    if page > shown.pages:
        raise Problem(404, f"This file has no page {page}.")
    return shown


def _render(pdf: bytes, page: int) -> Preview:
    with _render_slots:
        rendered = run_on_pdf("pdf_page.py", pdf, page, seconds=_SECONDS_PER_PAGE)
    if rendered is None:
        detail = "This PDF cannot be shown here: it may be damaged or need a password. Download it to see it."
        raise Problem(422, detail)
    pages, _, png = rendered.partition(b"\n")
    return Preview("image/png", png, int(pages))
