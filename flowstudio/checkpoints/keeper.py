"""Opens, escalates and closes cards for the runner."""

import re
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from flowstudio.checkpoints.audience import may_still_answer, resolve
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.effects import Card, Closing, People, step_of
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.runs.handlers import Kept
from flowstudio.runs.models import RunFile
from flowstudio.runs.runner import OpenRun

# Sent after the commit, with `workspace_id` and `card_id`.
card_changed = Signal()

_STATUS: dict[Closing, str] = {"replied": "answered", "elapsed": "expired", "stopped": "cancelled"}
_FILE_ID = re.compile(r'"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"')
_NAMES_SHOWN = 10


class CardKeeper:
    def open(self, run: OpenRun, card: Card) -> Kept:
        workspace_id = run.row.workspace_id
        # A savepoint, so that a card for nobody leaves no trace.
        with transaction.atomic():
            checkpoint = Checkpoint.objects.create(
                workspace_id=workspace_id,
                run=run.row,
                effect=card.id,
                created_at=run.now,
                number=card.frame,
                due_at=card.due_at,
                for_everyone=card.assignees is None,
                label=step_of(run.flow, card).title,
                text=codec.dumps(card),
            )
            if card.assignees:
                _address(checkpoint, card.assignees)
            if card.excluded:
                checkpoint.excluded.add(*resolve(workspace_id, People(card.excluded, []))[0])
            names = _names(checkpoint)
            if not names:
                raise StepError("nobody", "There is no reviewer who may answer this question.")
            if card.quorum > 1 and may_still_answer(checkpoint, with_escalation=True).count() < card.quorum:
                raise StepError("nobody", f"{card.quorum} people must agree, but fewer than that may answer.")
        if shown := set(_FILE_ID.findall(codec.dumps([card.reads, card.fields, card.options]))):
            ours = RunFile.objects.filter(run=run.row, file_id__in=shown).select_related("file")
            checkpoint.files.add(*(one.file for one in ours))
        announce(workspace_id, checkpoint.id)
        return Kept(card.escalate_at, names)

    def wake(self, run: OpenRun, card: Card) -> Kept:
        checkpoint = Checkpoint.objects.get(run=run.row, effect=card.id)
        if card.escalate_to:
            _address(checkpoint, card.escalate_to)
        names = _names(checkpoint)
        run.tell(
            "card-escalated", step=card.step, frame=card.frame, checkpointId=str(checkpoint.id), people=names
        )
        announce(checkpoint.workspace_id, checkpoint.id)
        return Kept(None, names)

    def close(self, run: OpenRun, effect_id: str, why: Closing) -> None:
        cards = Checkpoint.objects.filter(run=run.row, effect=effect_id)
        cards.update(status=_STATUS[why], closed_at=run.now)
        announce(run.row.workspace_id, cards.values_list("id", flat=True).get())


def announce(workspace_id: int, card_id: UUID) -> None:
    transaction.on_commit(
        lambda: card_changed.send(Checkpoint, workspace_id=workspace_id, card_id=card_id), robust=True
    )


def _address(checkpoint: Checkpoint, named: People) -> None:
    people, groups = resolve(checkpoint.workspace_id, named)
    checkpoint.people.add(*people)
    checkpoint.groups.add(*groups)


def _names(checkpoint: Checkpoint) -> list[str]:
    people = may_still_answer(checkpoint, with_escalation=False)
    return list(people.order_by("name").values_list("name", flat=True)[:_NAMES_SHOWN])
