"""Tells a request's people of a comment: on its open cards, in the requester's news, and by mail."""

from flowstudio.checkpoints.models import Answer, Checkpoint
from flowstudio.checkpoints.roster import Roster
from flowstudio.checkpoints.wait_handler import announce_open_cards
from flowstudio.database.transactions import writing
from flowstudio.flows.catalog import stored
from flowstudio.language.values import JsonObject
from flowstudio.mail import outbox
from flowstudio.mail.outbox import EmailContent
from flowstudio.notices.actions import notify_commented
from flowstudio.requests.lookup import as_seen_by
from flowstudio.runs.linked import linked_runs
from flowstudio.runs.models import Comment, Run
from flowstudio.workspaces.models import User

_BATCH = 200


def announce_comment(run: Run, event: JsonObject, at: int) -> None:
    announce_open_cards(run, event, at)
    if run.starter and run.starter.name != event["by"]:
        notify_commented(run, at)


def send_comment_emails() -> None:
    unmailed = Comment.objects.filter(is_unmailed=True)
    for comment in unmailed.select_related("run", "person").order_by("id")[:_BATCH]:
        runs = linked_runs(comment.run)
        people = User.objects.filter(id__in=_followers(comment, runs) - {comment.person_id})
        readers = [person for person in people if as_seen_by(person, runs)]
        with writing():
            if unmailed.filter(id=comment.id).update(is_unmailed=False):  # or it was erased, or mailed, since
                for person in readers:
                    _mail(person, comment)


def _followers(comment: Comment, runs: list[Run]) -> set[int]:
    """The requester, and whoever has written. A whole group is mailed only until one of them has."""
    starter = comment.run.starter_id
    earlier = Comment.objects.filter(request_id=comment.request_id, id__lt=comment.id)
    writers = set(earlier.exclude(person=starter).values_list("person_id", flat=True))
    if comment.person_id != starter:
        return writers | ({starter} if starter else set())
    roster = Roster(comment.run.workspace_id)
    open_cards = Checkpoint.objects.filter(run=runs[-1], status="open").values_list("id", flat=True)
    asked = set[int]()
    for audience in roster.audiences(list(open_cards)).values():
        people = audience.waited_for | roster.stand_ins(audience.waited_for, audience)
        if writers.isdisjoint(people):
            asked |= people
    answerers = Answer.objects.filter(checkpoint__run__in=runs).values_list("person_id", flat=True)
    return writers | asked or set(filter(None, answerers))


def _mail(person: User, comment: Comment) -> None:
    outbox.queue_notification(person.email, "comments", 1, lambda: [_comment_email(comment)], _summary)


def _comment_email(comment: Comment) -> EmailContent:
    """Without the request's title, which may hold values that this reader's cards never showed."""
    run, who = comment.run, comment.person.shown_name
    request = f"{stored(run.version_id).version.name} #{run.number}"
    lines = [
        f"Read it and reply:\n{outbox.link(f'/requests/{run.id}/')}\n",
        f"{who} gave this reason for a refusal:" if comment.is_reason else f"{who} wrote:",
        outbox.quoted(comment.text or ""),
    ]
    return EmailContent(f"{who} commented on {request}", "\n".join(lines), run.id)


def _summary(count: int) -> EmailContent:
    what = f"{count:,} more comments" if count > 1 else "Another comment"
    body = f"They are on the requests' pages, and on their cards:\n{outbox.link('/')}"
    return EmailContent(f"{what} on requests that you take part in", body)
