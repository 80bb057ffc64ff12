"""A request's thread. Each comment is an event of the run that was newest, and a row for reading."""

from uuid import UUID

from flowstudio.engine.core.events import RunCommented
from flowstudio.mail import outbox
from flowstudio.runs.models import Comment
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

MAX_COMMENTS = 500


def post_comment(run_id: UUID, text: str, *, actor: User) -> Comment:
    while True:
        with lock_run(run_id, urgent=True) as run:
            if run.row.continued_as:  # just now, so the comment goes to the next run
                run_id = run.row.continued_as
                continue
            if run.row.erased_at:
                raise Problem(409, "This request's data has been erased, so it takes no more comments.")
            if Comment.objects.filter(request_id=run.row.request_id, is_reason=False).count() >= MAX_COMMENTS:
                raise Problem(409, f"This request has {MAX_COMMENTS} comments, and takes no more.")
            return add_comment(run, text, actor=actor)


def add_comment(run: OpenRun, text: str, *, actor: User, is_reason: bool = False) -> Comment:
    event: RunCommented = {"type": "run-commented", "by": actor.name, "comment": text, "isReason": is_reason}
    run.emit(event)
    run.audit("run.commented", actor=actor, comment=text)
    return Comment.objects.create(
        run=run.row,
        request_id=run.row.request_id,
        person=actor,
        text=text,
        is_reason=is_reason,
        at=run.now,
        is_unmailed=outbox.is_set_up(),
    )
