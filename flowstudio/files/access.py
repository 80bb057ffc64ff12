"""Who may open a file: its uploader, and anyone whom a check that another app registered allows."""

from collections.abc import Callable
from uuid import UUID

from flowstudio.files.models import File
from flowstudio.workspaces.models import User

_grants: list[Callable[[User, File], bool]] = []


def register_grant(grant: Callable[[User, File], bool]) -> None:
    """`grant` is asked only about files of the person's own workspace."""
    _grants.append(grant)


def openable_file(person: User, file_id: UUID | str) -> File | None:
    """None both for a missing file and for one that they may not open, so as not to reveal which."""
    try:
        file = File.objects.get(workspace_id=person.workspace_id, id=UUID(str(file_id)))
    except (ValueError, File.DoesNotExist):
        return None
    return file if file.uploader_id == person.id or any(grant(person, file) for grant in _grants) else None
