"""Who may open a file: its uploader, and anyone whom a check that another app registered allows."""

from collections.abc import Callable
from uuid import UUID

from flowstudio.files.models import File
from flowstudio.workspaces.models import User

# Each is asked only about files of the person's own workspace.
grants: list[Callable[[User, File], bool]] = []


def openable_file(person: User, file_id: UUID | str) -> File | None:
    """None both for a missing file and for one that they may not open, so as not to reveal which."""
    try:
        file = File.objects.get(workspace_id=person.workspace_id, id=UUID(str(file_id)))
    except (ValueError, File.DoesNotExist):
        return None
    return file if file.uploader_id == person.id or any(grant(person, file) for grant in grants) else None
