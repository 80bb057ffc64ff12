"""Stores the cards that the interpreter opens, reminds of them, escalates them and closes them."""

from collections.abc import Iterable
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from msgspec.structs import replace

from flowstudio.checkpoints.addressing import ADDRESS_COLUMNS, address, keep_present_manager, link
from flowstudio.checkpoints.guest_links import CannotAskGuestError, end_links, guest_address, send_links
from flowstudio.checkpoints.mailing import queue_card_email
from flowstudio.checkpoints.models import Checkpoint, guest_name
from flowstudio.checkpoints.roster import Audience, Roster
from flowstudio.checkpoints.rule_cards import allowance_of
from flowstudio.checkpoints.search import fold_card, without_options
from flowstudio.checkpoints.staffing import explain_shortage
from flowstudio.database import writes
from flowstudio.database.prepared import prepared
from flowstudio.engine.core.effects import Card, Closing, People, step_of
from flowstudio.engine.core.events import CardLocation
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject
from flowstudio.runs.entry import ids_in
from flowstudio.runs.handlers import WaitState
from flowstudio.runs.models import Run, RunFile
from flowstudio.runs.runner import OpenRun
from flowstudio.workspaces.models import User

# Sent after the commit, with `workspace_id` and `card_id`.
card_changed = Signal()

_STATUS: dict[Closing, str] = {"replied": "answered", "elapsed": "expired", "stopped": "cancelled"}
_rosters = WeakKeyDictionary[OpenRun, Roster]()
# The card that a transaction was opened for. Closing it changes this very object, and needs no read.
locked_cards = WeakKeyDictionary[OpenRun, Checkpoint]()


class CardWaitHandler:
    def open(self, run: OpenRun, card: Card) -> WaitState:
        roster, label = roster_for(run), step_of(run.flow, card).title
        if allows := allowance_of(run, card, roster):
            card = replace(card, allows=allows)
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
        guests, obstacles = _guests(checkpoint, card.assignees, audience)
        checkpoint.spare_seats = len(roster.possible_voters(checkpoint, audience)) + len(guests) - card.quorum
        if not (audience.waited_for or guests) or checkpoint.spare_seats < 0:
            raise StepError("nobody", explain_shortage(card, run.row.starter, audience, roster, obstacles))
        if card.assignees:
            address(checkpoint, card.assignees, roster)
        send_links(checkpoint, guests, run.now)
        writes.insert(checkpoint)
        link(checkpoint, "excluded", "user_id", audience.barred)
        if shown := ids_in([card.reads, card.fields, card.options]):
            ours = RunFile.objects.filter(run=run.row, file_id__in=shown)
            link(checkpoint, "files", "file_id", ours.values_list("file_id", flat=True))
        names = _names(roster, audience.waited_for, guests)
        digest = checkpoint.shown_digest()
        run.emit({"type": "card-opened", **location_of(checkpoint), "people": names, "digest": digest})
        queue_card_email(checkpoint)
        announce(checkpoint.workspace_id, checkpoint.id)
        return _wait_state(checkpoint)

    def wake(self, run: OpenRun, card: Card) -> WaitState:
        checkpoint, roster = Checkpoint.objects.get(run=run.row, effect=card.id), roster_for(run)
        audience = roster.audience(checkpoint)
        asked = audience.waited_for
        if checkpoint.reminded_at is None and _has_come(card.remind_at, run):
            checkpoint.reminded_at = run.now
            writes.update(checkpoint, "reminded_at")
            names = _names(roster, asked, audience.guests)
            run.emit({"type": "card-reminded", **location_of(checkpoint), "people": names})
            send_links(checkpoint, audience.guests, run.now, prefix="Reminder: ")
            queue_card_email(checkpoint, is_reminder=True)
        if checkpoint.escalated_at is None and card.escalate_to and _has_come(card.escalate_at, run):
            checkpoint.escalated_at = run.now
            address(checkpoint, card.escalate_to, roster)
            guests, _ = _guests(checkpoint, card.escalate_to, audience)
            send_links(checkpoint, guests, run.now)
            writes.update(checkpoint, "escalated_at", *ADDRESS_COLUMNS)
            names = _names(roster, roster.audience(checkpoint).waited_for - asked, guests)
            run.emit({"type": "card-escalated", **location_of(checkpoint), "people": names})
            queue_card_email(checkpoint, already_asked=asked)
        announce(checkpoint.workspace_id, checkpoint.id)
        return _wait_state(checkpoint)

    def close(self, run: OpenRun, effect_id: str, why: Closing) -> None:
        checkpoint = locked_cards.get(run)
        if checkpoint is None or checkpoint.effect != effect_id:
            (checkpoint,) = _card_of(run.row.id, effect_id)
        if checkpoint.manager_of_id is not None or checkpoint.has_terms:
            keep_present_manager(checkpoint, roster_for(run))
        if checkpoint.has_terms:
            end_links(checkpoint.guest_links.all())
        checkpoint.status, checkpoint.closed_at = _STATUS[why], run.now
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
        "people": _names(roster, people, audience.guests),
        "people_count": len(people) + len(audience.guests),
        "stand_ins": roster.names(roster.stand_ins(people, audience)),
        "votes_needed": audience.votes_needed,
    }


def _names(roster: Roster, people: set[int], guests: Iterable[str]) -> list[str]:
    return [*map(guest_name, guests), *roster.names(people)]


@prepared
def _card_of(run_id: UUID, effect_id: str) -> QuerySet[Checkpoint]:
    cards = Checkpoint.objects.filter(run_id=run_id, effect=effect_id)
    return cards.only("folded_text", "manager_of", "has_terms")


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


def _guests(checkpoint: Checkpoint, named: People | None, audience: Audience) -> tuple[list[str], list[str]]:
    """The address of the guest among the named, or else why they cannot be asked."""
    if named is None or named.guest is None:
        return [], []
    try:
        return [guest_address(checkpoint, named.guest, audience)], []
    except CannotAskGuestError as error:
        return [], [str(error)]


def _has_come(moment: int | None, run: OpenRun) -> bool:
    return moment is not None and moment <= run.now


def _wait_state(checkpoint: Checkpoint) -> WaitState:
    card = checkpoint.card
    times = ((card.remind_at, checkpoint.reminded_at), (card.escalate_at, checkpoint.escalated_at))
    wake_at = min((due for due, done in times if due is not None and done is None), default=None)
    return WaitState(wake_at, str(checkpoint.id))
