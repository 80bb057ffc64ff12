"""Entries are copies, made from the runs, which stay the only truth. `indexing.py` keeps them current."""

import uuid

from django.db import models

from flowstudio.web.columns import JsonTextField


class Register(models.Model):
    flow = models.OneToOneField("flows.Flow", models.CASCADE, primary_key=True, related_name="+")
    picks = JsonTextField(default=list)  # the values that the author picked, each as a `Source`
    zone = models.CharField(max_length=64)  # in which its entries have their dates
    sources = JsonTextField(default=dict)  # by the number of each version that has an entry
    revision = models.IntegerField(default=0)  # raised when every entry has to be made again
    redo_up_to = models.BigIntegerField(default=0)  # entries up to this number are of an older revision


class Entry(models.Model):
    """One request, as its newest run stands. Times are ISO 8601, local to the register's zone."""

    flow = models.ForeignKey("flows.Flow", models.CASCADE, db_index=False, related_name="+")
    number = models.BigIntegerField()
    run = models.ForeignKey("runs.Run", models.CASCADE, db_index=False, related_name="+")
    starter = models.ForeignKey(
        "workspaces.User", models.PROTECT, null=True, db_index=False, related_name="+"
    )
    pins = JsonTextField()
    status = models.CharField(max_length=16)  # the run's, or "sent-back"
    erased = models.BooleanField()
    has_long_numbers = models.BooleanField()  # too long to add up as 64-bit integers
    outcome = models.TextField(null=True)
    sent = models.CharField(max_length=19)
    ended = models.CharField(max_length=19, null=True)
    requester = models.TextField()
    # Both by `Source.slot`. Numbers are text, since JSON in a database would round them.
    numbers = models.JSONField()
    texts = models.JSONField()  # folded, to compare and sort
    folded_words = models.TextField()
    values = JsonTextField()  # to show. It is last, so that SQLite need not read past it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flow", "number"], name="one_entry_a_request")]


class SavedView(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey("flows.Flow", models.CASCADE, db_index=False, related_name="+")
    owner = models.ForeignKey("workspaces.User", models.CASCADE, related_name="+")
    name = models.TextField()
    shared = models.BooleanField()
    query = JsonTextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flow", "owner", "name"], name="unique_view_name")]
