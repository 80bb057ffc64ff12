"""`person.find`: someone of the workspace, as they stand when the step runs."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field, WithJsonSchema

from flowstudio.language.failures import StepError
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool

if TYPE_CHECKING:
    from flowstudio.workspaces.models import User

PersonName = Annotated[str, WithJsonSchema({"type": "string", "format": "person"})]


class Wanted(ToolData):
    person: PersonName = Field(title="Person", description="Someone's user name or email address.")


class Found(ToolData):
    name: PersonName = Field(title="Person", description="Their user name.")
    email: str | None = Field(title="Email", description="Empty if they have no address.")
    manager: PersonName | None = Field(title="Manager", description="Empty if they have none.")
    groups: list[str] = Field(title="Groups", description="The names of the groups that they are in.")
    full_name: str | None = Field(
        None,
        title="Full name",
        description="Left out if they have none.",
        exclude_if=lambda name: name is None,
    )


def look_up(workspace_id: int, login: str) -> "User | None":
    """Raises StepError for someone who was removed, so that nothing goes to them."""
    from flowstudio.workspaces.models import User

    people = User.objects.known_as(login.replace("\0", " ")).filter(workspace_id=workspace_id)
    person = people.select_related("manager").first()
    if person and not person.is_active:
        raise StepError("step-failed", f"{person.shown_name} has been removed from this workspace.")
    return person


def _describe(workspace_id: int, login: str) -> Found:
    if (person := look_up(workspace_id, login)) is None:
        raise StepError("step-failed", f"Nobody in this workspace is called “{login[:200]}”.")
    return Found(
        name=person.name,
        email=person.email or None,
        manager=person.manager.name if person.manager else None,
        groups=person.group_names,
        full_name=person.full_name or None,
    )


async def _find(given: Wanted, call: ToolCall) -> Found:
    from flowstudio.database.threads import retry_on_outage

    return await retry_on_outage(_describe, call.workspace_id, given.person)


TOOLS = [
    outside_tool(
        name="person.find",
        title="Look up a person",
        description="Gives someone's email address, manager and groups, as they are now.",
        takes=Wanted,
        gives=Found,
        work=_find,
        repeatable=True,
    )
]
