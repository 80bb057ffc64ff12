"""The links by which someone with no account answers one card: made, mailed, found and ended."""

import secrets
from collections.abc import Iterable

from django.db.models import QuerySet

from flowstudio.checkpoints.models import Checkpoint, GuestLink, guest_name
from flowstudio.checkpoints.roster import Audience
from flowstudio.flows.mail_use import NO_MAIL
from flowstudio.mail import outbox
from flowstudio.mail.models import Mail
from flowstudio.runs import clock
from flowstudio.runs.entry import person_named
from flowstudio.workspaces.models import User
from flowstudio.workspaces.profiles import is_email
from flowstudio.workspaces.tokens import digest_of

LINK_DAYS = 14  # for a card with no deadline
MAX_LINK_DAYS = 90
_DAY_MS = 86_400_000


class CannotAskGuestError(Exception):
    """Its message says why."""


def guest_address(checkpoint: Checkpoint, given: str, audience: Audience) -> str:
    """Where to send the link for what the run holds: an address, or a person's name."""
    if not outbox.is_set_up():
        raise CannotAskGuestError(NO_MAIL)
    address = given.strip()
    if person := None if is_email(address) else person_named(checkpoint.workspace_id, address):
        address = person.email
    if not address:
        raise CannotAskGuestError("There is no email address for the guest.")
    if not is_email(address):
        raise CannotAskGuestError(f"The guest's address, “{address[:200]}”, is not an email address.")
    account = account_at(checkpoint.workspace_id, address)
    if guest_name(address) in checkpoint.card.excluded or (account and account.id in audience.barred):
        raise CannotAskGuestError("The flow's rules keep out whoever has the guest's address.")
    return address


def account_at(workspace_id: int, address: str) -> User | None:
    """Removed people too: the rules that keep someone out must hold whichever way they come in."""
    return User.objects.known_as(address).filter(workspace_id=workspace_id).first()


def send_links(checkpoint: Checkpoint, addresses: Iterable[str], now: int, *, prefix: str = "") -> None:
    """The caller saves the card's `has_terms`. The mail holds the question, and none of the card's facts."""
    for address in addresses:
        secret, workspace = secrets.token_urlsafe(32), checkpoint.workspace
        expires_at = min(checkpoint.due_at or now + LINK_DAYS * _DAY_MS, now + MAX_LINK_DAYS * _DAY_MS)
        name = workspace.public_name
        subject = f"{name} asks for your answer" if name else "Your answer is needed"
        body = (
            f"Open this link to answer. You need no account.\n{outbox.link(f'/guest/{secret}/')}\n\n"
            f"{outbox.quoted(checkpoint.card.question)}\n\n"
            f"The link takes one answer, until {outbox.show_time(expires_at, workspace.zone)}. "
            "Whoever has it can answer in your name, so do not pass it on."
        )
        GuestLink.objects.create(
            checkpoint=checkpoint,
            digest=digest_of(secret),
            address=address,
            expires_at=expires_at,
            mail_id=outbox.queue(address, prefix + subject, body),
        )
        checkpoint.has_terms = True


def link_with(secret: str) -> GuestLink | None:
    return GuestLink.objects.select_related("checkpoint__workspace").filter(digest=digest_of(secret)).first()


def is_working(link: GuestLink) -> bool:
    return link.checkpoint.status == "open" and link.expires_at > clock.now()


def end_links(links: QuerySet[GuestLink]) -> None:
    """Their mails go too, so that none is sent with a link that no longer works."""
    Mail.objects.filter(id__in=links.values("mail_id")).delete()
    links.update(expires_at=0, mail_id=None)


def end_undelivered_links() -> None:
    """A link whose mail was given up has reached nobody, so its card must show as needing an admin."""
    given_up = Mail.objects.filter(due_at=None, has_failed=True)
    links = GuestLink.objects.filter(mail_id__in=given_up.values("id"))
    if links.exists():  # an idle server takes no write lock
        links.update(expires_at=0, mail_id=None)
