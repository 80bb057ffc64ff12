"""Stores the cards that the interpreter opens, reminds of them, escalates them and closes them."""

from collections.abc import Iterable
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from flowstudio.checkpoints.mailing import queue_card_email
from flowstudio.checkpoints.models import Checkpoint
from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.checkpoints.search import fold_card, without_options
from flowstudio.checkpoints.staffing import explain_shortage
from flowstudio.database import sql, writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Card, Closing, People, step_of
from flowstudio.engine.core.events import CardLocation
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject
from flowstudio.runs.entry import ids_in, person_named
from flowstudio.runs.handlers import WaitState
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User

# Sent after the commit, with `workspace_id` and `card_id`.
card_changed = Signal()

_STATUS: dict[Closing, str] = {"replied": "answered", "elapsed": "expired", "stopped": "cancelled"}
_MANAGER = People([], [], manager=True)
_rosters = WeakKeyDictionary[OpenRun, Roster]()
# The card that a transaction was opened for. Closing it changes this very object, and needs no read.
locked_cards = WeakKeyDictionary[OpenRun, Checkpoint]()


class CardWaitHandler:
    def open(self, run: OpenRun, card: Card) -> WaitState:
        roster, label = roster_for(run), step_of(run.flow, card).title
        checkpoint = Checkpoint(
            workspace_id=run.row.workspace_id,
            run=run.row,
            effect=card.id,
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
        checkpoint.card = card
        addressed = roster.resolve(card.assignees, run.row.starter_id)
        audience = Audience(addressed, barred=_people_named(card.excluded, roster))
        checkpoint.spare_seats = len(roster.possible_voters(checkpoint, audience)) - card.quorum
        if not audience.waited_for or checkpoint.spare_seats < 0:
            raise StepError("nobody", explain_shortage(card, run.row.starter, audience, roster))
        if card.assignees:
            _address(checkpoint, card.assignees, roster)
        writes.insert(checkpoint)
        _link(checkpoint, "excluded", "user_id", audience.barred)
        if shown := ids_in([card.reads, card.fields, card.options]):
            ours = RunFile.objects.filter(run=run.row, file_id__in=shown)
            _link(checkpoint, "files", "file_id", ours.values_list("file_id", flat=True))
        names = roster.names(audience.waited_for)
        digest = checkpoint.shown_digest()
        run.emit({"type": "card-opened", **location_of(checkpoint), "people": names, "digest": digest})
        queue_card_email(checkpoint)
        announce(checkpoint.workspace_id, checkpoint.id)
        return _wait_state(checkpoint)

    def wake(self, run: OpenRun, card: Card) -> WaitState:
        checkpoint, roster = Checkpoint.objects.get(run=run.row, effect=card.id), roster_for(run)
        asked = roster.audience(checkpoint).waited_for
        if checkpoint.reminded_at is None and _has_come(card.remind_at, run):
            checkpoint.reminded_at = run.now
            writes.update(checkpoint, "reminded_at")
            run.emit({"type": "card-reminded", **location_of(checkpoint), "people": roster.names(asked)})
            queue_card_email(checkpoint, is_reminder=True)
        if checkpoint.escalated_at is None and card.escalate_to and _has_come(card.escalate_at, run):
            checkpoint.escalated_at = run.now
            _address(checkpoint, card.escalate_to, roster)
            writes.update(checkpoint, "escalated_at", "manager_of")
            added = roster.audience(checkpoint).waited_for - asked
            run.emit({"type": "card-escalated", **location_of(checkpoint), "people": roster.names(added)})
            queue_card_email(checkpoint, already_asked=asked)
        announce(checkpoint.workspace_id, checkpoint.id)
        return _wait_state(checkpoint)

    def close(self, run: OpenRun, effect_id: str, why: Closing) -> None:
        checkpoint = locked_cards.get(run)
        if checkpoint is None or checkpoint.effect != effect_id:
            (checkpoint,) = _card_of(run.row.id, effect_id)
        # A closed card stays with the manager who had it, and is never shown to a later one.
        if checkpoint.manager_of_id is not None:
            _link(
                checkpoint, "people", "user_id", roster_for(run).resolve(_MANAGER, checkpoint.manager_of_id)
            )
        checkpoint.status, checkpoint.closed_at, checkpoint.manager_of_id = _STATUS[why], run.now, None
        checkpoint.folded_text = without_options(checkpoint.folded_text)
        writes.update(checkpoint, "status", "closed_at", "folded_text", "manager_of")
        if why == "elapsed":
            card = checkpoint.card
            default = getattr(step_of(run.flow, card), "default", None)
            about = {
                "label": checkpoint.label,
                "question": card.question,
                "step": card.step,
                "default": default,
            }
            run.audit("checkpoint.expired", actor=None, **about, checkpointId=str(checkpoint.id))
        announce(run.row.workspace_id, checkpoint.id)

    def describe(self, workspace_id: int, references: list[str]) -> list[JsonObject]:
        roster, card_ids = Roster(workspace_id), list(map(UUID, references))
        audiences = roster.audiences(card_ids)
        return [describe_audience(roster, audiences[card_id]) for card_id in card_ids]


def describe_audience(roster: Roster, audience: Audience) -> JsonObject:
    people = audience.waited_for
    return {
        "people": roster.names(people),
        "people_count": len(people),
        "stand_ins": roster.names(roster.stand_ins(people, audience)),
        "votes_needed": audience.votes_needed,
    }


@prepared
def _card_of(run_id: UUID, effect_id: str) -> QuerySet[Checkpoint]:
    return Checkpoint.objects.filter(run_id=run_id, effect=effect_id).only("folded_text", "manager_of")


def roster_for(run: OpenRun) -> Roster:
    """Read once in a transaction, which may open a thousand cards."""
    if run not in _rosters:
        _rosters[run] = Roster(run.row.workspace_id)
    return _rosters[run]


def location_of(checkpoint: Checkpoint) -> CardLocation:
    card = checkpoint.card
    return {"step": card.step or "", "frame": card.frame, "checkpointId": str(checkpoint.id)}


def announce(workspace_id: int, card_id: UUID) -> None:
    transaction.on_commit(
        lambda: card_changed.send(Checkpoint, workspace_id=workspace_id, card_id=card_id), robust=True
    )


def announce_open_cards(run: Run, _event: JsonObject, _at: int) -> None:
    for card_id in Checkpoint.objects.filter(run=run, status="open").values_list("id", flat=True):
        announce(run.workspace_id, card_id)


def _people_named(names: list[str], roster: Roster) -> set[int]:
    """Also those who are no reviewers, or were removed: that may change while the card is open."""
    found = {name: roster.find(name) for name in names}
    others = tuple(name for name, person in found.items() if person is None)
    return {*filter(None, found.values()), *(_ids_of(others) if others else ())}


@prepared
def _ids_of(names: tuple[str, ...]) -> QuerySet[User, int]:
    return User.objects.filter(name__in=names).values_list("id", flat=True)


def _address(checkpoint: Checkpoint, named: People, roster: Roster) -> None:
    """Unknown names are left out. Someone who is no reviewer is kept, since they may become one."""
    people = set[int | None]()
    for login in named.users:
        person = roster.find(login)
        if person is None and (other := person_named(checkpoint.workspace_id, login)):
            person = other.id
        people.add(person)
    _link(checkpoint, "people", "user_id", people - {None})
    _link(checkpoint, "groups", "group_id", roster.groups_named(named.groups))
    if named.manager:
        checkpoint.manager_of_id = checkpoint.run.starter_id


def _link(checkpoint: Checkpoint, relation: str, column: str, ids: Iterable[object]) -> None:
    """Like the relation's `add`, at a fraction of its cost."""
    table = f"checkpoints_checkpoint_{relation}"
    statement = f"INSERT INTO {table} (checkpoint_id, {column}) VALUES (%s, %s) ON CONFLICT DO NOTHING"
    sql.execute(statement, *((checkpoint.id, other) for other in ids))


def _has_come(moment: int | None, run: OpenRun) -> bool:
    return moment is not None and moment <= run.now


def _wait_state(checkpoint: Checkpoint) -> WaitState:
    card = checkpoint.card
    times = ((card.remind_at, checkpoint.reminded_at), (card.escalate_at, checkpoint.escalated_at))
    wake_at = min((due for due, done in times if due is not None and done is None), default=None)
    return WaitState(wake_at, str(checkpoint.id))
