"""Mail about cards. The run's transaction leaves a summons; a chore turns those into a few mails a person."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from flowstudio.checkpoints.models import Checkpoint, Summons
from flowstudio.checkpoints.roster import Audience, Member, Roster
from flowstudio.database.transactions import writing
from flowstudio.flows.catalog import stored
from flowstudio.mail import outbox
from flowstudio.mail.outbox import Letter

_BATCH = 2_000


def summon(checkpoint: Checkpoint, *, is_reminder: bool = False, passed_over: Iterable[int] = ()) -> None:
    if outbox.is_set_up():
        Summons.objects.create(
            checkpoint=checkpoint, is_reminder=is_reminder, passed_over=sorted(passed_over)
        )


def mail_summonses() -> None:
    if not Summons.objects.exists():
        return
    with writing():
        # Whoever comes second waits here, and then finds these rows gone.
        rows = Summons.objects.select_for_update(of=["self"]).order_by("id")
        columns = ("id", "checkpoint__workspace_id", "checkpoint_id", "is_reminder", "passed_over")
        taken = list(rows.values_list(*columns, named=True)[:_BATCH])
        for workspace_id in {one.checkpoint__workspace_id for one in taken}:
            roster, ours = Roster(workspace_id), [one for one in taken if one[1] == workspace_id]
            cards = Checkpoint.objects.filter(id__in={one.checkpoint_id for one in ours}, status="open")
            audiences, owed = roster.audiences(cards), defaultdict[tuple[int, bool], set[UUID]](set)
            for one in ours:
                for person in _recipients(roster, audiences.get(one.checkpoint_id), one.passed_over):
                    owed[person, one.is_reminder].add(one.checkpoint_id)
            for (person, is_reminder), card_ids in owed.items():
                _mail(roster.people[person], card_ids, is_reminder)
        Summons.objects.filter(id__in=[one.id for one in taken]).delete()


def _recipients(roster: Roster, audience: Audience | None, passed_over: list[int]) -> set[int]:
    if audience is None:  # it has closed meanwhile
        return set()
    people = audience.waited_for.difference(passed_over)
    stand_ins = {other for away, other in roster.stand_ins.items() if away in people}
    return people | (stand_ins - audience.barred - audience.waited_for)


def _mail(member: Member, card_ids: set[UUID], is_reminder: bool) -> None:
    opening = "Reminder: " if is_reminder else ""

    def singly() -> list[Letter]:
        cards = Checkpoint.objects.filter(id__in=card_ids).select_related("run__starter", "workspace")
        return [_letter(card, opening) for card in cards.order_by("created_at", "number")]

    def summary(count: int) -> Letter:
        what = f"{count:,} questions" if count > 1 else "Another question"
        return Letter(f"{opening}{what} for you", f"Answer in your inbox:\n{outbox.link('/inbox/')}")

    outbox.queue_news(member.email, "reminders" if is_reminder else "cards", len(card_ids), singly, summary)


def _letter(checkpoint: Checkpoint, opening: str) -> Letter:
    """The card's facts and files stay behind the login."""
    run = checkpoint.run
    lines = [
        f"Open the card to answer:\n{outbox.link(f'/inbox/{checkpoint.id}/')}\n",
        f"{outbox.quoted(checkpoint.card.question)}\n",
        f"Flow: {stored(run.version_id).version.name}",
    ]
    if run.starter:
        lines.append(f"Asked by: {run.starter.name}")
    if checkpoint.due_at is not None:
        lines.append(f"Due: {outbox.show_time(checkpoint.due_at, checkpoint.workspace.zone)}")
    if checkpoint.escalated_at is not None:
        lines.append("More people have been asked, because it has not been answered yet.")
    return Letter(f"{opening}Please answer: {run.title}", "\n".join(lines), run.id)
