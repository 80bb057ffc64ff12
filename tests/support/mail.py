"""A real SMTP server on loopback."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from flowstudio.mail.server import read_mail_server
from tests.support.server import free_port


class Received(EmailMessage):
    def get_content(self):
        """Of a whole mail, its plain text."""
        return self.get_body(("plain",)).get_content() if self.is_multipart() else super().get_content()


class Mailbox:
    def __init__(self):
        self.received, self.refusals = [], {}  # `refusals` has SMTP replies, by address
        self.port = free_port()
        self.environment = {
            "FLOWSTUDIO_SMTP_HOST": "127.0.0.1",
            "FLOWSTUDIO_SMTP_PORT": str(self.port),
            "FLOWSTUDIO_MAIL_FROM": "Flowstudio <flows@example.com>",
        }

    def start(self, **options):
        from aiosmtpd.controller import Controller

        self._server = Controller(
            self, "127.0.0.1", self.port, ready_timeout=60, server_hostname="localhost", **options
        )
        self._server.start()

    def stop(self):
        self._server.stop()

    def deliver(self):
        """Does this process's background work for mail, and gives what arrived by it."""
        from flowstudio.checkpoints.mailing import send_card_emails
        from flowstudio.mail.sending import send_due
        from flowstudio.notices.mailing import send_notice_emails
        from flowstudio.requests.notifying import send_comment_emails

        before = len(self.received)
        send_card_emails()
        send_notice_emails()
        send_comment_emails()
        send_due()
        return self.received[before:]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default.clone(message_factory=Received))
        message.recipients = envelope.rcpt_tos
        self.received.append(message)
        return "250 OK"


def guest_secret(mail):
    return re.search(r"/guest/([^/]+)/", mail.get_content())[1]


@pytest.fixture
def mailbox(settings):
    mailbox = Mailbox()
    mailbox.start()
    settings.MAIL_SERVER = read_mail_server(mailbox.environment)
    # Django's test set-up puts a backend of its own in the product's place.
    settings.EMAIL_BACKEND = "flowstudio.mail.backend.QueueBackend"
    settings.LOCAL_URL = "http://testserver"
    yield mailbox
    mailbox.stop()
