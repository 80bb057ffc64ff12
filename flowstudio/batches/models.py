import uuid

from django.db import models
from django.db.models import Q

from flowstudio.web.columns import JsonTextField


class Batch(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey("flows.Flow", models.PROTECT, db_index=False, related_name="batches")
    version = models.IntegerField()  # the one that its rows were checked against
    starter = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    created_at = models.BigIntegerField()
    upload = models.UUIDField()
    file_name = models.TextField()
    sheet = models.TextField(null=True)  # where the file has several
    checksum = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flow", "upload"], name="one_batch_an_upload")]


class BatchRow(models.Model):
    """It has exactly one of `input` (its run is still to start), `run` and `problem`."""

    batch = models.ForeignKey(Batch, models.CASCADE, db_index=False, related_name="rows")
    number = models.IntegerField()  # as the spreadsheet shows it
    input = JsonTextField(null=True)
    run = models.ForeignKey("runs.Run", models.PROTECT, null=True, db_index=False, related_name="+")
    problem = JsonTextField(null=True)
    cells = JsonTextField(null=True)  # by field, to tell the row by in the results; null once erased
    # To know the row again in a later file. Null if it surely never ran, which a restore leaves unknown.
    values_digest = models.CharField(max_length=64, null=True)
    sheet_digest = models.CharField(max_length=64, null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="unique_batch_row")]
        indexes = [
            models.Index(fields=["id"], condition=Q(input__isnull=False), name="rows_to_start"),
            models.Index(fields=["run"], condition=Q(run__isnull=False), name="rows_by_run"),
            models.Index(fields=["values_digest"], name="rows_by_values"),
            models.Index(fields=["sheet_digest"], name="rows_by_sheet_cells"),
        ]
