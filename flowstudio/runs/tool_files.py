"""The files that a run's tools read and make."""

from uuid import UUID, uuid5

from django.core.files.base import ContentFile

from flowstudio.database.threads import retry_on_outage
from flowstudio.database.transactions import writing
from flowstudio.files.actions import store_file
from flowstudio.files.models import File
from flowstudio.language.failures import StepError
from flowstudio.runs.models import RunFile
from flowstudio.tools.declaration import ToolCall
from flowstudio.tools.run_files import FileContent
from flowstudio.web.limits import MAX_READ_BYTES, MEGABYTE
from flowstudio.workspaces.models import User


class ToolFiles:
    async def read(self, call: ToolCall, file_id: str) -> FileContent:
        return await retry_on_outage(_read, call.run_id, file_id)

    async def keep(self, call: ToolCall, content: FileContent) -> str:
        return await retry_on_outage(_keep, call, content)


def _read(run_id: str, file_id: str) -> FileContent:
    try:
        file = RunFile.objects.select_related("file").get(run_id=UUID(run_id), file_id=UUID(file_id)).file
        with file.content.open("rb") as stored:
            data = stored.read(MAX_READ_BYTES + 1)
    except (ValueError, RunFile.DoesNotExist, FileNotFoundError):
        raise StepError(
            "step-failed", "There is no such file in this run. Files come in through a file field."
        ) from None
    if len(data) > MAX_READ_BYTES:
        raise StepError("step-failed", f"“{file.name}” is larger than {MAX_READ_BYTES // MEGABYTE} MB.")
    return FileContent(file.name, file.media_type, data)


def _keep(call: ToolCall, content: FileContent) -> str:
    run_id = UUID(call.run_id)
    file = File(id=uuid5(run_id, call.key), workspace_id=call.workspace_id, name=content.name)
    file.media_type = content.media_type
    if not File.objects.filter(id=file.id).exists():
        store_file(file, ContentFile(content.data))
        with writing():
            file.save(force_insert=True)
            RunFile.objects.create(run_id=run_id, file=file)
    return str(file.id)


def may_open_as_their_result(person: User, file: File) -> bool:
    """A starter sees a run's output and message, and so the files that those name."""
    ours = RunFile.objects.filter(file=file, run__starter=person, run__status="completed")
    return ours.filter(run__head__contains=str(file.id)).exists()
