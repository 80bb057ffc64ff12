from django.db import models


class Retention(models.Model):
    """A workspace that has none keeps its runs' data for ever."""

    workspace = models.OneToOneField(
        "workspaces.Workspace", models.PROTECT, primary_key=True, related_name="+"
    )
    days = models.IntegerField()
