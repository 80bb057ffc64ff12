import uuid

from django.db import models

from flowstudio.web.columns import JsonTextField
from flowstudio.web.limits import MAX_NAME_LENGTH


class Invitation(models.Model):
    """Deleted when it is accepted or withdrawn. Only a hash of its link is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, related_name="invitations")
    inviter = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    profile = JsonTextField()  # a NewPerson, without a password
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    mail_id = models.UUIDField(null=True)  # of the mail that carries the present link


class SignOnRule(models.Model):
    """What the people of one group at the sign-on provider are here."""

    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, related_name="sign_on_rules")
    outside_group = models.CharField(max_length=MAX_NAME_LENGTH)
    roles = JsonTextField()
    groups = JsonTextField()
