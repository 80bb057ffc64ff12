"""Which files may be sent to a model. They must belong to the run, and are judged by their bytes."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from uuid import UUID

from flowstudio.database.threads import retry_on_outage
from flowstudio.engine.core.effects import FilesCall
from flowstudio.engine.core.outcomes import Succeeded
from flowstudio.files.media import HEAD_BYTES, PDF, media_type_of
from flowstudio.files.models import File
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject
from flowstudio.runs.handlers import Caller
from flowstudio.runs.models import RunFile

MAX_BYTES = 4 * 2**20
MAX_FILES = 4
UNREADABLE = "It is not a file of this run, or it cannot be read."


class _LeftOutError(Exception):
    pass


async def sort_files(call: FilesCall, caller: Caller) -> Succeeded:
    accepts = caller.flow.agents[call.agent_id].accepts
    return Succeeded(call.id, await retry_on_outage(_sort, caller.run_id, call.attachments, accepts))


def _sort(run_id: UUID, attachments: list[Json], accepts: Collection[str]) -> JsonObject:
    named = {spell(value): _id_in(value) for value in attachments}
    run_files = _files_of(run_id, filter(None, named.values()))
    files: list[JsonObject] = []
    left_out = []
    for text, file_id in named.items():
        file = run_files.get(file_id) if file_id else None
        name = file.name if file else text[:80]
        try:
            media_type = _check_file(file, accepts, len(files))
        except _LeftOutError as error:
            left_out.append({"name": name, "reason": error.args[0], "message": error.args[1]})
        else:
            files.append({"id": str(file_id), "name": name, "mediaType": media_type})
    return {"files": files, "leftOut": left_out}


def _check_file(file: File | None, accepts: Collection[str], admitted: int) -> str:
    beginning = _read(file, HEAD_BYTES) if file else None
    if file is None or beginning is None:
        raise _LeftOutError("unreadable", UNREADABLE)
    if (media_type := media_type_of(beginning)) is None:
        raise _LeftOutError("unsupported-media-type", "Only PNG, JPEG, WebP, GIF and PDF files can be shown.")
    modality = "pdf" if media_type == PDF else "image"
    if modality not in accepts:
        what = "PDF files" if modality == "pdf" else "images"
        raise _LeftOutError("modality-not-accepted", f"This agent is not set up to read {what}.")
    if (size := file.content.size) > MAX_BYTES:
        raise _LeftOutError("too-large", f"It has {size:,} bytes, and the limit is {MAX_BYTES:,} (4 MiB).")
    if admitted >= MAX_FILES:
        raise _LeftOutError("too-many", f"Only {MAX_FILES} files can be shown at once.")
    return media_type


def contents_of(run_id: UUID, file_ids: Collection[str]) -> dict[str, bytes]:
    """Leaves out one that has gone, or grown, since it was admitted."""
    files = _files_of(run_id, map(UUID, file_ids))
    contents = {str(file_id): _read(file, MAX_BYTES + 1) for file_id, file in files.items()}
    return {file_id: data for file_id, data in contents.items() if data and len(data) <= MAX_BYTES}


def _files_of(run_id: UUID, ids: Iterable[UUID]) -> dict[UUID, File]:
    run_files = RunFile.objects.filter(run_id=run_id).values("file_id")
    return File.objects.filter(id__in=run_files).in_bulk(list(ids))


def _id_in(value: Json) -> UUID | None:
    with suppress(ValueError):
        return UUID(value) if type(value) is str else None
    return None


def _read(file: File, most: int) -> bytes | None:
    try:
        with file.content.open("rb") as content:
            return bytes(content.read(most))
    except (OSError, ValueError):
        return None
