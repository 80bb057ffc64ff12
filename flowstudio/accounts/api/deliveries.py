"""Whether a mailed link got through, so that an admin can pass one on by hand if it did not."""

from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404

from flowstudio.accounts.models import Invitation
from flowstudio.mail.models import Mail
from flowstudio.mail.outbox import Delivery, delivery_of
from flowstudio.web.bodies import Query, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User


class LinkQuery(Query):
    mail: bool = True  # false: the link is given to the admin instead


class MailDelivery(Reply):
    delivery: Delivery


@endpoint("GET", "deliveries/<uuid:id>/")
def get_delivery(actor: User, id: UUID) -> MailDelivery:
    """404 once the mail is deleted, which is some 15 minutes after it was sent."""
    require(actor, Permission.MANAGE_PEOPLE)
    ours = Q(to__in=actor.workspace.people.values("email")) | Q(
        id__in=Invitation.objects.filter(inviter__workspace=actor.workspace).values("mail_id")
    )
    return MailDelivery(delivery=delivery_of(get_object_or_404(Mail, ours, id=id).id))
