"""Times are milliseconds since 1970, as in runs."""

import uuid
from typing import Literal, TypeAlias

from django.db import models
from django.db.models import Q

from flowstudio.web.columns import JsonTextField

Kind: TypeAlias = Literal["webhook", "schedule", "form"]
TITLES = {"webhook": "Webhook", "schedule": "Schedule", "form": "Public form"}


class Trigger(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    flow = models.ForeignKey("flows.Flow", models.PROTECT, related_name="triggers")
    kind = models.CharField(max_length=10)
    # Whoever set it up or took it over. It has their rights, and counts as them under four-eyes rules.
    set_up_by = models.ForeignKey("workspaces.User", models.PROTECT, related_name="+")
    created_at = models.BigIntegerField()
    paused = models.BooleanField(default=False)

    address_digest = models.CharField(max_length=64, null=True, unique=True)
    sealed_address = models.TextField(default="")
    sealed_signing_secret = models.TextField(default="")
    key_header = models.TextField(null=True)
    key_field = models.TextField(null=True)
    wait_seconds = models.IntegerField(default=0)

    cron = models.TextField(default="")
    timezone = models.TextField(default="")
    input = JsonTextField(default=dict)
    next_at = models.BigIntegerField(null=True)  # null while it is paused

    fired_at = models.BigIntegerField(null=True)
    last_run = models.UUIDField(null=True)
    refused_at = models.BigIntegerField(null=True)
    refusal = models.TextField(default="")
    refusals = models.BigIntegerField(default=0)
    told_at = models.BigIntegerField(default=0)  # when a refusal last made a notice

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["flow"], condition=Q(kind="form"), name="one_public_form")
        ]
        indexes = [
            models.Index(fields=["next_at"], condition=Q(next_at__isnull=False), name="schedules_by_due")
        ]


class ScheduleFile(models.Model):
    """Keeps a file of a schedule's input from being erased with one of its runs."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="files")
    file = models.ForeignKey("files.File", models.PROTECT, related_name="+")


class FormCount(models.Model):
    """How often a public form was sent in the span that ends at `until`."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, db_index=False, related_name="counts")
    sender = models.CharField(max_length=64)  # a keyed digest of the network address; empty for everyone
    until = models.BigIntegerField()
    count = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trigger", "sender"], name="one_count_a_sender")]
