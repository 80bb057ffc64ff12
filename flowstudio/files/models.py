import uuid

from django.db import models
from django.utils.timezone import now

from flowstudio.workspaces.models import User, Workspace

MAX_FILE_NAME_LENGTH = 255


class File(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="files")
    # Null where a tool made it, or it came through a trigger.
    uploader = models.ForeignKey(User, models.PROTECT, null=True, related_name="files")
    name = models.CharField(max_length=MAX_FILE_NAME_LENGTH)
    media_type = models.CharField(max_length=255)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    content = models.FileField()  # stored under its id, never under a name that a user chose
    uploaded_at = models.DateTimeField(default=now)
