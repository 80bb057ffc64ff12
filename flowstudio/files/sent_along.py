"""Files that travel with a form, from someone who has no login to upload them with."""

from collections.abc import Mapping
from typing import TypeAlias
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile

from flowstudio.files.actions import stored_upload
from flowstudio.files.models import File
from flowstudio.web.limits import MEGABYTE

MAX_FILE_BYTES = 20 * MEGABYTE  # of all files together

# By the text that stands for each among the form's values.
Uploads: TypeAlias = Mapping[str, "UploadedFile[bytes]"]


class SentFiles:
    """Only a file that a field takes is stored. Call `save` in the form's transaction, or else `discard`."""

    def __init__(self, workspace_id: int, uploads: Uploads) -> None:
        self.uploads = uploads
        self._workspace_id = workspace_id
        self._taken: dict[str, File] = {}

    def take(self, name: str, file_id: UUID | None = None) -> UUID:
        if name not in self._taken:
            self._taken[name] = stored_upload(self.uploads[name], self._workspace_id, file_id)
        return self._taken[name].id

    def save(self) -> list[File]:
        return File.objects.bulk_create(self._taken.values())

    def discard(self) -> None:
        for file in self._taken.values():
            file.content.delete(save=False)
