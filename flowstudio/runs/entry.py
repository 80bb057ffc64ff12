"""Files and people named in what someone sends to a run."""

from uuid import UUID

from flowstudio.files.access import openable_file
from flowstudio.files.models import File
from flowstudio.runs.models import Run, RunFile
from flowstudio.workspaces.access import Permission, may
from flowstudio.workspaces.models import User


class Entry:
    """Give `confirm` to the door, and call `attach` once the run is there."""

    def __init__(self, sender: User) -> None:
        self._sender = sender
        self.files: set[UUID] = set()

    def confirm(self, kind: str, text: str) -> str:
        if kind == "file":
            file = openable_file(self._sender, text)
            if file is None:
                raise ValueError("must be a file that you uploaded or may open")
            self.files.add(file.id)
            return str(file.id)
        person = person_named(self._sender.workspace_id, text)
        if person is None:
            raise ValueError("must be the name or email address of someone in this workspace")
        return person.name

    def attach(self, run: Run) -> None:
        RunFile.objects.bulk_create(
            [RunFile(run=run, file_id=one) for one in self.files], ignore_conflicts=True
        )


def person_named(workspace_id: int, login: str) -> User | None:
    if "\0" in login:
        return None
    return User.objects.known_as(login).filter(workspace_id=workspace_id, is_active=True).first()


def may_open_as_part_of_a_run(person: User, file: File) -> bool:
    return may(person, Permission.READ_RUNS) and RunFile.objects.filter(file=file).exists()
