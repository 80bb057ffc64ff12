"""Rows as a spreadsheet to download, in memory that does not grow with them."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile

from django.http import FileResponse

from flowstudio.files.tables.writing import FORMATS, STREAMS, Cell, Format, Heading
from flowstudio.web.problems import Problem

# For `responses` of an endpoint.
SPREADSHEET = {(200, "application/octet-stream"): {"type": "string", "format": "binary"}}


def spreadsheet_download(
    name: str, format: Format, headings: Sequence[Heading], rows: Iterable[Sequence[Cell]]
) -> FileResponse:
    """It goes to disk first, so that a failure is an error, not half a file, and no thread waits to send."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        try:
            STREAMS[format](file, headings, rows)
        except ValueError as error:
            raise Problem(422, str(error)) from None
        on_failure.pop_all()
    file.seek(0)
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{' '.join(name.replace('/', ' ').split())}.{format}",
        content_type=FORMATS[format][1],
        headers={"Cache-Control": "no-store"},
    )
