"""Opens, escalates, reminds of and closes cards for the runner."""

from collections.abc import Iterable
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from flowstudio.checkpoints.exclusions import excluded_at_opening, place_of
from flowstudio.checkpoints.mailing import summon
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.checkpoints.search import fold_card, once_closed
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Card, Closing, People, step_of
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import Json
from flowstudio.runs.effect_rows import schedule
from flowstudio.runs.entry import ids_in, person_named
from flowstudio.runs.handlers import WaitState
from flowstudio.runs.models import OpenEffect, RunFile
from flowstudio.runs.runner import OpenRun

# Sent after the commit, with `workspace_id` and `card_id`.
card_changed = Signal()

_STATUS: dict[Closing, str] = {"replied": "answered", "elapsed": "expired", "stopped": "cancelled"}
_NO_REVIEWER = "Nobody could be asked. It is addressed to no reviewer."
_ALL_EXCLUDED = "Nobody could be asked. It is addressed only to the requester or to others who are excluded."
_rosters = WeakKeyDictionary[OpenRun, Roster]()


class CardWaitHandler:
    def open(self, run: OpenRun, card: Card) -> WaitState:
        roster, (flow_frame, items) = roster_for(run), place_of(run, card)
        label = step_of(run.flow, card).title
        checkpoint = Checkpoint(
            workspace_id=run.row.workspace_id,
            run=run.row,
            effect=card.id,
            step=card.step or "",
            flow_frame=flow_frame,
            items=items,
            created_at=run.now,
            number=card.frame,
            due_at=card.due_at,
            overdue_at=min(filter(None, (card.remind_at, card.escalate_at, card.due_at)), default=None),
            votes_needed=card.quorum,
            for_everyone=card.assignees is None,
            label=label,
            folded_text=fold_card(run, card, label),
            text=codec.dumps(card),
        )
        audience = Audience(roster.named(card.assignees), barred=excluded_at_opening(run, checkpoint))
        if not audience.waited_for:
            raise StepError("nobody", _ALL_EXCLUDED if audience.addressed else _NO_REVIEWER)
        if not roster.can_settle(checkpoint, audience):
            raise StepError("nobody", f"{card.quorum} people must agree, but fewer than that may answer.")
        writes.insert(checkpoint)
        if card.assignees:
            _address(checkpoint, card.assignees, roster)
        _link(checkpoint, "excluded", "user_id", audience.barred)
        if shown := ids_in([card.reads, card.fields, card.options]):
            ours = RunFile.objects.filter(run=run.row, file_id__in=shown)
            _link(checkpoint, "files", "file_id", ours.values_list("file_id", flat=True))
        names = roster.names(audience.waited_for)
        tell(run, checkpoint, "card-opened", people=names, digest=checkpoint.shown_digest())
        summon(checkpoint)
        announce(checkpoint.workspace_id, checkpoint.id)
        return WaitState(_wake_at(checkpoint), names)

    def wake(self, run: OpenRun, card: Card) -> WaitState:
        checkpoint, roster = Checkpoint.objects.get(run=run.row, effect=card.id), roster_for(run)
        people = roster.audience(checkpoint).waited_for
        if checkpoint.reminded_at is None and _has_come(card.remind_at, run):
            checkpoint.reminded_at = run.now
            tell(run, checkpoint, "card-reminded", people=roster.names(people))
            summon(checkpoint, is_reminder=True)
        if checkpoint.escalated_at is None and card.escalate_to and _has_come(card.escalate_at, run):
            checkpoint.escalated_at = run.now
            _address(checkpoint, card.escalate_to, roster)
            before, people = people, roster.audience(checkpoint).waited_for
            tell(run, checkpoint, "card-escalated", people=roster.names(people - before))
            summon(checkpoint, passed_over=before)
        checkpoint.save(update_fields=["reminded_at", "escalated_at"])
        announce(checkpoint.workspace_id, checkpoint.id)
        return WaitState(_wake_at(checkpoint), roster.names(people))

    def close(self, run: OpenRun, effect_id: str, why: Closing) -> None:
        ((card_id, words),) = _card_of(run.row.id, effect_id)
        closed = Checkpoint(
            id=card_id, status=_STATUS[why], closed_at=run.now, folded_text=once_closed(words)
        )
        writes.update(closed, "status", "closed_at", "folded_text")
        announce(run.row.workspace_id, card_id)


@prepared
def _card_of(run_id: UUID, effect_id: str) -> QuerySet[Checkpoint, tuple[UUID, str]]:
    return Checkpoint.objects.filter(run_id=run_id, effect=effect_id).values_list("id", "folded_text")


def roster_for(run: OpenRun) -> Roster:
    """Read once a transaction, which may open a thousand cards."""
    if run not in _rosters:
        _rosters[run] = Roster(run.row.workspace_id)
    return _rosters[run]


def tell(run: OpenRun, checkpoint: Checkpoint, event: str, **details: Json) -> None:
    card = checkpoint.card
    run.emit(event, step=card.step, frame=card.frame, checkpointId=str(checkpoint.id), **details)


def show_waiting(run: OpenRun, checkpoint: Checkpoint, people: set[int]) -> None:
    """For a card that stays open, once whom it waits for has changed."""
    row = OpenEffect.objects.get(run=run.row, key=checkpoint.effect)
    schedule(run, row, checkpoint.card, WaitState(_wake_at(checkpoint), roster_for(run).names(people)))
    row.save(update_fields=["due_at", "shown"])
    announce(checkpoint.workspace_id, checkpoint.id)


def announce(workspace_id: int, card_id: UUID) -> None:
    transaction.on_commit(
        lambda: card_changed.send(Checkpoint, workspace_id=workspace_id, card_id=card_id), robust=True
    )


def _address(checkpoint: Checkpoint, named: People, roster: Roster) -> None:
    """Names that nobody has are passed over. Someone who is no reviewer yet may still become one."""
    people = set[int | None]()
    for login in named.users:
        person = roster.find(login)
        if person is None and (other := person_named(checkpoint.workspace_id, login)):
            person = other.id
        people.add(person)
    _link(checkpoint, "people", "user_id", people - {None})
    _link(checkpoint, "groups", "group_id", roster.groups_named(named.groups))


def _link(checkpoint: Checkpoint, relation: str, column: str, ids: Iterable[object]) -> None:
    """Like the relation's `add`, at a fraction of its cost."""
    link = getattr(Checkpoint, relation).through
    if rows := [link(checkpoint_id=checkpoint.id, **{column: one}) for one in ids]:
        link.objects.bulk_create(rows, ignore_conflicts=True)


def _has_come(moment: int | None, run: OpenRun) -> bool:
    return moment is not None and moment <= run.now


def _wake_at(checkpoint: Checkpoint) -> int | None:
    card = checkpoint.card
    times = ((card.remind_at, checkpoint.reminded_at), (card.escalate_at, checkpoint.escalated_at))
    return min((due for due, done in times if due is not None and done is None), default=None)
