from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from flowstudio.mail.outbox import queue


class QueueBackend(BaseEmailBackend):
    """Puts what Django and its libraries send into the outbox, as plain text."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return sum(
            queue(to, str(message.subject), str(message.body)) is not None
            for message in email_messages
            for to in message.recipients()
        )
