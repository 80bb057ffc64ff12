"""Mail about cards. A run's transaction leaves a row, and a periodic task turns the rows into few mails."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import F

from flowstudio.checkpoints.models import Checkpoint, PendingCardEmail
from flowstudio.checkpoints.roster import Member, Roster
from flowstudio.database.transactions import writing
from flowstudio.flows.catalog import stored
from flowstudio.mail import outbox
from flowstudio.mail.outbox import EmailContent

_BATCH = 2_000


def queue_card_email(
    checkpoint: Checkpoint, *, is_reminder: bool = False, already_asked: Iterable[int] = ()
) -> None:
    if outbox.is_set_up():
        PendingCardEmail.objects.create(
            checkpoint=checkpoint, is_reminder=is_reminder, already_asked=sorted(already_asked)
        )


def send_card_emails() -> None:
    if not PendingCardEmail.objects.exists():
        return
    with writing():
        # A second process waits here, and then finds these rows gone.
        rows = PendingCardEmail.objects.select_for_update(of=["self"]).order_by("id")
        rows = rows.annotate(workspace_id=F("checkpoint__workspace_id"), status=F("checkpoint__status"))
        pending = list(rows[:_BATCH])
        still_open = [email for email in pending if email.status == "open"]
        for workspace_id in {email.workspace_id for email in still_open}:
            _mail_workspace(
                Roster(workspace_id), [email for email in still_open if email.workspace_id == workspace_id]
            )
        PendingCardEmail.objects.filter(id__in=[email.id for email in pending]).delete()


def _mail_workspace(roster: Roster, pending: Sequence[PendingCardEmail]) -> None:
    audiences = roster.audiences({email.checkpoint_id for email in pending})
    owed = defaultdict[tuple[int, bool], set[UUID]](set)
    for email in pending:
        audience = audiences[email.checkpoint_id]
        people = audience.waited_for.difference(email.already_asked)
        for person in people | (roster.stand_ins(people, audience) - audience.waited_for):
            owed[person, email.is_reminder].add(email.checkpoint_id)
    for (person, is_reminder), card_ids in owed.items():
        _mail(roster.member(person), card_ids, is_reminder)


def _mail(member: Member, card_ids: set[UUID], is_reminder: bool) -> None:
    prefix = "Reminder: " if is_reminder else ""

    def one_per_card() -> list[EmailContent]:
        cards = Checkpoint.objects.filter(id__in=card_ids).select_related("run__starter", "workspace")
        return [_card_email(card, prefix) for card in cards.order_by("created_at", "number")]

    def summary(count: int) -> EmailContent:
        what = f"{count:,} questions" if count > 1 else "Another question"
        return EmailContent(f"{prefix}{what} for you", f"Answer in your inbox:\n{outbox.link('/inbox/')}")

    outbox.queue_notification(
        member.email, "reminders" if is_reminder else "cards", len(card_ids), one_per_card, summary
    )


def _card_email(checkpoint: Checkpoint, prefix: str) -> EmailContent:
    """The card's facts and files stay behind the login."""
    run = checkpoint.run
    lines = [
        f"Open the card to answer:\n{outbox.link(f'/inbox/{checkpoint.id}/')}\n",
        f"{outbox.quoted(checkpoint.card.question)}\n",
        f"Flow: {stored(run.version_id).version.name}",
    ]
    if run.starter:
        lines.append(f"Asked by: {run.starter.shown_name}")
    if checkpoint.due_at is not None:
        lines.append(f"Due: {outbox.show_time(checkpoint.due_at, checkpoint.workspace.zone)}")
    if checkpoint.escalated_at is not None:
        lines.append("More people have been asked, because it has not been answered yet.")
    return EmailContent(f"{prefix}Please answer: {run.title}", "\n".join(lines), run.id)
