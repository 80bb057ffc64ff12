"""Files and people named in what someone sends to a run."""

import re
from uuid import UUID

from flowstudio.files.access import openable_file
from flowstudio.files.models import File
from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.runs.lookup import inside_runs
from flowstudio.runs.models import Run, RunFile
from flowstudio.workspaces.models import User

_FILE_ID = re.compile(r'"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"')
_MAX_UNDECLARED_IDS = 1_000


def ids_in(value: Json) -> list[str]:
    """The texts in it that could be the id of a file."""
    return list(dict.fromkeys(_FILE_ID.findall(codec.dumps(value))))


class Entry:
    """Give `confirm` to `coercion.convert`, and call `attach` once the run is there."""

    def __init__(self, sender: User) -> None:
        self.sender = sender
        self.files: set[UUID] = set()

    def confirm(self, kind: str, text: str) -> str:
        if kind == "file":
            file = openable_file(self.sender, text)
            if file is None:
                raise ValueError("must be a file that you uploaded or may open")
            self.files.add(file.id)
            return str(file.id)
        person = person_named(self.sender.workspace_id, text)
        if person is None:
            raise ValueError("must be the name or email address of someone in this workspace")
        return person.name

    def take_own_uploads(self, values: Json) -> None:
        """For a flow that declares no input, and so has no file field."""
        if named := ids_in(values)[:_MAX_UNDECLARED_IDS]:
            self.files.update(self.sender.files.filter(id__in=named).values_list("id", flat=True))

    def attach(self, run: Run) -> None:
        if self.files:
            rows = [RunFile(run=run, file_id=file_id) for file_id in self.files]
            RunFile.objects.bulk_create(rows, ignore_conflicts=True)


def person_named(workspace_id: int, login: str) -> User | None:
    if "\0" in login:
        return None
    return User.objects.known_as(login).filter(workspace_id=workspace_id, is_active=True).first()


def name_if_known(workspace_id: int, text: str) -> str:
    """For a person field that an outsider fills in. A refusal would show them who has no account."""
    person = person_named(workspace_id, text)
    return person.name if person else text


def may_open_as_part_of_a_run(person: User, file: File) -> bool:
    return inside_runs(person).filter(files__file=file).exists()
