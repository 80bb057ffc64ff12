from django.db import models
from django.db.models import Q

OWNED_FAILURE = "owned-failure"
REFUSED_TRIGGER = "refused-trigger"
SENT_BACK = "sent-back"
COMMENTED = "commented"


class Notice(models.Model):
    """A tally for one person and flow, so that a thousand runs make one line. It holds none of their data."""

    person = models.ForeignKey("workspaces.User", models.CASCADE, db_index=False, related_name="+")
    flow = models.ForeignKey("flows.Flow", models.CASCADE, db_index=False, related_name="+")
    kind = models.CharField(max_length=16)  # the status of the person's own run, or one of those above
    # The newest run. A refusal starts none, and has only its time.
    run = models.ForeignKey("runs.Run", models.CASCADE, null=True, db_index=False, related_name="+")
    refused_at = models.BigIntegerField(null=True)  # or when the newest comment came
    unread = models.BigIntegerField()
    unmailed = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "flow", "kind"], name="one_notice_a_kind")]
        indexes = [models.Index(fields=["person"], condition=Q(unmailed__gt=0), name="notices_to_mail")]
