from django.conf import settings
from pydantic import Field

from flowstudio.accounts import sign_on
from flowstudio.accounts.provider import CALLBACK_PATH
from flowstudio.mail.outbox import link
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import require_main_admin
from flowstudio.workspaces.api.people import managed_person
from flowstudio.workspaces.models import User
from flowstudio.workspaces.roles import Role


class SignOnChange(Body):
    mappings: list[sign_on.GroupMapping] = Field(max_length=200)


class MappedGroup(Reply):
    outside_group: str
    roles: list[Role]
    groups: list[str]


class SignOn(Reply):
    provider: str | None  # its name; null until the operator sets one up
    redirect_uri: str
    mappings: list[MappedGroup]


@endpoint("GET", "workspace/sign-on/")
def get_sign_on(actor: User) -> SignOn:
    require_main_admin(actor)
    return _shown(actor)


@endpoint("PATCH", "workspace/sign-on/")
def change_sign_on(actor: User, body: SignOnChange) -> SignOn:
    """Replaces the mappings. They apply to each person at their next sign-on."""
    require_main_admin(actor)
    sign_on.set_mappings(body.mappings, actor=actor)
    return _shown(actor)


@endpoint("DELETE", "people/<str:name>/sign-on/", 204)
def unlink_sign_on(actor: User, name: str) -> None:
    """Forgets the outside identity, so that another with the same verified email can take its place."""
    sign_on.unlink(managed_person(actor, name), actor=actor)


def _shown(admin: User) -> SignOn:
    return SignOn(
        provider=settings.SIGN_ON.name if settings.SIGN_ON else None,
        redirect_uri=link(CALLBACK_PATH),
        mappings=[MappedGroup.of(rule) for rule in sign_on.mappings_of(admin.workspace)],
    )
