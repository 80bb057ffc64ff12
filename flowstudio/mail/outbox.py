"""Queues mail in the caller's transaction, so that it goes out if and only if the action happened."""

import unicodedata
from collections.abc import Callable, Sequence
from datetime import timedelta, tzinfo
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils.timezone import now

from flowstudio.installation.address import address
from flowstudio.language.moments import from_ms
from flowstudio.mail.models import Mail

MAX_SUBJECT_LENGTH = 200
MAX_BODY_LENGTH = 20_000
_QUOTE_LENGTH = 2_000
# On one topic, an address gets at most this many single mails and one summary in a window.
BURST = 5
WINDOW = timedelta(minutes=15)

Delivery = Literal["queued", "retrying", "failed", "sent"]  # “sent”: the mail server took it


class EmailContent(NamedTuple):
    subject: str
    body: str  # plain text
    run_id: UUID | None = None  # the run that it quotes


def is_set_up() -> bool:
    return settings.MAIL_SERVER is not None


def link(path: str) -> str:
    return f"{address()}{path}"


def quoted(text: str) -> str:
    """Users' text, set off so that it cannot pass for ours."""
    shortened = text[:_QUOTE_LENGTH] + "…" * (len(text) > _QUOTE_LENGTH)
    return "\n".join(f"> {line}" for line in shortened.splitlines())


def show_time(moment: int, zone: tzinfo) -> str:
    return f"{from_ms(moment).astimezone(zone):%d %B %Y, %H:%M %Z}"


def queue(to: str, subject: str, body: str) -> UUID | None:
    """The mail's id. None, with nothing stored, if there is no mail server or no address."""
    if not (to and is_set_up()):
        return None
    return Mail.objects.create(to=to, **_columns(EmailContent(subject, body))).id


def delivery_of(mail_id: UUID) -> Delivery:
    mail = Mail.objects.filter(id=mail_id).only("due_at", "has_failed").first()
    if mail is None:  # one that was sent is soon deleted
        return "sent"
    if mail.due_at:
        return "retrying" if mail.has_failed else "queued"
    return "failed" if mail.has_failed else "sent"


def queue_notification(
    to: str,
    topic: str,
    count: int,
    each: Callable[[], Sequence[EmailContent]] | None,
    summary: Callable[[int], EmailContent],
) -> None:
    """Mails about `count` things: one mail each while they are few, and otherwise one summary."""
    if not (to and is_set_up()):
        return
    recent = list(Mail.objects.filter(to=to, topic=topic, send_at__gt=now() - WINDOW).order_by("send_at"))
    last = next((mail for mail in reversed(recent) if mail.stands_for), None)
    if last:
        # Compare-and-swap: the sender may be taking it just now.
        unsent = Mail.objects.filter(id=last.id, attempts=0, stands_for=last.stands_for)
        total = last.stands_for + count
        if unsent.update(stands_for=total, **_columns(summary(total))):
            return
    if each and sum(not mail.stands_for for mail in recent) + count <= BURST:
        Mail.objects.bulk_create(Mail(to=to, topic=topic, **_columns(content)) for content in each())
        return
    at = last.send_at + WINDOW if last else now()
    Mail.objects.create(
        to=to, topic=topic, stands_for=count, send_at=at, due_at=at, **_columns(summary(count))
    )


def cancel_mail_about_run(run_id: UUID) -> None:
    Mail.objects.filter(run_id=run_id).update(due_at=None, subject="", body="")


def as_subject(text: str) -> str:
    # A mail program would decode whatever follows “=?”, line breaks included.
    subject = " ".join(_readable(text[: MAX_SUBJECT_LENGTH * 5]).split()).replace("=?", "= ?")
    return subject if len(subject) <= MAX_SUBJECT_LENGTH else subject[: MAX_SUBJECT_LENGTH - 1] + "…"


def _columns(content: EmailContent) -> dict[str, Any]:
    body = "\n".join(map(_readable, content.body[:MAX_BODY_LENGTH].splitlines()))
    return {"subject": as_subject(content.subject), "body": body, "run_id": content.run_id}


def _readable(text: str) -> str:
    return "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
