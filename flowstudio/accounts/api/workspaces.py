"""Other workspaces, as the main one's admins see them: from outside."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from flowstudio.accounts.api.deliveries import LinkQuery
from flowstudio.accounts.api.invitations import SentInvitation, show_sent
from flowstudio.accounts.invitations import invite_first_admin
from flowstudio.web.bodies import Body, Name, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import require_main_admin
from flowstudio.workspaces.models import User, Workspace
from flowstudio.workspaces.preferences import Zone, create_workspace
from flowstudio.workspaces.profiles import Email, PersonName, Profile
from flowstudio.workspaces.roles import Role


class FirstAdmin(Body):
    name: PersonName
    email: Email | None = None

    def profile(self) -> Profile:
        return Profile(name=self.name, email=self.email, roles=[Role.ADMIN])


class NewWorkspace(Body):
    name: Name
    timezone: Zone = "UTC"
    admin: FirstAdmin


class OtherWorkspace(Reply):
    id: int
    name: str
    has_admin: bool


class CreatedWorkspace(OtherWorkspace):
    invitation: SentInvitation


@endpoint("GET", "workspaces/")
def list_workspaces(request: Request, actor: User, query: PageQuery) -> Page[OtherWorkspace]:
    require_main_admin(actor)
    has_people = Exists(User.objects.filter(workspace=OuterRef("id")))
    others = Workspace.objects.filter(is_main=False).annotate(has_admin=has_people)
    return paginate(request, query, others, ["name"], OtherWorkspace.of)


@endpoint("POST", "workspaces/", 201)
def add_workspace(actor: User, body: NewWorkspace) -> CreatedWorkspace:
    require_main_admin(actor)
    with transaction.atomic():
        workspace = create_workspace(body.name, body.timezone, actor=actor)
        sent = show_sent(invite_first_admin(workspace, body.admin.profile(), actor=actor))
    return CreatedWorkspace(id=workspace.id, name=workspace.name, has_admin=False, invitation=sent)


@endpoint("POST", "workspaces/<int:id>/invitation/", 201)
def invite_admin(actor: User, id: int, query: LinkQuery, body: FirstAdmin) -> SentInvitation:
    """Invites anew, in place of the last invitation. 409 once the workspace has someone in it."""
    require_main_admin(actor)
    workspace = get_object_or_404(Workspace, id=id, is_main=False)
    return show_sent(invite_first_admin(workspace, body.profile(), actor=actor, by_mail=query.mail))
