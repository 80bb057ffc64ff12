from django.db import models


class Retention(models.Model):
    """A workspace that has none keeps its runs' data for ever."""

    workspace = models.OneToOneField(
        "workspaces.Workspace", models.PROTECT, primary_key=True, related_name="+"
    )
    days = models.IntegerField()


class SettledDay(models.Model):
    """The dashboard's totals for a day that is over. Without the row they are worked out on request."""

    pk = models.CompositePrimaryKey("workspace_id", "since")
    workspace = models.ForeignKey("workspaces.Workspace", models.PROTECT, db_index=False, related_name="+")
    since = models.BigIntegerField()
    until = models.BigIntegerField()  # not included
    totals = models.TextField()  # JSON, by flow
