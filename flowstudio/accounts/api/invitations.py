from datetime import datetime
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from flowstudio.accounts import invitations
from flowstudio.accounts.api.deliveries import LinkQuery
from flowstudio.accounts.models import Invitation
from flowstudio.mail.outbox import Delivery, delivery_of
from flowstudio.web.bodies import Reply, left_out_if_empty
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page, PageQuery, paginate
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import Profile
from flowstudio.workspaces.roles import Role


class InvitationSummary(Reply):
    id: UUID
    name: str
    full_name: str = left_out_if_empty("")
    email: str | None
    roles: list[Role]
    invited_by: str
    expires_at: datetime
    status: invitations.Status  # “void”: whoever sent it is no longer an admin
    delivery: Delivery | None  # null if the link was not mailed


class SentInvitation(InvitationSummary):
    link: str | None  # null if it was mailed; otherwise this is the only time that it is shown
    mail_id: UUID | None


@endpoint("GET", "invitations/")
def list_invitations(request: Request, actor: User, query: PageQuery) -> Page[InvitationSummary]:
    require(actor, Permission.MANAGE_PEOPLE)
    rows = actor.workspace.invitations.select_related("inviter")
    return paginate(request, query, rows, ["-expires_at", "id"], _summary)


@endpoint("POST", "invitations/", 201)
def invite(actor: User, body: Profile) -> SentInvitation:
    require(actor, Permission.MANAGE_PEOPLE)
    return show_sent(invitations.invite(actor.workspace, body, actor=actor))


@endpoint("DELETE", "invitations/<uuid:id>/", 204)
def withdraw_invitation(actor: User, id: UUID) -> None:
    invitations.withdraw(_find(actor, id), actor=actor)


@endpoint("POST", "invitations/<uuid:id>/renew/")
def renew_invitation(actor: User, id: UUID, query: LinkQuery) -> SentInvitation:
    """A new link, in place of the last."""
    return show_sent(invitations.renew(_find(actor, id), actor=actor, by_mail=query.mail))


def show_sent(sent: invitations.Sent) -> SentInvitation:
    return SentInvitation(**dict(_summary(sent.invitation)), link=sent.link, mail_id=sent.invitation.mail_id)


def _find(admin: User, invitation_id: UUID) -> Invitation:
    require(admin, Permission.MANAGE_PEOPLE)
    return get_object_or_404(admin.workspace.invitations, id=invitation_id)


def _summary(invitation: Invitation) -> InvitationSummary:
    return InvitationSummary(
        id=invitation.id,
        **{key: invitation.profile[key] for key in ("name", "email", "roles")},
        full_name=invitation.profile.get("fullName") or "",
        invited_by=invitation.inviter.name,
        expires_at=invitation.expires_at,
        status=invitations.status_of(invitation),
        delivery=delivery_of(invitation.mail_id) if invitation.mail_id else None,
    )
