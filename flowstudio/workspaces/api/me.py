from flowstudio.web.bodies import Reply, left_out_if_empty
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User
from flowstudio.workspaces.preferences import WorkspaceChange, change_workspace
from flowstudio.workspaces.roles import Role


class WorkspaceSummary(Reply):
    name: str
    timezone: str
    holidays: list[str]
    is_main: bool
    second_person_publishes: bool


class Me(Reply):
    name: str
    full_name: str = left_out_if_empty("")
    email: str | None
    roles: list[Role]
    groups: list[str]
    workspace: WorkspaceSummary


@endpoint("GET", "me/")
def get_me(actor: User) -> Me:
    workspace = WorkspaceSummary.of(actor.workspace)
    return Me.of(
        actor,
        email=actor.email or None,
        groups=actor.group_names,
        workspace=workspace,
    )


@endpoint("PATCH", "workspace/")
def update_workspace(actor: User, body: WorkspaceChange) -> WorkspaceSummary:
    require(actor, Permission.MANAGE_WORKSPACE)
    return WorkspaceSummary.of(change_workspace(body, actor=actor))
