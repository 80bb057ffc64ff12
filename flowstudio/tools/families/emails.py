"""`email.send`, through the operator's mail server. Not queued, so that its result says what happened."""

import asyncio
import re
import smtplib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, getaddresses
from typing import TYPE_CHECKING

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from flowstudio.language.catalog import SEND_EMAIL
from flowstudio.language.failures import StepError
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool, readable_field
from flowstudio.tools.families.people import look_up
from flowstudio.tools.run_files import FileId

if TYPE_CHECKING:
    from flowstudio.mail.server import MailServer

MAX_RECIPIENTS = 50
MAX_ATTACHED_BYTES = 20_000_000
_RECIPIENT = re.compile(r'(?:"[^"]*"|[^,;])+')  # up to a comma that is not inside quotes
_threads = ThreadPoolExecutor(16, "smtp")  # its own, so that a slow server holds up no other call


class Email(ToolData):
    to: str = Field(max_length=5_000, title="To", description="People or addresses, with commas between.")
    subject: str = readable_field(title="Subject", description="One line.")
    text: str = readable_field(title="Message", description="Plain text.", multiline=True)
    cc: str = Field("", max_length=5_000, title="Copy to", description="Further people or addresses.")
    reply_to: str = Field("", max_length=5_000, title="Replies go to", description="A person or an address.")
    attachments: list[FileId] = Field(
        [], max_length=20, title="Attachments", description="Files of this run."
    )
    markdown: SkipJsonSchema[list[str]] = []  # the passages of `text` that a model wrote


class Sent(ToolData):
    accepted: list[str] = Field(title="Sent to", description="The addresses that the mail server took.")
    refused: list[str] = Field(title="Refused", description="The addresses that it did not take.")


async def _addresses(text: str, call: ToolCall) -> list[str]:
    from flowstudio.database.threads import retry_on_outage
    from flowstudio.workspaces.profiles import is_email

    parts = _RECIPIENT.findall(text)
    if any(part.strip() and "@" not in part for part in parts):
        parts = await retry_on_outage(_with_people_as_addresses, call.workspace_id, text, parts)
    listed = ",".join(part for part in parts if part.strip()).strip()
    found = [address for _, address in getaddresses([listed])] if listed else []
    if not (listed.isprintable() and all(map(is_email, found))):
        raise StepError("step-failed", f"“{text[:100]}” is not a list of email addresses or people.")
    return found


def _with_people_as_addresses(workspace_id: int, text: str, parts: list[str]) -> list[str]:
    def address_of(name: str) -> str | None:
        person = None if "@" in name else look_up(workspace_id, name)
        if person and not person.email:
            raise StepError("step-failed", f"{person.shown_name} has no email address.")
        return person.email if person else None

    if whole := address_of(text):  # a name may have a comma in it
        return [whole]
    return [address_of(part) or part for part in parts]


async def _send(given: Email, call: ToolCall) -> Sent:
    from django.conf import settings

    from flowstudio.mail.html import html_of_message
    from flowstudio.mail.outbox import as_subject

    if (server := settings.MAIL_SERVER) is None:
        raise StepError(
            "unavailable", "No mail server is set up. Whoever runs Flowstudio sets FLOWSTUDIO_SMTP_HOST."
        )
    to, cc, reply_to = [await _addresses(text, call) for text in (given.to, given.cc, given.reply_to)]
    if not to or len(to) + len(cc) > MAX_RECIPIENTS:
        raise StepError(
            "step-failed", f"An email goes to at least one address, and at most {MAX_RECIPIENTS}."
        )
    message = EmailMessage()
    headers = {
        "From": server.sender,
        "To": ", ".join(to),
        "Cc": ", ".join(cc),
        "Reply-To": ", ".join(reply_to),
        "Subject": as_subject(given.subject),
        "Date": formatdate(),
        "Message-ID": server.message_id(call.key),
    }
    for name, value in headers.items():
        if value:
            message[name] = value
    message.set_content(given.text, cte="quoted-printable")
    html = await asyncio.to_thread(
        html_of_message, given.text, [given.text] if call.agent_id else given.markdown
    )
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    size = 0
    for file_id in given.attachments:
        file = await call.read_file(file_id)
        if (size := size + len(file.data)) > MAX_ATTACHED_BYTES:
            raise StepError(
                "step-failed", f"The attachments are larger than {MAX_ATTACHED_BYTES // 10**6} MB."
            )
        main, _, sub = file.media_type.partition("/")
        main, sub = ("application", "octet-stream") if main in ("multipart", "message") else (main, sub)
        message.add_attachment(file.data, maintype=main, subtype=sub, filename=as_subject(file.name))
    recipients = list(dict.fromkeys(to + cc))
    refused = await asyncio.wrap_future(_threads.submit(_deliver, server, message, recipients, call))
    return Sent(accepted=[email for email in recipients if email not in refused], refused=refused)


def _deliver(server: "MailServer", message: EmailMessage, recipients: list[str], call: ToolCall) -> list[str]:
    from flowstudio.mail.sending import connection_to

    backend = connection_to(server)
    try:
        try:
            backend.open()
        except OSError as error:
            raise StepError("step-failed", f"The mail server could not be reached or used: {error}") from None
        assert backend.connection is not None
        call.departure.begin()
        return list(backend.connection.send_message(message, to_addrs=recipients))
    except smtplib.SMTPRecipientsRefused:
        raise StepError("step-failed", "The mail server refused every address.") from None
    except (smtplib.SMTPSenderRefused, smtplib.SMTPDataError, smtplib.SMTPNotSupportedError) as error:
        raise StepError("step-failed", f"The mail server refused the email: {error}") from None
    except OSError:
        raise StepError(
            "interrupted", "The connection broke. Nobody knows whether the email was sent."
        ) from None
    finally:
        with suppress(OSError):
            backend.close()


TOOLS = [
    outside_tool(
        name=SEND_EMAIL,
        title="Send an email",
        description="Sends a message, with files if you like.",
        takes=Email,
        gives=Sent,
        work=_send,
        reports_departure=True,
    )
]
