"""Turns notices into mail. A person is mailed only what the run's page would show them."""

from django.db.models import F

from flowstudio.database.transactions import writing
from flowstudio.flows.catalog import stored
from flowstudio.flows.models import Flow
from flowstudio.mail import outbox
from flowstudio.mail.outbox import EmailContent
from flowstudio.notices.actions import visible_notices
from flowstudio.notices.models import OWNED_FAILURE, SENT_BACK, Notice
from flowstudio.runs.models import Run
from flowstudio.runs.views import summaries
from flowstudio.workspaces.models import User, shown_name_of

_BATCH = 500
_ENDINGS = {"completed": "Finished", "failed": "Could not be finished", "cancelled": "Cancelled"}


def send_notice_emails() -> None:
    for notice in Notice.objects.filter(unmailed__gt=0).select_related("person", "run")[:_BATCH]:
        with writing():  # one row at a time, so that no run's commit can deadlock with it
            row = Notice.objects.filter(id=notice.id, unmailed__gte=notice.unmailed)
            if row.update(unmailed=F("unmailed") - notice.unmailed) and notice.person.is_active:
                _mail(notice.person, notice)


def _mail(person: User, notice: Notice) -> None:
    if not visible_notices(person).filter(id=notice.id).exists():
        return
    if (run := notice.run) is None:
        outbox.queue_notification(person.email, "refusals", 1, lambda: [_refusal(notice.flow)], _refusals)
        return
    is_owner = notice.kind == OWNED_FAILURE
    outbox.queue_notification(
        person.email,
        "failures" if is_owner else "sent-back" if notice.kind == SENT_BACK else "results",
        notice.unmailed,
        (lambda: [_run_email(person, notice, run)]) if notice.unmailed == 1 else None,
        _failures if is_owner else _sent_back if notice.kind == SENT_BACK else _results,
    )


def _run_email(person: User, notice: Notice, ended: Run) -> EmailContent:
    (run,) = summaries(person, [ended])
    if sent_back := run.sent_back:
        lines = [f"Correct it and send it again:\n{outbox.link(f'/requests/{run.id}/')}\n"]
        lines += [
            f"{shown_name_of(sent_back['by'])} sent it back:",
            outbox.quoted(sent_back["comment"] or ""),
        ]
        return EmailContent(f"Sent back to you: {run.title}", "\n".join(lines), run.id)
    lines = [f"See the run:\n{outbox.link(f'/runs/{run.id}/')}\n", f"Flow: {run.flow_name}"]
    if run.outcome:
        lines.append(f"Result: {run.outcome}")
    if message := run.error.message if run.error else run.message:
        lines.append(f"\n{outbox.quoted(message)}")
    if notice.kind == OWNED_FAILURE:
        heading = "A run needs your attention" if run.needs_attention else "A run of your flow failed"
    else:
        heading = _ENDINGS[notice.kind] + (f" ({run.outcome})" if run.outcome else "")
    return EmailContent(f"{heading}: {run.title}", "\n".join(lines), run.id)


def _refusal(flow: Flow) -> EmailContent:
    """Without the reason, which may quote what was sent."""
    link = outbox.link(f"/flows/{flow.key}/?panel=triggers")
    return EmailContent(
        f"A trigger could not start a run: {stored(flow.newest_id).version.name}", f"See why:\n{link}"
    )


def _refusals(count: int) -> EmailContent:
    flows = f"{count:,} of your flows" if count > 1 else "another of your flows"
    return EmailContent(
        f"Triggers could not start {flows}", f"The bell lists them:\n{outbox.link('/flows/')}"
    )


def _failures(count: int) -> EmailContent:
    runs = f"{count:,} runs" if count > 1 else "Another run"
    return EmailContent(
        f"{runs} of your flows failed", f"See the runs:\n{outbox.link('/runs/?status=failed')}"
    )


def _sent_back(count: int) -> EmailContent:
    runs = f"{count:,} of your requests were" if count > 1 else "Another of your requests was"
    return EmailContent(
        f"{runs} sent back", f"Correct them here:\n{outbox.link('/requests/?status=sent-back')}"
    )


def _results(count: int) -> EmailContent:
    runs = f"{count:,} of your requests have" if count > 1 else "Another of your requests has"
    return EmailContent(f"{runs} ended", f"See your requests:\n{outbox.link('/requests/')}")
