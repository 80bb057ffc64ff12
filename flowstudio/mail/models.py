import uuid

from django.db import models
from django.utils.timezone import now


class Mail(models.Model):
    """One mail to one address. Once it is sent or given up its text is wiped: it may hold a secret link."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # its Message-ID too
    to = models.TextField()
    subject = models.TextField()
    body = models.TextField()
    run_id = models.UUIDField(null=True, db_index=True)  # the run that it quotes, for erasure
    topic = models.CharField(max_length=32, default="")  # set on news, whose rate is limited
    stands_for = models.IntegerField(default=0)  # how many mails a summary replaces
    send_at = models.DateTimeField(default=now)  # when it was first due
    due_at = models.DateTimeField(null=True, default=now)  # its next attempt; null once it is over
    attempts = models.IntegerField(default=0)
    has_failed = models.BooleanField(default=False)  # at its last attempt

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], name="mail_by_due"),
            models.Index(fields=["to", "topic", "send_at"], name="mail_by_topic"),
        ]
