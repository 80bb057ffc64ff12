import uuid

from django.db import models
from django.utils.timezone import now

from flowstudio.connections.kinds import MAX_CONNECTION_NAME_LENGTH
from flowstudio.web.columns import JsonTextField
from flowstudio.workspaces.models import Workspace


class Connection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="connections")
    name = models.CharField(max_length=MAX_CONNECTION_NAME_LENGTH)
    kind = models.CharField(max_length=100)
    settings = JsonTextField()
    sealed_secrets = models.TextField()
    sealed_grant = models.TextField(default="")  # the tokens of a sign-in
    renewing_until = models.BigIntegerField(default=0)  # a lease on renewing them, in epoch milliseconds
    revision = models.IntegerField(default=1)
    # The ids of the only flows and agents that may use it; null where any may.
    flows = JsonTextField(null=True)
    agents = JsonTextField(null=True)
    rules = JsonTextField(default=list)
    toolset = models.OneToOneField("Toolset", models.SET_NULL, null=True, related_name="connection")
    updated_at = models.DateTimeField(default=now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "name"], name="one_connection_a_name")]


class Toolset(models.Model):
    """The tools that a connection gives. It is replaced rather than changed, so its id can key a cache."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    declarations = JsonTextField()
    read_at = models.DateTimeField(default=now)
