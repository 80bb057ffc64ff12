"""Delivers the outbox. A crash between the server's yes and our commit repeats a mail, but loses none."""

import logging
import smtplib
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.core.mail.backends.smtp import EmailBackend
from django.db.models import F, Q
from django.utils.timezone import now

from flowstudio.mail.html import html_of_notification
from flowstudio.mail.models import Mail
from flowstudio.mail.outbox import WINDOW
from flowstudio.mail.server import MailServer

# The pauses between attempts: ten in all, over some 23 hours.
PAUSES = [timedelta(seconds=wait) for wait in (10, 60, 300, 900, 1800, 3600, 7200, 21_600, 43_200)]
_LEASE = timedelta(minutes=5)
_ROUND = timedelta(seconds=5)  # a stopping server waits for the round to end
_TIMEOUT_SECONDS = 20
_BATCH = 200
_FAILURES_KEPT = timedelta(days=8)  # longer than any mailed link works, so that its state can be shown

logger = logging.getLogger(__name__)


def send_due() -> None:
    """Safe in several processes at once."""
    server: MailServer | None = settings.MAIL_SERVER
    if server is None:
        return
    over = Mail.objects.filter(due_at=None, send_at__lt=now() - WINDOW)
    over = over.exclude(has_failed=True, topic="", send_at__gt=now() - _FAILURES_KEPT)
    if over.exists():  # an idle server takes no write lock
        over.delete()
    far = now() + 2 * PAUSES[-1]  # only a clock that was ahead sets such a time
    if (ahead := Mail.objects.filter(Q(send_at__gt=far) | Q(due_at__gt=far))).exists():
        ahead.filter(due_at=None).delete()
        ahead.update(send_at=now(), due_at=now())
    # Invitations and password resets have no topic, and go first.
    due = list(Mail.objects.filter(due_at__lte=now()).order_by("topic", "due_at").values_list("id")[:_BATCH])
    connection, ends_at = connection_to(server), now() + _ROUND
    try:
        for (mail_id,) in due:
            mail = _claim(mail_id)
            if (mail and not _attempt(mail, server, connection)) or now() > ends_at:
                break
    finally:
        with suppress(OSError):
            connection.close()


def _claim(mail_id: UUID) -> Mail | None:
    row = Mail.objects.filter(id=mail_id)
    is_ours = row.filter(due_at__lte=now()).update(due_at=now() + _LEASE, attempts=F("attempts") + 1)
    return row.first() if is_ours else None


def connection_to(server: MailServer) -> EmailBackend:
    return EmailBackend(
        host=server.host,
        port=server.port,
        username=server.user,
        password=server.password,
        use_tls=server.security == "starttls",
        use_ssl=server.security == "tls",
        timeout=_TIMEOUT_SECONDS,
    )


def _attempt(mail: Mail, server: MailServer, connection: EmailBackend) -> bool:
    """Whether the connection is still good for the next one."""
    headers = {"Message-ID": server.message_id(str(mail.id)), "Auto-Submitted": "auto-generated"}
    row = Mail.objects.filter(id=mail.id)
    try:
        connection.open()
        message = EmailMultiAlternatives(mail.subject, mail.body, server.sender, [mail.to], headers=headers)
        message.attach_alternative(html_of_notification(mail.body), "text/html")
        connection.send_messages([message])
    except (OSError, ValueError) as error:
        if mail.attempts <= len(PAUSES) and not _is_final(error):
            logger.warning("A mail to %s could not be sent, and will be tried again: %r", mail.to, error)
            row.update(due_at=now() + PAUSES[mail.attempts - 1], has_failed=True)
        else:
            logger.error("A mail to %s was given up at attempt %d: %r", mail.to, mail.attempts, error)
            row.update(due_at=None, subject="", body="", has_failed=True)
        return isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    row.update(due_at=None, subject="", body="", has_failed=False)
    return True


def _is_final(error: Exception) -> bool:
    """A refused login or sender is not: the operator can mend it, and the mail is still wanted."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
